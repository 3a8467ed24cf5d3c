"""Encodings, and files that are not what their names say."""

import random
from pathlib import Path

import pytest
from made_files import docx, epub, odt, paragraph, pdf, read, shown, zipped

from naql.core.errors import InputError
from naql.intake.plain import read_text

SOURCES = Path(__file__).parents[2] / "examples" / "sources"
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
RUSSIAN = (
    "Старые колодцы давно высохли, и жители деревни теперь возят воду из соседнего города на машинах. " * 2
)


def example(name):
    return (SOURCES / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", sorted(path.name for path in SOURCES.iterdir()))
def test_text_is_the_same_in_every_unicode_encoding(name, encoding):
    text = example(name).replace("\n", "\r\n")
    assert read(name, text.encode(encoding)).text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (example("suonen-de.txt"), "cp1252"),
        (example("atrapanieblas-es.txt"), "cp1252"),
        ("They met at a café.", "cp1252"),
        ("plain words " * 30_000 + "and one “café”", "cp1252"),
        ("plain words " * 30_000 + "and one café", "utf-8"),
        (example("karez-ur.txt").replace("ی", "ي").replace("۔", "."), "cp1256"),
        (example("yakhchal-fa.txt").replace("ی", "ي"), "cp1256"),
    ],
    ids=range(7),
)
def test_windows_code_pages_are_read(text, encoding):
    assert read("a.txt", text.encode(encoding)).text == text


@pytest.mark.parametrize(
    "data",
    [
        RUSSIAN.encode("cp1251"),
        example("karez-ur.txt").encode() + b"\xff end",
        example("johad-hi.txt").encode() + b"\xe9 ",
    ],
    ids=["another code page", "Urdu with a stray byte", "Hindi with a stray byte"],
)
def test_text_that_would_be_misread_is_refused(data):
    assert "Save it as UTF-8" in read("a.txt", data).warnings[0]


def test_read_text_names_the_file_that_it_cannot_read(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: no such file"):
        read_text(tmp_path / "gone.txt")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.docx", docx(paragraph("one"))[:-40], "truncated"),
        ("a.pdf", pdf(shown("one"))[:200], "truncated"),
        ("a.docx", OLE + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        ("a.odt", zipped({"content.xml": "?", "META-INF/manifest.xml": "<encryption-data/>"}), "locked"),
        ("a.epub", epub({"a": "?"}, encryption='<e><CipherReference URI="book/c%20a.xhtml"/></e>'), "DRM"),
        ("a.doc", OLE, "Save it as DOCX"),
        ("a.docx", OLE, "Save it as DOCX"),
        ("a.pptx", zipped({"ppt/presentation.xml": ""}), "a presentation"),
        ("a.docx", zipped({"xl/workbook.xml": ""}), "a spreadsheet"),
        ("a.docx", zipped({"a.txt": "one"}), "a zip archive under another name"),
        ("a.pdf", b"\x89PNG\r\n\x1a\n" + bytes(99), "a picture"),
        ("a.pdf", random.Random(1).randbytes(4000), "named as PDF but is not"),
        ("a.bin", random.Random(1).randbytes(4000), "not a text file"),
        ("a.docx", docx("<w:p>"), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_kind_of_bad_file_has_its_own_message(name, data, cause):
    document = read(name, data)
    assert document.status == "unreadable"
    assert cause in document.warnings[0]


@pytest.mark.parametrize(
    ("name", "data", "holds"),
    [
        ("a.pdf", docx(paragraph("one two")), "DOCX"),
        ("a.docx", pdf(shown("one two")), "PDF"),
        ("a.txt", odt("<text:p>one two</text:p>"), "ODT"),
    ],
    ids=range(3),
)
def test_a_mislabelled_file_is_read_as_what_it_is(name, data, holds):
    document = read(name, data)
    assert (document.status, document.text) == ("checked", "one two")
    assert f"holds {holds}" in document.warnings[0]


def test_a_web_page_saved_in_place_of_a_pdf_does_not_pass_for_checked():
    document = read("a.pdf", b"<!DOCTYPE html><title>x</title><p>Please sign in")
    assert (document.status, document.text) == ("partly-read", "Please sign in")


def test_rich_text_named_doc_is_read():
    assert read("a.doc", rb"{\rtf1 one two}").text == "one two"
