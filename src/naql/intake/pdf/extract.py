"""The open PDF. This runs in the isolated child, which works on one file at a time."""

import json
import re
from contextlib import suppress
from functools import cached_property
from typing import Any

import pdf_oxide

from naql.core.errors import InputError
from naql.intake import limits
from naql.intake.causes import LOCKED
from naql.intake.pdf.lines import Line, Page, Piece, assemble

_SHAPED_SCRIPT = re.compile("[\u0590-\u0dff\ufb1d-\ufdff\ufe70-\ufefc]")
_FULL_PAGE_CHARACTERS = 400
_OCR_DPI = 300
_OCR_PIXELS = 16_000_000
_PREVIEW_DPI = 72
_FAINTEST_INK = 24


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


def close_pdf() -> None:
    _open.clear()


def read_pages(numbers: range) -> list[Page]:
    return [_page(number) for number in numbers]


def render(number: int) -> tuple[bytes, int]:
    """A PNG for Tesseract, and its dots per inch."""
    pdf = _open[0].pdf
    left, bottom, right, top = pdf.page_media_box(number)
    square_inches = abs((right - left) * (top - bottom)) / 72**2
    dpi = max(1, min(_OCR_DPI, int((_OCR_PIXELS / square_inches) ** 0.5)))
    return pdf.render_page(number, dpi=dpi), dpi


def _page(number: int) -> Page:
    pdf = _open[0].pdf
    try:
        _, bottom, _, top = pdf.page_media_box(number)
        spans = sorted(pdf.extract_spans(number), key=lambda span: span.sequence)
    except Exception:
        return Page([], 0.0, pictured=1.0)
    text = "".join(span.text for span in spans)
    unseen = _unseen(spans, number)
    lines = _shaped_lines(number, unseen) if _SHAPED_SCRIPT.search(text) else None
    if lines is None:
        pieces = [_piece(span, blank=span.sequence in unseen) for span in spans]
        lines = assemble(pieces, spaces_are_drawn=False)
    _attach(lines, list(unseen.values()))
    return Page(lines, abs(top - bottom), _pictured(number) if len(text) < _FULL_PAGE_CHARACTERS else 0.0)


def _piece(span: Any, blank: bool = False) -> Piece:
    left, y, width, _ = span.bbox
    return Piece(" " if blank else span.text, left, left + max(width, 0.01), y, span.font_size or 1.0)


def _shaped_lines(number: int, unseen: dict[int, Piece]) -> list[Line] | None:
    """pdf_oxide is much faster, but misplaces the clusters of Arabic and Indic scripts."""
    from naql.intake.pdf import glyphs

    with suppress(Exception):
        pieces = [
            piece._replace(text=" ") if any(_within(piece, area) for area in unseen.values()) else piece
            for piece in glyphs.read_pieces(_open[0].for_glyphs, number)
        ]
        return assemble(pieces, 20 * sum(piece.text == " " for piece in pieces) > len(pieces))
    return None


def _within(piece: Piece, area: Piece) -> bool:
    return abs(piece.y - area.y) < 1 and area.left <= (piece.left + piece.right) / 2 <= area.right


def _pictured(number: int) -> float:
    signals = json.loads(_open[0].pdf.classify_page(number))["signals"]
    is_outlined = signals["vector_path_count"] > 50 and not signals["text_glyph_count"]
    return 1.0 if is_outlined else signals["image_area_ratio"]


def _unseen(spans: list[Any], number: int) -> dict[int, Piece]:
    """White text that leaves no mark when the page is drawn. On a dark ground it does."""
    white = [span for span in spans if min(span.color) > 0.93 and span.text.strip()]
    pdf = _open[0].pdf
    if not white or pdf.page_rotation(number):
        return {}
    image = pdf.render_pixmap(number, _PREVIEW_DPI)
    left, _, _, top = pdf.page_crop_box(number) or pdf.page_media_box(number)
    return {span.sequence: _piece(span) for span in white if _is_blank(image, span.bbox, left, top)}


def _is_blank(image: Any, box: tuple[float, float, float, float], left: float, top: float) -> bool:
    x, y, width, height = box
    first = max(0, min(image.width - 1, int(x - left + width / 2 - max(0.0, width / 2 - 2))))
    last = min(image.width, max(first + 1, int(x - left + width - 1)))
    row = max(0, min(image.height - 1, int(top - y - height * 0.3)))
    pixels = image.data[4 * (row * image.width + first) : 4 * (row * image.width + last)]
    # A neighbour's ink may reach into the box.
    return sum(value < 255 - _FAINTEST_INK for value in pixels) < 0.3 * len(pixels) * 3 / 4


def _attach(lines: list[Line], unseen: list[Piece]) -> None:
    """Note hidden text on the nearest line."""
    if unseen and not lines:
        lines.append(Line(*unseen[0]._replace(text="")))
    for piece in unseen:
        at = min(range(len(lines)), key=lambda index: abs(lines[index].y - piece.y))
        lines[at] = lines[at]._replace(hidden=f"{lines[at].hidden} {piece.text}".strip())
