import random
import textwrap
import zlib
from pathlib import Path

import pdf_oxide
import pytest
from made_files import pdf, read, scan, set_in_lines, shown

from naql.intake import limits, ocr
from naql.intake.judge import is_garbled

SOURCES = Path(__file__).parents[2] / "examples" / "sources"
FIRST, SECOND, THIRD = (SOURCES / "stepwells.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]
URDU = "پانی کی سطح 25 میٹر NASA تک"
LETTERS = "".join(sorted(set(URDU)))

needs_tesseract = pytest.mark.skipif("eng" not in ocr.installed_languages(), reason="needs Tesseract")


def glyph(letter, x, y=700, font="F2"):
    return f"BT /{font} 12 Tf {x} {y} Td <{LETTERS.index(letter) + 1:02X}> Tj ET\n"


def as_drawn():
    """The line's letters from left to right, each with its place."""
    words = [word if word.isascii() else word[::-1] for word in reversed(URDU.split())]
    return [(letter, 100 + 6 * index) for index, letter in enumerate(" ".join(words))]


def test_lines_are_joined_into_paragraphs():
    assert (
        read("a.pdf", pdf(set_in_lines(FIRST) + set_in_lines(SECOND, y=610))).text == f"{FIRST}\n\n{SECOND}"
    )


def test_columns_are_read_one_after_the_other():
    lines = textwrap.wrap(FIRST, 36)
    page = "".join(shown(line, 72 + 250 * (row // 6), 700 - 14 * (row % 6)) for row, line in enumerate(lines))
    assert read("a.pdf", pdf(page)).text == FIRST


def test_running_headers_and_page_numbers_do_not_break_a_paragraph():
    lines = textwrap.wrap(f"{FIRST} {SECOND} {THIRD}", 80)
    parts = [" ".join(lines[:4]), " ".join(lines[4:9]), " ".join(lines[9:])]
    pages = [
        shown(f"Wells, part {'ABC'[n]}   {n + 7}", y=750)
        + set_in_lines(part)
        + shown(f"- {n + 1} -", 300, 40)
        for n, part in enumerate(parts)
    ]
    document = read("a.pdf", pdf(*pages))
    assert document.text == " ".join(parts)
    assert [document.page_at(document.text.index(part)) for part in parts] == [1, 2, 3]


def test_a_blank_page_is_no_fault_and_keeps_its_number():
    document = read("a.pdf", pdf(shown("One."), "", shown("Two.", y=500)))
    assert (document.status, document.page_at(document.text.index("Two"))) == ("checked", 3)


def test_an_indented_block_is_a_quotation():
    document = read("a.pdf", pdf(set_in_lines(FIRST) + set_in_lines(SECOND, x=108, y=610, width=70)))
    assert [span.of(document.text) for span in document.block_quotes] == [SECOND]


def test_nastaliq_is_read_although_its_letters_are_stacked_and_its_dots_drawn_apart():
    page = ""
    for index, (letter, x) in enumerate(as_drawn()):
        if letter.isascii():
            page += glyph(letter, x)
        else:
            dot = f"BT /F2 12 Tf {x + 7} 690 Td <FF> Tj ET\n"
            body = f"BT /F2 12 Tf {x - index % 2 * 2} {700 + index % 3 * 6} Td <FE> Tj ET\n"
            page += f"/Span<</ActualText<FEFF{ord(letter):04X}>>>BDC\n{dot}{body}EMC\n"
    assert read("a.pdf", pdf(page, letters=LETTERS)).text == URDU


def test_right_to_left_text_is_read_whichever_end_it_is_drawn_from():
    page = "".join(glyph(letter, x) for letter, x in reversed(as_drawn()))
    assert read("a.pdf", pdf(page, letters=LETTERS)).text == URDU


def test_letters_of_a_second_font_take_their_place_in_the_line():
    late = sorted(as_drawn(), key=lambda drawn: drawn[0] in "NAS25")
    page = "".join(glyph(letter, x, font="F3" if letter in "NAS25" else "F2") for letter, x in late)
    assert read("a.pdf", pdf(page, letters=LETTERS)).text == URDU


def test_white_letters_between_words_are_seen_through_and_reported():
    document = read("a.pdf", pdf("BT /F1 12 Tf 72 700 Td (deep) Tj 1 g (x) Tj 0 g (wells) Tj ET"))
    assert document.text == "deep wells"
    assert [(disguise.detail, disguise.page) for disguise in document.disguises] == [("white text: x", 1)]


def test_white_text_on_a_dark_ground_is_not_hidden():
    document = read("a.pdf", pdf("0 0 0.4 rg 60 690 200 30 re f 1 g " + shown("deep wells")))
    assert (document.text, document.disguises) == ("deep wells", ())


def test_a_locked_pdf_says_so_but_one_that_only_forbids_changes_is_read():
    plain = pdf(shown("One two."))
    locked = pdf_oxide.PdfDocument.from_bytes(plain).to_bytes_encrypted("secret", "owner")
    assert "locked with a password" in read("a.pdf", locked).warnings[0]
    assert (
        read("a.pdf", pdf_oxide.PdfDocument.from_bytes(plain).to_bytes_encrypted("", "owner")).text
        == "One two."
    )


def test_a_pdf_cut_anywhere_never_passes_for_checked():
    whole = pdf(set_in_lines(FIRST), set_in_lines(SECOND), set_in_lines(THIRD))
    for length in range(100, len(whole) - 10, 97):
        document = read("a.pdf", whole[:length])
        assert document.status != "checked"
        assert "truncated" in document.warnings[0]


def test_a_page_that_cannot_be_decoded_is_named():
    document = read("a.pdf", pdf(set_in_lines(FIRST), random.Random(1).randbytes(300)))
    assert (document.status, document.text) == ("partly-read", FIRST)
    assert document.warnings[0].startswith("page 2 has damaged content")


def test_a_page_that_is_spoilt_halfway_does_not_pass_for_checked():
    packed = bytearray(zlib.compress(set_in_lines(f"{FIRST} {SECOND} {THIRD}").encode()))
    packed[len(packed) // 2] ^= 0xFF
    assert read("a.pdf", pdf(bytes(packed))).status != "checked"


def test_too_many_pages_are_refused():
    assert "5,000 pages" in read("a.pdf", pdf(*[""] * (limits.PAGES + 1))).warnings[0]


@needs_tesseract
@pytest.mark.parametrize("turned", [0, 180])
def test_a_scan_is_read_by_ocr(turned):
    document = read("a.pdf", scan(f"{FIRST} {SECOND}", turned=turned))
    assert document.status == "checked"
    assert "Merchants and queens paid for the carving" in document.text


def test_without_tesseract_a_scan_is_unreadable_and_the_remedy_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    document = read("a.pdf", scan(FIRST, SECOND))
    assert document.status == "unreadable"
    assert document.warnings[0].startswith("pages 1-2 have a picture in place of text. Install Tesseract")


def test_without_tesseract_a_garbled_page_is_named_and_the_rest_is_read(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    shifted = "".join(chr(ord(letter) - 29) if letter.islower() else letter for letter in SECOND)
    document = read("a.pdf", pdf(set_in_lines(FIRST), set_in_lines(shifted)))
    assert (document.status, document.text) == ("partly-read", FIRST)
    assert document.warnings[0].startswith("page 2 has garbled text")


@pytest.mark.parametrize("path", sorted(SOURCES.iterdir()), ids=lambda path: path.name)
def test_real_text_is_not_taken_for_garbled(path):
    assert not is_garbled(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("karez-ur.txt", lambda text: text[::-1]),
        ("karez-ur.txt", lambda text: text.replace("ا", "ا ").replace("ر", "ر ").replace("ن", " ن ")),
        ("johad-hi.txt", lambda text: text.replace("न", "")),
        ("floating-gardens-bn.txt", lambda text: text.replace("র", "\ufffd")),
        ("stepwells.txt", lambda text: text.replace(" ", "")),
        ("stepwells.txt", lambda text: "".join(chr(0xF000 + ord(letter)) for letter in text)),
    ],
    ids=[
        "reversed",
        "false spaces",
        "letters dropped",
        "letters unmapped",
        "no spaces",
        "private characters",
    ],
)
def test_the_ways_that_pdfs_spoil_text_are_noticed(name, spoil):
    assert is_garbled(spoil((SOURCES / name).read_text(encoding="utf-8")))
