"""Text that was pasted as a picture is read, or else the report says that it was not."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from made_files import docx, odt, paragraph, pdf, picture_of, read, set_in_lines
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import naql
from naql.intake import ocr

SOURCE = Path(__file__).parents[2] / "examples" / "sources" / "stepwells.txt"
FIRST, SECOND, THIRD = SOURCE.read_text(encoding="utf-8").strip().split("\n\n")[1:]

needs_tesseract = pytest.mark.skipif("eng" not in ocr.installed_languages(), reason="needs Tesseract")


def in_pdf(picture):
    drawn = "q 420 0 0 210 110 380 cm /Picture Do Q\n"
    return "a.pdf", pdf(set_in_lines(FIRST) + drawn + set_in_lines(THIRD, y=340), picture=picture)


def with_picture(package, name, picture):
    buffer = io.BytesIO(package)
    with zipfile.ZipFile(buffer, "a") as archive, archive.open(name, "w") as member:
        picture.save(member, "PNG")
    return buffer.getvalue()


def in_docx(picture):
    return "a.docx", with_picture(docx(paragraph(FIRST)), "word/media/image1.png", picture)


def in_odt(picture):
    return "a.odt", with_picture(odt(f"<text:p>{FIRST}</text:p>"), "Pictures/1.png", picture)


def photograph():
    noise = np.random.default_rng(0).integers(0, 256, (700, 1400), np.uint8)
    return ImageOps.autocontrast(Image.fromarray(noise).filter(ImageFilter.GaussianBlur(3)))


def chart():
    image = picture_of("Depth of the wells in metres, by district and by the century of building")
    for bar in range(12):
        ImageDraw.Draw(image).rectangle((100 + 100 * bar, 300 + 37 * bar % 200, 160 + 100 * bar, 650), "grey")
    return image


@needs_tesseract
@pytest.mark.parametrize("embed", [in_pdf, in_docx, in_odt])
def test_a_copy_pasted_as_a_picture_is_found_and_counts(embed):
    report = naql.check(read(*embed(picture_of(SECOND))), naql.Document("source", SECOND), lexical=True)
    (passage,) = report.documents[0].passages
    assert (report.documents[0].status, passage.attribution, passage.source_text) == (
        "checked",
        "none",
        SECOND,
    )


@needs_tesseract
def test_in_a_pdf_it_is_read_in_its_place():
    text = read(*in_pdf(picture_of(SECOND))).text
    assert text.index(FIRST) < text.index(SECOND[:20]) < text.index(THIRD)


@pytest.mark.parametrize("embed", [in_pdf, in_docx, in_odt])
@pytest.mark.parametrize(
    "picture", [picture_of(SECOND), ImageOps.invert(picture_of(SECOND).resize((700, 350)))]
)
def test_without_tesseract_it_is_named_with_the_remedy(embed, picture, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    document = read(*embed(picture))
    assert document.status == "partly-read"
    assert "has a picture in place of text. Install Tesseract" in document.warnings[0]


@pytest.mark.parametrize("embed", [in_pdf, in_docx])
@pytest.mark.parametrize("draw", [photograph, chart])
def test_a_photograph_or_a_chart_is_no_fault(embed, draw, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    document = read(*embed(draw()))
    assert (document.status, document.warnings) == ("checked", ())


def test_the_thumbnail_of_a_document_is_not_part_of_it():
    package = with_picture(odt(f"<text:p>{FIRST}</text:p>"), "Thumbnails/thumbnail.png", picture_of(SECOND))
    assert read("a.odt", package).text == FIRST


def test_a_damaged_picture_costs_none_of_the_text():
    _, package = in_docx(photograph())
    middle = len(package) // 2
    document = read("a.docx", package[:middle] + bytes(100) + package[middle + 100 :])
    assert (document.status, document.text) == ("checked", FIRST)
