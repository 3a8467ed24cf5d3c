"""The same text, however it was saved or typed, gives the same result."""

import re
import textwrap
import unicodedata
from pathlib import Path

import pytest
from made_files import docx, epub, odt, paragraph, pdf, read, set_in_lines

import naql

SOURCES = Path(__file__).parents[2] / "examples" / "sources"
EN, UR, FA = "stepwells.txt", "karez-ur.txt", "yakhchal-fa.txt"
HI, BN, DE, ES = "johad-hi.txt", "floating-gardens-bn.txt", "suonen-de.txt", "atrapanieblas-es.txt"
ALL = (EN, UR, FA, HI, BN, DE, ES)


def swapped(old, new):
    return lambda text: text.translate(dict(zip(map(ord, old), new, strict=True)))


def hyphenated(text):
    return re.sub(r"\b([a-z]{4})([a-z]{5,})", r"\1-\n\2", text)


TYPINGS = {
    "as it is": (ALL, lambda text: text),
    "CRLF": (ALL, lambda text: text.replace("\n", "\r\n")),
    "hard-wrapped": (ALL, lambda text: "\n\n".join(textwrap.fill(part, 60) for part in text.split("\n\n"))),
    "hyphenated": ((EN, DE, ES), hyphenated),
    "capitals": ((EN, DE, ES), str.upper),
    "decomposed": (ALL, lambda text: unicodedata.normalize("NFD", text)),
    "ligatures": ((EN, DE), lambda text: text.replace("fi", "ﬁ").replace("fl", "ﬂ")),
    "no-break spaces": (ALL, swapped(" ", "\xa0")),
    "Arabic letters": ((UR, FA), swapped("یکہ", "يكه")),
    "no joiners": ((FA,), swapped("\u200c", [""])),
    "spaces for joiners": ((FA,), swapped("\u200c", " ")),
    "vowel marks": ((UR, FA), swapped("رس", ["رَ", "سِ"])),
    "stretched": ((UR, FA), swapped("سن", ["ســ", "نـ"])),
    "full stops": ((HI, BN, UR), swapped("।۔", "..")),
    "bars": ((HI, BN), swapped("।", "|")),
    "look-alike letters": ((EN, DE, ES), swapped("aeopc", "аеорс")),
    "zero-width spaces": (ALL, lambda text: re.sub(r"(\w)(\w)", "\\1\u200b\\2", text)),
}


def example(name):
    return (SOURCES / name).read_text(encoding="utf-8")


def check(essay, source):
    return naql.check(essay, against=naql.Document("source", source), lexical=True).documents[0]


@pytest.mark.parametrize(
    ("typing", "name"), [(typing, name) for typing in TYPINGS for name in TYPINGS[typing][0]]
)
def test_a_copy_is_found_whole_however_it_was_typed(typing, name):
    retype = TYPINGS[typing][1]
    _, copied, *rest = example(name).strip().split("\n\n")
    assert check(naql.Document("essay", retype(example(name))), example(name)).similarity == 1
    [passage] = check(naql.Document("essay", retype(f"{rest[-1]}\n\n{copied}")), copied).passages
    assert (passage.kind, passage.source_text) == ("verbatim", copied)
    assert passage.text.split() == retype(copied).split()


@pytest.mark.parametrize(
    ("name", "digits"), [(UR, "۰۱۲۳۴۵۶۷۸۹"), (FA, "٠١٢٣٤٥٦٧٨٩"), (HI, "०१२३४५६७८९"), (BN, "০১২৩৪৫৬৭৮৯")]
)
def test_native_digits_match_latin_ones(name, digits):
    source = " ".join(f"{word} {1900 + number}" for number, word in enumerate(example(name).split()))
    report = check(naql.Document("essay", swapped("0123456789", digits)(source)), source)
    assert (report.similarity, report.passages[0].kind) == (1, "verbatim")


PARTS = example(EN).strip().split("\n\n")
FILES = {
    "a.txt": example(EN).encode("utf-16"),
    "a.md": ("# " + example(EN)).encode(),
    "a.html": "".join(f"<p>{part}" for part in PARTS).encode(),
    "a.rtf": ("{\\rtf1 " + "\\par ".join(PARTS) + "}").encode(),
    "a.docx": docx("".join(map(paragraph, PARTS))),
    "a.odt": odt("".join(f"<text:p>{part}</text:p>" for part in PARTS)),
    "a.epub": epub({str(number): f"<p>{part}</p>" for number, part in enumerate(PARTS)}),
    "a.pdf": pdf(*map(set_in_lines, PARTS)),
}


@pytest.mark.parametrize("name", FILES)
def test_a_copy_is_found_whole_in_every_format(name):
    report = check(read(name, FILES[name]), example(EN))
    assert (report.status, report.similarity, len(report.passages)) == ("checked", 1, 1)
    assert report.passages[0].page == (1 if name == "a.pdf" else None)
