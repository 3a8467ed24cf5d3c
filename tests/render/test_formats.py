import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from render.samples import COPIED, ESSAY, TRANSLATED, URDU, batch, collusion, document, essay, passage, report

from naql.core.errors import InputError
from naql.core.settings import Settings
from naql.render.wording import percent
from naql.render.write import write_report


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_json_has_the_promised_fields_and_offsets():
    data = json.loads(batch().to_json())
    honest, copied, broken = data["documents"]
    assert (data["schema"], data["settings"]["method"], data["warnings"]) == (1, "naql", [])
    assert (honest["similarity"], broken["similarity"], broken["status"]) == (0, None, "unreadable")
    assert copied["similarity"] == pytest.approx(sum(source["share"] for source in copied["sources"]))
    found = copied["passages"][2]
    assert ESSAY[found["start"] : found["end"]] == found["text"] == TRANSLATED
    assert (found["source"], found["source_text"], found["kind"]) == ("karez.txt", URDU, "translation")
    assert "groups" not in data


def test_json_of_a_collusion_check_lists_the_groups():
    assert json.loads(collusion().to_json())["groups"] == [["amina.docx", "bilal.docx", "chitra.pdf"]]


def test_the_terminal_shows_each_passage_with_its_source_and_never_scores_an_unread_file():
    text = str(batch())
    assert "essay.docx: 49% similarity" in text
    assert text.index("Translated from Urdu") < text.index(TRANSLATED) < text.index(URDU)
    assert "not read  broken.pdf" in text
    assert "the file is cut short" in text


def test_a_document_cannot_send_commands_to_the_terminal():
    text = "Before \x1b[2J \x9b31m \u202e after"
    shown = str(report(document("a\x1b]0;title\x07.txt", text, [passage(text, text, "b\r\x08.txt")])))
    assert not set(shown) & set("\x1b\x9b\x07\x08\r\u202e")


def test_the_tfidf_method_pools_shares_under_two_percent():
    shares = {"big": 150, "small": 19, "tiny": 16}
    found = [passage(ESSAY, COPIED, name, words=words) for name, words in shares.items()]
    checked = document("essay", ESSAY, found, words=1000)
    assert "4%  other (2 sources)" in str(report(checked, settings=Settings("tfidf")))
    assert "other (" not in str(report(checked))


@pytest.mark.parametrize(
    ("share", "shown"),
    [(0, "0%"), (0.0004, "<0.1%"), (0.004, "0.4%"), (0.125, "13%"), (0.999, "99%"), (1, "100%")],
)
def test_none_and_all_are_shown_only_when_exact(share, shown):
    assert percent(share) == shown


def test_the_gradebook_has_a_row_for_each_document_and_a_blank_for_an_unread_one():
    honest, copied, broken = rows(batch().to_csv())
    assert (honest["similarity"], copied["similarity"], broken["similarity"]) == ("0.0", "0.4875", "")
    assert (copied["top_source"], copied["translation"]) == ("wells.pdf", "0.15")


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "＝1"])
def test_a_file_name_is_no_formula_in_a_spreadsheet(name):
    [row] = rows(report(document(name, ESSAY, [passage(ESSAY, COPIED, name)])).to_csv())
    assert row["name"] == row["top_source"] == f"'{name}"


def test_excel_is_told_that_urdu_names_are_utf8(tmp_path):
    [path] = report(essay("مضمون.docx")).write("csv", tmp_path / "marks.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfname,")


def test_pan_xml_holds_every_passage_and_skips_what_was_not_read(tmp_path):
    assert [path.name for path in batch().write("pan", tmp_path)] == ["honest.xml", "essay.xml"]
    root = ElementTree.parse(tmp_path / "essay.xml").getroot()
    assert (root.get("reference"), len(root)) == ("essay.docx", 4)
    assert root[0].attrib == {
        "name": "detected-plagiarism",
        "this_offset": str(ESSAY.index(COPIED)),
        "this_length": str(len(COPIED)),
        "source_reference": "wells.pdf",
        "source_offset": "500",
        "source_length": str(len(COPIED)),
    }


@pytest.mark.parametrize("format", ["html", "pan"])
def test_every_document_gets_a_file_of_its_own_inside_the_folder(tmp_path, format):
    names = [
        "../up.txt",
        "/root.txt",
        "a/b.txt",
        "a_b.txt",
        "A_B.txt",
        "index",
        "CON",
        "..",
        "ب" * 300,
        "\x01",
    ]
    written = report(*map(essay, names)).write(format, tmp_path / "out")
    assert len({path.name.lower() for path in written}) == len(names) + (format == "html")
    assert sorted(written) == sorted(path for path in tmp_path.rglob("*") if path.is_file())
    assert {path.parent.name for path in written} == {"out"}


@pytest.mark.parametrize("format", ["text", "json", "csv", "html", "pan"])
def test_a_report_replaces_an_earlier_one_but_never_the_users_file(tmp_path, format):
    checked = report(essay("é.txt"))
    [path] = checked.write(format, tmp_path / "out")
    assert checked.write(format, tmp_path / "out") == [path]
    path.write_text("my own notes")
    with pytest.raises(InputError, match="is not a naql report"):
        checked.write(format, tmp_path / "out")
    assert path.read_text() == "my own notes"


def test_a_format_of_many_files_asks_for_a_folder():
    with pytest.raises(InputError, match="--out"):
        write_report(batch(), "html", None)


def test_a_students_copy_holds_no_other_name_and_no_text_beyond_the_match(tmp_path):
    checked = collusion()
    amina = replace(checked.documents[0], left_out=("old-draft.docx",), warnings=("Like dara.txt",))
    checked = replace(
        checked,
        documents=(amina, *checked.documents[1:]),
        warnings=("The source eshan.pdf was not read in full",),
        unread_sources=("eshan.pdf",),
    )
    written = checked.write("html", tmp_path, anonymous=True)
    assert [path.name for path in written] == [f"{each.name}.html" for each in checked.documents]
    copy = written[0].read_text(encoding="utf-8")
    for secret in ("bilal", "chitra", "dara", "eshan", "old-draft", "What came after", "index.html"):
        assert secret not in copy
    for kept in ("Private thoughts of amina.docx", "Source 1", COPIED, "1 source could not be read in full"):
        assert kept in copy


def test_one_file_on_a_whole_class_cannot_be_anonymous(tmp_path):
    with pytest.raises(InputError, match="cannot be anonymous"):
        collusion().write("json", tmp_path / "class.json", anonymous=True)
