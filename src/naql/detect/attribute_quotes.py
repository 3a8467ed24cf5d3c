"""Finds quotations, and tells the writer's quotation marks from those copied along with the source."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from naql.core.document import Span
from naql.core.passage import Passage
from naql.text.analysis import Text
from naql.text.folding import fold
from naql.text.languages import CODES, UNKNOWN, language

_APOSTROPHES = frozenset("'’‘")
_DOUBLE = '"“”'
_NEVER_CLOSES = frozenset("„‚「")
_DEEPEST = 4
_KEY_LETTERS = 8
_SHORTEST_REWORDED_QUOTATION = 8
_QUOTED_LINES = re.compile(r"(?:^[ \t]{0,3}>.*\n?)+", re.MULTILINE)
_INDENTED_LINES = re.compile(r"(?:^(?:\t| {4})[ \t]*\S.*\n?)+", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


class _Mark(NamedTuple):
    sign: str
    start: int
    end: int


@cache
def _pairs() -> frozenset[tuple[str, str]]:
    """Every language's, since writers mix them; and straight with curly, as autocorrect leaves them."""
    listed = {pair for code in (*CODES, UNKNOWN) for pair in language(code).quotes}
    mixed = {(first, second) for first in _DOUBLE for second in _DOUBLE}
    return frozenset(
        listed | mixed | {("„", '"'), ("„", "”"), ("‘", "'"), ("'", "’"), ("’", "‘"), ("``", "''")}
    )


@cache
def _signs() -> re.Pattern[str]:
    signs = sorted({sign for pair in _pairs() for sign in pair}, key=lambda sign: (-len(sign), sign))
    return re.compile("|".join(map(re.escape, signs)))


def _is_in_word(character: str) -> bool:
    return character.isalnum() or "\u0900" <= character < "\u0964" or "\u0980" <= character < "\u09e6"


def _marks(text: str) -> Iterator[_Mark]:
    for found in _signs().finditer(text):
        start, end = found.span()
        within_word = _is_in_word(text[start - 1 : start]) and _is_in_word(text[end : end + 1])
        if not (within_word and found[0] in _APOSTROPHES):
            yield _Mark(found[0], start, end)


def marked_quotations(text: Text) -> list[Span]:
    """From each opening mark to its closing mark. A mark without a partner makes no quotation."""
    written = text.document.text
    quotations: list[Span] = []
    unclosed: list[_Mark] = []
    for mark in _marks(written):
        may_open, may_close = _roles(mark, written)
        partners = [index for index, other in enumerate(unclosed) if (other.sign, mark.sign) in _pairs()]
        if may_close and partners:
            quotations += [
                Span(start, mark.end) for start in _openings(unclosed[: partners[-1] + 1], written)
            ]
            # It may only be a plural's apostrophe, with the true end still to come.
            is_possessive = mark.sign in _APOSTROPHES and re.match(r"s. [a-z]", written[mark.start - 1 :][:4])
            del unclosed[partners[-1] + bool(is_possessive) :]
        elif may_open:
            unclosed = [*unclosed[-_DEEPEST:], mark]
    return quotations


def _roles(mark: _Mark, written: str) -> tuple[bool, bool]:
    """Whether it can open and close. The spacing says more than the shape, which varies with the language."""
    before, after = written[mark.start - 1 : mark.start], written[mark.end : mark.end + 1]
    if mark.sign in _NEVER_CLOSES:
        return True, False
    free_before, free_after = not before.strip() or before in "([", not after.strip()
    if mark.sign in _APOSTROPHES:
        opens = not (_is_in_word(before) or free_after or after.isdigit())
        return opens, not free_before and not _is_in_word(after)
    if free_before != free_after:
        return free_before or mark.sign in "«“", free_after or not _is_in_word(after)
    return True, not (before in ",:" and _is_in_word(after))


def _openings(unclosed: list[_Mark], written: str) -> Iterator[int]:
    """A quotation of several paragraphs repeats its opening mark at the start of each."""
    mark = unclosed[-1]
    yield mark.start
    for earlier in reversed(unclosed[:-1]):
        starts_line = written[max(0, mark.start - 8) : mark.start].rstrip(" \t").endswith("\n")
        if earlier.sign != mark.sign or not starts_line:
            return
        if len(_BLANK_LINE.findall(written, earlier.end, mark.start)) > 1:
            return
        mark = earlier
        yield mark.start


def block_quotations(text: Text) -> list[Span]:
    """Those of the file's markup, and in plain text lines behind ">" or set in after a colon."""
    written = text.document.text
    blocks = [
        *text.document.block_quotes,
        *(Span(*found.span()) for found in _QUOTED_LINES.finditer(written)),
    ]
    indented = [Span(*found.span()) for found in _INDENTED_LINES.finditer(written)]
    flush = len(written) - sum(block.length for block in indented)
    for block in indented:
        is_announced = written[max(0, block.start - 20) : block.start].rstrip().endswith(":")
        is_cited = block.of(written).rstrip(" .\r\n").endswith((")", "]"))
        is_only_first_line = (
            written[block.end : block.end + 1].strip() and "\n" not in block.of(written).strip()
        )
        if is_announced or (is_cited and not is_only_first_line and 4 * flush > len(written)):
            blocks.append(block)
    return blocks


class SourceMarks:
    """Where a passage's source has quotation marks of its own."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        context = passage.source_before + passage.source_text + passage.source_after
        self._after = Counter(_letters_after(context, mark.end) for mark in _marks(context))
        self._before = Counter(_letters_before(context, mark.start) for mark in _marks(context))

    def explain(self, quotation: Span, text: Text) -> bool:
        """Whether the quotation's marks came with the copy."""
        written = text.document.text
        # The writer's own marks may stand right around the source's, and then there is one more.
        opening = len(list(_marks(re.match(r"\W*", quotation.of(written))[0])))  # type: ignore[index]
        closing = len(list(_marks(re.match(r"\W*", quotation.of(written)[::-1])[0])))  # type: ignore[index]
        opens_alike = self._after[_letters_after(written, quotation.start)] >= opening
        closes_alike = self._before[_letters_before(written, quotation.end)] >= closing
        if self._passage.kind == "verbatim" or (opens_alike and closes_alike):
            return opens_alike and closes_alike
        return text.words_in(quotation).length < _SHORTEST_REWORDED_QUOTATION or self._opposite(quotation)

    def _opposite(self, quotation: Span) -> bool:
        """Whether the source's sentences have marks, where the wording differs too much to say which."""
        passage = self._passage
        pairs = [pair for pair in passage.sentences if quotation.overlap(Span(pair.start, pair.end))]
        sentences = [
            passage.source_text[
                max(0, pair.source_start - passage.source_start) : pair.source_end - passage.source_start
            ]
            for pair in pairs[:1] + pairs[-1:]
        ]
        return all(any(_marks(sentence)) for sentence in sentences or [passage.source_text])


def _letters(text: str) -> str:
    return fold("".join(filter(str.isalnum, text)))


def _letters_after(text: str, offset: int) -> str:
    return _letters(text[offset : offset + 5 * _KEY_LETTERS])[:_KEY_LETTERS]


def _letters_before(text: str, offset: int) -> str:
    return _letters(text[max(0, offset - 5 * _KEY_LETTERS) : offset])[-_KEY_LETTERS:]
