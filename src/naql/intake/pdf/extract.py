"""The open PDF. This runs in the isolated child, which works on one file at a time."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import pdf_oxide

from naql.core.errors import InputError
from naql.intake import limits
from naql.intake.causes import LOCKED
from naql.intake.ocr import DPI
from naql.intake.pdf.lines import WHITE, Box, Line, Page, Picture, Piece, assemble, doubles_back

_SHAPED_SCRIPT = re.compile("[\u0590-\u0dff\ufb1d-\ufdff\ufe70-\ufefc]")
_PACKED_STREAM = re.compile(rb"stream\r?\n(?=\x78[\x01\x5e\x9c\xda]|\x48\x89)")
_CHECKED_BYTES = 500_000
_FULL_PAGE_CHARACTERS = 400
_LEAST_WIDTH, _LEAST_HEIGHT = 150, 25
_OCR_PIXELS = 16_000_000


class _OpenPdf:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.pdf = pdf_oxide.PdfDocument.from_bytes(data)

    @cached_property
    def for_glyphs(self) -> Any:
        from naql.intake.pdf import glyphs

        return glyphs.open_pdf(self.data)


_open: list[_OpenPdf] = []


def open_pdf(data: bytes) -> int:
    """The number of pages."""
    _open[:] = [_OpenPdf(data)]
    pdf = _open[0].pdf
    if not pdf.authenticate(""):
        raise InputError(LOCKED)
    limits.refuse_above(len(pdf), limits.PAGES, "pages")
    return len(pdf)


def fails_checksum() -> bool:
    """pdf_oxide reads a spoilt stream as far as it can, and says nothing of the rest."""
    data, end = _open[0].data, 0
    if b"/Encrypt" in data:
        return False
    while found := _PACKED_STREAM.search(data, end):
        end = data.find(b"endstream", found.end())
        if end < 0:
            return True
        try:
            zlib.decompressobj().decompress(memoryview(data)[found.end() : end], _CHECKED_BYTES)
        except zlib.error:
            return True
    return False


def close_pdf() -> None:
    _open.clear()


def read_pages(numbers: range) -> list[Page]:
    return [_page(number) for number in numbers]


def render(number: int) -> tuple[bytes, int]:
    """A PNG for Tesseract, and its dots per inch."""
    dpi = _dpi(number)
    return _open[0].pdf.render_page(number, dpi=dpi), dpi


def pictures_of_text(number: int, boxes: tuple[Box, ...]) -> list[Picture]:
    from naql.intake.pictures import for_ocr, shows_text

    glimpses = _cut_out(number, boxes, _dpi(number) // 3 + 1)
    chosen = [box for box, glimpse in glimpses if shows_text(glimpse)]
    sharp = _cut_out(number, chosen, _dpi(number)) if chosen else ()
    return [Picture(for_ocr(picture), bottom) for (_, bottom, _, _), picture in sharp]


def _cut_out(number: int, boxes: Sequence[Box], dpi: int) -> Iterator[tuple[Box, Any]]:
    """Each box that lies on the page, with what a reader sees there."""
    from PIL import Image

    pdf = _open[0].pdf
    page_left, _, _, page_top = pdf.page_crop_box(number) or pdf.page_media_box(number)
    drawn, turn = pdf.render_pixmap(number, dpi), pdf.page_rotation(number)
    page = Image.frombytes("RGBA", (drawn.width, drawn.height), drawn.data).rotate(turn, expand=True)
    for box in boxes:
        left, bottom, width, height = box
        x, y = left - page_left, page_top - bottom
        x0, y0, x1, y1 = (side * dpi / 72 for side in (x, y - height, x + width, y))
        x0, y0, x1, y1 = max(x0, 0), max(y0, 0), min(x1, page.width), min(y1, page.height)
        if min(x1 - x0, y1 - y0) > _LEAST_HEIGHT:
            yield box, page.crop((x0, y0, x1, y1)).rotate(-turn, expand=True)


def _dpi(number: int) -> int:
    left, bottom, right, top = _open[0].pdf.page_media_box(number)
    square_inches = abs((right - left) * (top - bottom)) / 72**2
    return max(1, min(DPI, int((_OCR_PIXELS / square_inches) ** 0.5)))


def _page(number: int) -> Page:
    pdf = _open[0].pdf
    try:
        _, bottom, _, top = pdf.page_media_box(number)
        spans = sorted(pdf.extract_spans(number), key=lambda span: span.sequence)
    except Exception:
        return Page([], 0.0, is_broken=True)
    text = "".join(span.text for span in spans)
    pieces = [_piece(span) for span in spans]
    # pdf_oxide is much faster, but misplaces Arabic and Indic clusters, and its spans cannot be taken apart.
    needs_glyphs = _SHAPED_SCRIPT.search(text) or doubles_back(pieces) or _has_white_text(number)
    lines = (_glyph_lines(number) if needs_glyphs else None) or assemble(pieces)
    pictured = _pictured(number) if len(text) < _FULL_PAGE_CHARACTERS else 0.0
    is_broken = not text and not pictured and _is_broken(number)
    return Page(lines, abs(top - bottom), pictured, is_broken, tuple(_bare_images(number, lines)))


def _bare_images(number: int, lines: list[Line]) -> Iterator[Box]:
    """A watermark lies under the page's own text, and so does a scan that has been through OCR."""
    with suppress(Exception):
        for box in dict.fromkeys(image["bbox"] for image in _open[0].pdf.extract_images(number)):
            left, bottom, width, height = box
            is_typed_over = any(
                bottom < line.y < bottom + height and left < (line.left + line.right) / 2 < left + width
                for line in lines
            )
            if width > _LEAST_WIDTH and height > _LEAST_HEIGHT and not is_typed_over:
                yield box


