"""Reads a page glyph by glyph, in the order of its content stream.

Extractors order glyphs by where they lie, which scrambles Nastaliq: its letters are stacked on a slant and
its dots are glyphs of their own. The stream has them in sequence, and labels each cluster with its letters
(ActualText, ISO 32000 section 14.9.4).
"""

import math
from collections.abc import Callable, Iterator
from itertools import groupby

import playa
from playa.content import GlyphObject, TextObject
from playa.pdftypes import Rect
from playa.utils import decode_text

from naql.intake.draft import TINY_POINTS
from naql.intake.pdf.lines import WHITE, Piece, is_right_to_left

_FILLED = 0
_LOST = "\ufffd"


def open_pdf(data: bytes) -> playa.Document:
    return playa.parse(data, space="default")


def read_pieces(pdf: playa.Document, number: int, is_blank: Callable[[Rect], bool]) -> list[Piece]:
    """`is_blank` tells whether a part of the drawn page is bare paper."""
    pieces = list(_clusters(pdf.pages[number], is_blank))
    # Justified Arabic script is stretched with a stroke that stands for no letter. Lost letters vary more.
    strokes = {
        (piece.font, round((piece.right - piece.left) / piece.size, 2))
        for piece in pieces
        if piece.text == _LOST
    }
    if 0 < len(strokes) <= 3 and is_right_to_left("".join(piece.text for piece in pieces)):
        return [piece._replace(text="") if piece.text == _LOST else piece for piece in pieces]
    return pieces


def _clusters(page: playa.Page, is_blank: Callable[[Rect], bool]) -> Iterator[Piece]:
    for label, texts in groupby(page.texts, key=_Label):
        glyphs = [piece for text in texts for piece in _pieces(text, is_blank)]
        if label.text is None:
            yield from glyphs
        elif glyphs:
            bases = [glyph for glyph in glyphs if glyph.right > glyph.left] or glyphs[:1]
            left, right = min(base.left for base in bases), max(base.right for base in bases)
            cluster = bases[0]._replace(
                text=label.text, left=left, right=right, y=min(base.y for base in bases)
            )
            yield _unseen(cluster) if glyphs[0].hidden else cluster


def has_lost_content(pdf: playa.Document, number: int) -> bool:
    """Whether a page without text names content that is missing, cannot be unpacked, or does set text."""
    page = pdf.pages[number]
    streams = list(page.streams)
    is_missing = bool(page.attrs.get("Contents")) and not streams
    is_undecoded = any(len(stream.rawdata or b"") > 32 and not stream.buffer for stream in streams)
    return is_missing or is_undecoded or any(text.chars.strip() for text in page.texts)


def _pieces(text: TextObject, is_blank: Callable[[Rect], bool]) -> Iterator[Piece]:
    colour = text.gstate.ncolor.values
    is_white = bool(colour) and (max(colour) < 1 - WHITE if len(colour) == 4 else min(colour) > WHITE)
    # White text shows on a dark ground, and a scan's own text layer is never drawn at all.
    may_be_unseen = is_white and text.gstate.render_mode == _FILLED
    font = text.font.fontname.rpartition("+")[2] if text.gstate.font else ""
    for glyph in text:
        if (piece := _piece(glyph, font)).size:
            yield _unseen(piece) if may_be_unseen and is_blank(glyph.bbox) else piece


def _unseen(piece: Piece) -> Piece:
    return piece._replace(text=" " if piece.size > TINY_POINTS else "", hidden=piece.text)


class _Label:
    """The ActualText around a text object. Two are equal if they are one section, not if they read alike."""

    def __init__(self, text: TextObject) -> None:
        self.section = next((marked for marked in text.mcstack if "ActualText" in marked.props), None)
        value = playa.resolve(self.section.props["ActualText"]) if self.section else None
        self.text = decode_text(value) if isinstance(value, bytes) else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Label) and self.section is other.section

    def __hash__(self) -> int:
        return id(self.section)


def _letters(glyph: GlyphObject) -> str:
    """playa gives a glyph that the font's map lacks its code for a character."""
    text, known = glyph.text or "", getattr(glyph.font, "tounicode", None)
    if known and text == chr(glyph.cid):
        is_listed = any(
            glyph.cid.bit_length() <= 8 * size and glyph.cid.to_bytes(size) in known.bytes2unicode
            for size in known.code_lengths
        )
        return text if is_listed else ""
    return text.replace("\0", "")


def _piece(glyph: GlyphObject, font: str) -> Piece:
    a, b, c, d, x, y = glyph.matrix
    scale = math.hypot(a, b) or 1.0
    along, across = (x * a + y * b) / scale, (y * a - x * b) / scale
    width = math.hypot(*glyph.displacement)
    text = _letters(glyph) or (_LOST if width else "")
    return Piece(text, along, along + width, across, math.hypot(c, d), font)
