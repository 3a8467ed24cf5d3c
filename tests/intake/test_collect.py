import gzip
import json
import pickle

import pytest
from made_files import docx, paragraph, zipped

from naql.core.document import Document
from naql.intake import limits
from naql.intake.collect import Names, list_entries, read_documents
from naql.intake.entry import Entry


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def outcome(*inputs):
    return {document.name: document.text or document.warnings[0] for document in read_documents(inputs)}


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def test_a_name_is_the_path_below_the_folder_given(tmp_path):
    write(tmp_path, {"a.txt": "one", "deep/b.docx": docx(paragraph("two"))})
    assert outcome(tmp_path) == {"a.txt": "one", "deep/b.docx": "two"}
    assert outcome(tmp_path / "deep/b.docx") == {"b.docx": "two"}


def test_junk_is_passed_over_in_folders_and_archives(tmp_path):
    junk = dict.fromkeys([".DS_Store", "__MACOSX/._a.txt", "~$a.docx", "Thumbs.db", ".git/HEAD"], "junk")
    write(tmp_path, {"class.zip": zipped(junk | {"a.txt": "one"})})
    assert outcome(tmp_path / "class.zip") == {"a.txt": "one"}
    assert outcome(write(tmp_path / "folder", junk | {"a.txt": "one"})) == {"a.txt": "one"}


def test_archives_inside_archives_are_opened(tmp_path):
    write(tmp_path, {"class.zip": zipped({"late/ali.zip": zipped({"مضمون.txt": "one"})})})
    assert outcome(tmp_path / "class.zip") == {"late/ali.zip/مضمون.txt": "one"}


def test_two_documents_never_share_a_name(tmp_path):
    write(tmp_path, {"x/a.txt": "one", "y/a.txt": "two"})
    found = outcome(tmp_path / "x", tmp_path / "y", Document("a.txt", "three"))
    assert found == {"a.txt": "one", "y/a.txt": "two", "a.txt (2)": "three"}


def test_names_stay_apart_across_calls_and_from_those_taken(tmp_path):
    write(tmp_path, {"x/a.txt": "one", "y/a.txt": "two"})
    names = Names(taken={"a.txt"})
    assert [next(list_entries([tmp_path / part], names)).name for part in "xyx"] == [
        "x/a.txt",
        "y/a.txt",
        "x/a.txt",
    ]


def test_a_file_given_twice_is_read_once(tmp_path):
    write(tmp_path, {"a.txt": "one"})
    assert [document.name for document in read_documents([tmp_path, tmp_path / "a.txt"])] == ["a.txt"]


def test_a_link_back_to_the_folder_is_not_followed(tmp_path):
    write(tmp_path, {"a.txt": "one"})
    (tmp_path / "loop").symlink_to(tmp_path)
    assert outcome(tmp_path) == {"a.txt": "one"}


def test_bad_input_says_why_and_the_rest_goes_on(tmp_path):
    write(tmp_path, {"empty.txt": "", "signs.txt": "... !", "broken.zip": "PK", "good.txt": "one"})
    (tmp_path / "bare").mkdir()
    names = ["gone.txt", "bare", "empty.txt", "signs.txt", "broken.zip", "good.txt"]
    assert list(outcome(*(tmp_path / name for name in names)).values()) == [
        "no such file or directory",
        "the folder holds no documents",
        "the file is empty",
        "it holds no words",
        "the file is damaged. Ask for a new copy",
        "one",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_lines_carry_their_labels(tmp_path, encoding):
    record = {"id": 7, "text": "یہ\u2028ایک", "title": "T", "author": "A", "categories": ["x", "y"]}
    write(tmp_path, {"a.jsonl": ("\r\n" + lines(record)).encode(encoding)})
    [document] = read_documents([tmp_path / "a.jsonl"])
    assert (document.name, document.text) == ("7", "یہ\u2028ایک")
    assert (document.title, document.author, document.categories) == ("T", "A", ("x", "y"))


def test_a_bad_line_costs_only_itself_and_a_repeated_id_loses_nothing(tmp_path):
    content = lines({"id": "a", "text": "one"}, {"id": "b"}) + "{\n" + lines({"id": "a", "text": "two"})
    found = outcome(write(tmp_path, {"a.jsonl.gz": gzip.compress(content.encode())}))
    assert list(found) == ["a", "a.jsonl.gz, line 2", "a.jsonl.gz, line 3", "a (2)"]
    assert found["a (2)"] == "two"
    assert '"text" is missing' in found["a.jsonl.gz, line 2"]


def test_a_json_array_gets_one_message_and_not_one_a_line(tmp_path):
    write(tmp_path, {"a.jsonl": json.dumps([{"id": "a", "text": "one"}], indent=2)})
    [(name, cause)] = outcome(tmp_path).items()
    assert (name, cause[:14]) == ("a.jsonl", "not JSON Lines")


def test_half_a_surrogate_pair_cannot_reach_a_report(tmp_path):
    write(tmp_path, {"a.jsonl": r'{"id": "a\ud800", "text": "one \udc00 two"}'})
    assert outcome(tmp_path) == {"a\ufffd": "one \ufffd two"}


@pytest.mark.parametrize("as_file", [False, True])
def test_an_uploaded_archive_is_opened(tmp_path, as_file):
    data = zipped({"a.txt": "one"})
    content = write(tmp_path, {"upload": data}) / "upload" if as_file else data
    assert outcome(Entry("class.zip", None, content)) == {"a.txt": "one"}


def test_an_entry_can_be_sent_to_a_worker_and_its_digest_follows_its_content(tmp_path):
    [entry] = list_entries([write(tmp_path, {"a.txt": "one"})])
    before = entry.digest()
    assert pickle.loads(pickle.dumps(entry)).digest() == before
    write(tmp_path, {"a.txt": "two"})
    assert entry.digest() != before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"word " * 50_000),
        ("a.zip", zipped({"a.txt": b"\0" * 2_000_000})),
        ("a.jsonl.gz", gzip.compress((b" " * 999 + b"\n") * 3000)),
        ("a.docx", docx(paragraph("word " * 50_000))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    monkeypatch.setattr(limits, "CHARACTERS", 100_000)
    assert outcome(write(tmp_path, {name: content}))[name].startswith("too large")


def test_archives_may_not_nest_without_end(tmp_path):
    data = zipped({"a.txt": "one"})
    for _ in range(limits.ARCHIVE_DEPTH):
        data = zipped({"in.zip": data})
    [cause] = outcome(write(tmp_path, {"out.zip": data})).values()
    assert "archives inside one another" in cause
