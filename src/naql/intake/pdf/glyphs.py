"""Reads a page glyph by glyph, in the order of its content stream.

Extractors order glyphs by where they lie, which scrambles Nastaliq: its letters are stacked on a slant and
its dots are glyphs of their own. The stream has them in sequence, and labels each cluster with its letters
(ActualText, ISO 32000 section 14.9.4).
"""

import math
from collections.abc import Iterator
from itertools import groupby

import playa
from playa.content import GlyphObject, TextObject
from playa.utils import decode_text

from naql.intake.pdf.lines import Piece


def open_pdf(data: bytes) -> playa.Document:
    return playa.parse(data, space="page")


def read_pieces(pdf: playa.Document, number: int) -> Iterator[Piece]:
    for label, texts in groupby(pdf.pages[number].texts, key=_Label):
        glyphs = [_piece(glyph) for text in texts for glyph in text]
        if label.text is None:
            yield from (glyph for glyph in glyphs if glyph.size)
        elif glyphs and glyphs[0].size:
            bases = [glyph for glyph in glyphs if glyph.right > glyph.left] or glyphs[:1]
            left, right = min(base.left for base in bases), max(base.right for base in bases)
            yield Piece(label.text, left, right, min(base.y for base in bases), glyphs[0].size)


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
    text, known = glyph.text or "", glyph.font.tounicode
    if known and text == chr(glyph.cid):
        is_listed = any(
            glyph.cid.bit_length() <= 8 * size and glyph.cid.to_bytes(size) in known.bytes2unicode
            for size in known.code_lengths
        )
        return text if is_listed else ""
    return text.replace("\0", "")


def _piece(glyph: GlyphObject) -> Piece:
    a, b, c, d, x, y = glyph.matrix
    scale = math.hypot(a, b) or 1.0
    along, across = (x * a + y * b) / scale, (y * a - x * b) / scale
    width = math.hypot(*glyph.displacement)
    text = _letters(glyph) or ("\ufffd" if width else "")
    return Piece(text, along, along + width, across, math.hypot(c, d))
