"""Gathers the runs and paragraphs of a marked-up file into the text that a reader sees."""

import re
from dataclasses import replace
from typing import Literal

from naql.core.document import Disguise, Document, Span
from naql.intake import limits

Concealment = Literal["hidden", "white", "tiny"]

TINY_POINTS = 2.0
QUOTE_INDENT_POINTS = 17.0
QUOTE_STYLE = re.compile(r"quot|block ?text|zitat|\bcita\b", re.IGNORECASE)
UNKNOWN_FILL = "unknown"
"""A background that is not known, so that no colour counts as hidden on it."""

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_DETAIL = 200
_LONGEST_HEADING = 80


def note_mark(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def raised(text: str) -> str:
    """A small raised number is a note's mark, and no part of the word before it."""
    return text.translate(_SUPERSCRIPTS) if re.fullmatch(r"[\d,– -]+", text) else text


def blends_in(colour: str | None, background: str | None) -> bool:
    """Whether text cannot be told from what lies behind it. Colours are six hex digits; paper is white."""
    try:
        ink, paper = bytes.fromhex(colour or ""), bytes.fromhex(background or "ffffff")
    except ValueError:
        return False
    return len(ink) == len(paper) == 3 and all(abs(a - b) <= 16 for a, b in zip(ink, paper, strict=True))


class Draft:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._paragraph_start = 0
        self._concealed: list[tuple[int, Concealment, list[str]]] = []
        self._concealing = False
        self._page_starts: list[int] = []
        self._quotes: list[Span] = []
        self._indents: list[tuple[Span, float]] = []

    def write(self, text: str, concealment: Concealment | None = None) -> None:
        if concealment:
            self._conceal(text, concealment)
            return
        if self._length == self._paragraph_start:
            text = text.lstrip()
        elif self._parts[-1].endswith(" "):
            text = text.lstrip(" ")
        if text:
            self._append(text)
            self._concealing = False

    def turn_to_page(self, index: int) -> None:
        """What is written next lies on this page, counted from 0."""
        self._page_starts += [self._length] * (index + 1 - len(self._page_starts))

    def end_paragraph(self, quoted: bool = False, indent: float = 0.0) -> None:
        """`indent` is the paragraph's margin in points, which marks a quotation if the body has less."""
        if self._length == self._paragraph_start:
            return
        span = Span(self._paragraph_start, self._length)
        if quoted:
            self._quotes.append(span)
        else:
            self._indents.append((span, indent))
        self._append("\n\n")
        self._paragraph_start = self._length

    def document(self) -> Document:
        self.end_paragraph()
        text = "".join(self._parts).rstrip()
        quotes = (
            Span(start, min(end, len(text))) for start, end in sorted(self._quotes + self._set_in(text))
        )
        disguises = (
            _disguise(min(place, len(text)), how, "".join(runs).strip())
            for place, how, runs in self._concealed
        )
        document = Document("", text, page_starts=tuple(self._page_starts), block_quotes=tuple(quotes))
        placed = (replace(found, page=document.page_at(found.start)) for found in disguises)
        return replace(document, disguises=tuple(placed))

    def _append(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)
        limits.refuse_above(self._length, limits.CHARACTERS, "characters")

    def _conceal(self, text: str, how: Concealment) -> None:
        if self._concealing:
            self._concealed[-1][2].append(text)
        elif text.strip():
            self._concealed.append((self._length, how, [text]))
            self._concealing = True
        # White text takes up room, so a reader sees a gap; so does a space of any size.
        leaves_gap = how == "white" or (how == "tiny" and text.isspace())
        if text and leaves_gap and self._parts and not self._parts[-1][-1].isspace():
            self._append(" ")

    def _set_in(self, text: str) -> list[Span]:
        """Paragraphs indented beyond the body that follow some of it, as an abstract does not."""
        quotes = []
        margin, may_quote = self._body_margin(), False
        for span, indent in self._indents:
            if indent < margin + QUOTE_INDENT_POINTS:
                may_quote = span.length > _LONGEST_HEADING or span.of(text).rstrip().endswith((":", ",", "."))
            elif may_quote:
                quotes.append(span)
        return quotes

    def _body_margin(self) -> float:
        """A quotation may be most of a short essay, so the least margin that a tenth of the text has."""
        covered = 0
        total = sum(span.length for span, _ in self._indents)
        for span, indent in sorted(self._indents, key=lambda entry: entry[1]):
            covered += span.length
            if 10 * covered >= total:
                return indent
        return 0.0


def _disguise(place: int, how: Concealment, text: str) -> Disguise:
    text = " ".join(text.split())
    shown = text if len(text) <= _LONGEST_DETAIL else text[:_LONGEST_DETAIL] + "…"
    return Disguise("hidden text", place, place, f"{how} text: {shown}")
