import subprocess
import sys
from pathlib import Path

import pytest
from store.prose import essay_copying, prose, shelf, sources_of, write_files

import naql
from naql import Document, Library, NaqlError

EXAMPLES = Path(__file__).parents[2] / "examples"
BOOKS = shelf(3)
ESSAY = essay_copying(BOOKS[1].text)


def check(documents, against, **options):
    return naql.check(documents, against, lexical=True, **options)


def test_a_translation_is_found_and_the_report_names_the_model():
    report = naql.check(EXAMPLES / "essays" / "translated-from-urdu.txt", against=str(EXAMPLES / "sources"))
    assert {(each.kind, each.source) for each in report.documents[0].passages} == {
        ("translation", "karez-ur.txt")
    }
    assert "LaBSE" in report.settings.model


def test_a_lexical_check_needs_no_model_and_says_what_it_skipped(monkeypatch):
    monkeypatch.setattr("naql.semantic.model.Model.sentence_vectors", None)
    report = check(ESSAY, shelf(40))
    assert (sources_of(report), report.settings.model) == ({"book1"}, None)
    assert "Translations were not checked" in report.warnings[0]


def test_one_bad_file_stops_no_other_and_is_never_zero_percent(tmp_path):
    report = check([tmp_path / "missing.docx", ESSAY], [*BOOKS, tmp_path / "gone.pdf"])
    bad, good = report.documents
    assert (bad.status, bad.similarity, good.passages[0].source) == ("unreadable", None, "book1")
    assert [Path(name).name for name in report.unread_sources] == ["gone.pdf"]
    assert "gone.pdf" in report.warnings[-1]


@pytest.mark.parametrize(
    ("documents", "against", "options", "cause"),
    [
        (ESSAY, "no-such-folder", {}, "no source to check against: no-such-folder"),
        (ESSAY, [], {}, "no source"),
        ([], BOOKS, {}, "no document"),
        (b"bytes", BOOKS, {}, "expected a path"),
        (ESSAY, BOOKS, {"template": "no-such.txt"}, "template no-such.txt"),
        (ESSAY, BOOKS, {"method": "magic"}, "unknown method"),
    ],
)
def test_a_wrong_call_names_its_cause(documents, against, options, cause):
    with pytest.raises(NaqlError, match=cause):
        check(documents, against, **options)


def test_different_documents_never_share_a_name(tmp_path):
    texts = [prose(("namesake", number)) for number in range(4)]
    libraries = [Library(tmp_path / year / "lib") for year in ("2025", "2026")]
    for library, text in zip(libraries, texts, strict=False):
        library.add(Document("essay.txt", text), lexical=True)
    folders = [
        write_files(tmp_path / name, [Document("essay", text)])
        for name, text in zip("ab", texts[2:], strict=True)
    ]
    (report,) = check(essay_copying(*texts, name="essay.txt"), [*libraries, *folders]).documents
    assert report.name == "essay.txt"
    assert [each.source for each in report.passages] == [
        "lib/essay.txt",
        "lib (2)/essay.txt",
        "a/essay.txt",
        "b/essay.txt",
    ]


def test_documents_checked_against_their_own_folder_match_only_each_other(tmp_path):
    folder = write_files(tmp_path, [*BOOKS, ESSAY])
    for given in (folder, [*BOOKS, ESSAY]):
        report = check(given, given)
        assert [len(each.sources) for each in report.documents] == [0, 1, 0, 1]
        assert all(each.left_out == (each.name,) for each in report.documents)


def test_a_document_that_is_its_own_only_source_matches_in_full():
    assert check(ESSAY, ESSAY).documents[0].similarity == 1


def test_a_passage_from_a_long_book_among_many_has_its_offsets_in_the_whole_book():
    book = Document("long", f"{prose('before', 300)} {prose('copied', 40)} {prose('after', 300)}")
    (passage,) = check(essay_copying(prose("copied", 40)), [*shelf(30), book]).documents[0].passages
    assert passage.source_span.of(book.text) == passage.text == prose("copied", 40)


def test_the_template_stays_visible_but_does_not_count():
    (report,) = check(ESSAY, BOOKS, template=BOOKS[1]).documents
    assert (report.similarity, [each.attribution for each in report.passages]) == (0, ["template"])


@pytest.mark.parametrize("method", ["vsm", "tfidf", "translate"])
def test_each_published_method_checks_against_a_library(tmp_path, method):
    library = Library(tmp_path)
    library.add([*shelf(30), ESSAY], lexical=True)
    assert sources_of(naql.check(ESSAY, library, method=method)) == {"book1"}


def test_a_plain_script_needs_no_main_guard(tmp_path):
    write_files(tmp_path / "books", shelf(30))
    script = "import naql\nprint(len(naql.check('books', 'books', lexical=True).documents))"
    (tmp_path / "script.py").write_text(script)
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True) == "30\n"
