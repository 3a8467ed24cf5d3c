"""Text as HTML paragraphs, with stretches of it wrapped in tags.

Each paragraph holds exactly its characters and says where it starts, so the script can find any offset.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from html import escape
from operator import attrgetter
from typing import NamedTuple

from markupsafe import Markup

from naql.text.languages import language

_BLOCK = re.compile(r"\S(?:[^\n]*\n(?![^\S\n]*(?:\n|\Z)))*[^\n]*")
_LINE = re.compile(r"\S[^\n]*")
_WRAP_WIDTHS = range(45, 140)
# A browser lays a paragraph out whole, so an endless one would stall the page.
_PIECE = re.compile(r".{1,5000}(?:\s+|\Z)|.{1,5000}", re.DOTALL)
# An HTML parser drops or merges some of these, which would shift every offset after them.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_RIGHT_TO_LEFT_WORD = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+")
_LEFT_TO_RIGHT_WORD = re.compile("[A-Za-z\u00c0-\u058f\u0900-\u1fff\u3040-\ud7ff]+")
_DIRECTIONS = (_RIGHT_TO_LEFT_WORD, _LEFT_TO_RIGHT_WORD)
_URDU_LETTER = re.compile("[ٹڈڑںہے]")


class Wrap(NamedTuple):
    """Tags around a stretch. They are repeated in each paragraph that it runs through; `lead` is not."""

    start: int
    end: int
    opening: str
    closing: str
    lead: str = ""


def paragraphs(text: str, code: str, layers: Sequence[Sequence[Wrap]], origin: int = 0) -> Markup:
    """`text`, which starts at offset `origin` and is mostly in the language `code`.

    The wraps of a layer are in order and do not overlap. Each layer nests inside the one before it.
    """
    writer = _Writer(_CONTROL.sub(" ", text), origin)
    for start, end in _paragraph_spans(writer.text):
        script = _script_attributes(writer.text[start:end], code)
        writer.parts.append(f'<p data-at="{start + origin}" {script}>')
        writer.write(start + origin, end + origin, layers)
        writer.parts.append("</p>\n")
    return Markup("".join(writer.parts))


class _Writer:
    def __init__(self, text: str, origin: int) -> None:
        self.text = text
        self.origin = origin
        self.parts: list[str] = []
        self.begun: set[Wrap] = set()

    def write(self, start: int, end: int, layers: Sequence[Sequence[Wrap]]) -> None:
        if not layers:
            self.parts.append(escape(self.text[start - self.origin : end - self.origin], quote=False))
            return
        wraps, inner = layers[0], layers[1:]
        for index in range(bisect_right(wraps, start, key=attrgetter("end")), len(wraps)):
            wrap = wraps[index]
            if wrap.start >= end:
                break
            first, last = max(wrap.start, start), min(wrap.end, end)
            self.write(start, first, inner)
            if wrap.lead and wrap not in self.begun:
                self.begun.add(wrap)
                self.parts.append(wrap.lead)
            self.parts.append(wrap.opening)
            self.write(first, last, inner)
            self.parts.append(wrap.closing)
            start = last
        self.write(start, end, inner)


def _paragraph_spans(text: str) -> Iterator[tuple[int, int]]:
    for block in _BLOCK.finditer(text):
        for start, end in _joined_lines([line.span() for line in _LINE.finditer(text, *block.span())]):
            yield from (piece.span() for piece in _PIECE.finditer(text, start, end))


def _joined_lines(lines: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Lines that were broken only because they were full flow on, since the pane has a width of its own."""
    width = max(end - start for start, end in lines)
    opening = None
    for start, end in lines:
        opening = start if opening is None else opening
        if width not in _WRAP_WIDTHS or end - start < 0.7 * width or end == lines[-1][1]:
            yield opening, end
            opening = None


def _script_attributes(paragraph: str, code: str) -> str:
    """Most words decide the direction. dir="auto" would flip an Urdu paragraph that opens with "BBC"."""
    leftward, rightward = (len(words.findall(paragraph, 0, 600)) for words in _DIRECTIONS)
    usual = language(code).rtl
    is_rtl = usual if leftward == rightward else leftward > rightward
    if is_rtl != usual:
        code = "ur" if is_rtl and _URDU_LETTER.search(paragraph) else "und"
    return f'lang="{escape(code)}" dir="{"rtl" if is_rtl else "ltr"}"'
