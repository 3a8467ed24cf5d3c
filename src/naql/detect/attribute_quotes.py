"""Finds quotations, and tells the writer's quotation marks from those copied along with the source."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from naql.core.document import Span
from naql.core.passage import Link, Passage
from naql.text.analysis import Text
from naql.text.folding import fold
from naql.text.languages import CODES, UNKNOWN, language

_APOSTROPHES = frozenset("'’‘")
_DOUBLE = '"“”'
_NEVER_CLOSES = frozenset("„‚「")
_DEEPEST = 4
_KEY_LETTERS = 10
_REACH = 40
"""How many characters beyond a passage its marks may lie."""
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


def marked_quotations(text: Text, passages: Sequence[Passage]) -> dict[Span, bool]:
    """Each quotation, from mark to mark, and whether the writer made it or copied it from a source."""
    written = text.document.text
    marks = list(_marks(written))
    copied, reworded = _copied_marks(text, passages, marks)
    # An excerpt may cut through the source's quotations, whose marks then lack their partners.
    pairs = {*_paired(marks, written), *_paired([mark for mark in marks if mark not in copied], written)}
    return {
        Span(pair[0].start, pair[1].end): reworded.isdisjoint(pair) and not copied.issuperset(pair)
        for pair in pairs
    }


def _paired(marks: list[_Mark], written: str) -> Iterator[tuple[_Mark, _Mark]]:
    """A mark without a partner makes no quotation."""
    unclosed: list[_Mark] = []
    for mark in marks:
        may_open, may_close = _roles(mark, written)
        partners = [index for index, other in enumerate(unclosed) if (other.sign, mark.sign) in _pairs()]
        if may_close and partners and unclosed[partners[-1]].end < mark.start:
            yield from ((first, mark) for first in _openings(unclosed[: partners[-1] + 1], written))
            # It may only be a plural's apostrophe, with the true end still to come.
            is_possessive = mark.sign in _APOSTROPHES and re.match(r"s. [a-z]", written[mark.start - 1 :][:4])
            del unclosed[partners[-1] + bool(is_possessive) :]
        elif may_open:
            unclosed = [*unclosed[-_DEEPEST:], mark]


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


def _openings(unclosed: list[_Mark], written: str) -> Iterator[_Mark]:
    """A quotation of several paragraphs repeats its opening mark at the start of each."""
    mark = unclosed[-1]
    yield mark
    for earlier in reversed(unclosed[:-1]):
        starts_line = written[max(0, mark.start - 8) : mark.start].rstrip(" \t").endswith("\n")
        if earlier.sign != mark.sign or not starts_line:
            return
        if len(_BLANK_LINE.findall(written, earlier.end, mark.start)) > 1:
            return
        mark = earlier
        yield mark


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


def _copied_marks(
    text: Text, passages: Sequence[Passage], marks: list[_Mark]
) -> tuple[set[_Mark], set[_Mark]]:
    """The marks that the sources have too, and those of them within a translation or paraphrase."""
    starts = [mark.start for mark in marks]
    copied: set[_Mark] = set()
    reworded: set[_Mark] = set()
    for passage in passages:
        near = marks[bisect_left(starts, passage.start - _REACH) : bisect_left(starts, passage.end + _REACH)]
        if near:
            copied.update(_beside_same_words(text.document.text, passage, near))
        if near and passage.kind != "verbatim":
            words = text.words_in(passage.span)
            inside = Span(int(text.starts[words.start]), int(text.ends[words.end - 1]))
            copied.update(_at_same_ends(passage, inside, near))
            reworded.update(_in_same_sentences(passage, inside, near))
    return copied | reworded, reworded


def _place(mark: _Mark, written: str) -> tuple[bool, str]:
    """Whether a mark leans on the words after it or on those before, and their nearest letters."""
    after = written[mark.end : mark.end + 5 * _KEY_LETTERS]
    if re.match(r"[^\w\s]*\w", after):
        return True, _letters(after)[:_KEY_LETTERS]
    return False, _letters(written[max(0, mark.start - 5 * _KEY_LETTERS) : mark.start])[-_KEY_LETTERS:]


def _letters(text: str) -> str:
    return fold("".join(filter(str.isalnum, text)))


def _beside_same_words(written: str, passage: Passage, marks: list[_Mark]) -> Iterator[_Mark]:
    context = passage.source_before[-_REACH:] + passage.source_text + passage.source_after[:_REACH]
    in_source = Counter(_place(mark, context) for mark in _marks(context))
    by_place = defaultdict(list)
    for mark in marks:
        by_place[_place(mark, written)].append(mark)
    # The writer's own marks may stand right around the source's.
    for (opens, letters), stacked in by_place.items():
        yield from (stacked[::-1] if opens else stacked)[: in_source[opens, letters]]


def _at_same_ends(passage: Passage, inside: Span, marks: list[_Mark]) -> list[_Mark]:
    source = passage.source_text
    source_marks = list(_marks(source))
    opening = sum(not _letters(source[: mark.start]) for mark in source_marks[:2])
    closing = sum(not _letters(source[mark.end :]) for mark in source_marks[-2:])
    before = [mark for mark in marks if passage.start - 2 <= mark.start < inside.start]
    after = [mark for mark in marks if inside.end <= mark.start < passage.end + 2]
    return before[::-1][:opening] + after[:closing]


def _in_same_sentences(passage: Passage, inside: Span, marks: list[_Mark]) -> Iterator[_Mark]:
    """Where the wording differs, a mark is the source's if the matching sentence has any."""
    starts = [mark.start for mark in marks]
    for pair in passage.sentences or [Link(*passage.span, *passage.source_span)]:
        start, end = (max(0, offset - passage.source_start) for offset in pair[2:])
        if any(_marks(passage.source_text[start:end])):
            low, high = max(pair.start, inside.start), min(pair.end, inside.end)
            yield from marks[bisect_left(starts, low) : bisect_left(starts, high)]