def _has_white_text(number: int) -> bool:
    colours = {letter.color for letter in _open[0].pdf.extract_chars(number)}
    return any(min(colour) > WHITE for colour in colours)


def _piece(span: Any) -> Piece:
    left, y, width, _ = span.bbox
    return Piece(span.text, left, left + max(width, 0.01), y, span.font_size or 1.0)


def _glyph_lines(number: int) -> list[Line] | None:
    from naql.intake.pdf import glyphs

    with suppress(Exception):
        pieces = glyphs.read_pieces(_open[0].for_glyphs, number, _Preview(number).is_blank)
        return assemble(pieces, 20 * sum(piece.text == " " for piece in pieces) > len(pieces))
    return None


def _is_broken(number: int) -> bool:
    """pdf_oxide gives a page that it cannot decode as a blank one."""
    from naql.intake.pdf import glyphs

    with suppress(Exception):
        return glyphs.has_lost_content(_open[0].for_glyphs, number)
    return False


def _pictured(number: int) -> float:
    signals = json.loads(_open[0].pdf.classify_page(number))["signals"]
    is_outlined = signals["vector_path_count"] > 50 and not signals["text_glyph_count"]
    return 1.0 if is_outlined else signals["image_area_ratio"]


class _Preview:
    """A page drawn at one pixel a point, when first asked about."""

    def __init__(self, number: int) -> None:
        self._pdf, self._number = _open[0].pdf, number

    @cached_property
    def _drawn(self) -> tuple[Any, float, float]:
        left, _, _, top = self._pdf.page_crop_box(self._number) or self._pdf.page_media_box(self._number)
        return self._pdf.render_pixmap(self._number, 72), left, top

    def is_blank(self, box: tuple[float, float, float, float]) -> bool:
        if self._pdf.page_rotation(self._number):
            return False
        image, left, top = self._drawn
        column = max(0, min(image.width - 1, int((box[0] + box[2]) / 2 - left)))
        rows = range(max(0, int(top - box[3])), min(image.height, int(top - box[1]) + 1))
        starts = (4 * (row * image.width + column) for row in rows)
        # A neighbour's ink may reach into the box.
        return 2 * sum(min(image.data[start : start + 3]) > 255 * WHITE for start in starts) > len(rows)
