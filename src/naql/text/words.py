"""Splitting a text into words."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from naql.core.arrays import Bools, Ints
from naql.text import characters as role
from naql.text.characters import Roles
from naql.text.folding import fold
from naql.text.frequency import frequencies
from naql.text.languages import CODES
from naql.text.lexicon import LOOSE_PREFIX, LOOSE_SUFFIX, SHAPES
from naql.text.records import Spellings

LINE_END_HYPHEN = re.compile(r"[-‐\xad][ \t]*(?:\r\n?|\n)[ \t]*")


class Words(NamedTuple):
    starts: Ints
    ends: Ints
    spellings: Spellings
    shapes: NDArray[Any]


def split_words(text: str, roles: Roles) -> Words:
    words = _words_at(text, *_word_limits(roles))
    joins_next = _loose_affixes(words, roles) | _broken_at_line_end(text, words)
    if joins_next.any():
        return _words_at(
            text, words.starts[np.append(True, ~joins_next)], words.ends[np.append(~joins_next, True)]
        )
    return words


def _words_at(text: str, starts: Ints, ends: Ints) -> Words:
    spellings = Spellings.at(text, starts, ends)
    return Words(starts, ends, spellings, SHAPES.of(spellings))


def _word_limits(roles: Roles) -> tuple[Ints, Ints]:
    # Invisible characters neither join nor part: words are found as if they were not there.
    visible = np.flatnonzero(roles != role.INVISIBLE) if (roles == role.INVISIBLE).any() else None
    padded = np.zeros(2 + (len(roles) if visible is None else len(visible)), np.uint8)
    padded[1:-1] = roles if visible is None else roles[visible]
    inside = padded >= role.MARK

    at = np.flatnonzero((padded >= role.APOSTROPHE) & (padded <= role.PERIOD))
    before, after = padded[at - 1], padded[at + 1]
    in_word = (after == role.LETTER) & ((before == role.LETTER) | (before == role.MARK))
    in_number = (after == role.DIGIT) & (before == role.DIGIT)
    inside[at[np.where(padded[at] == role.APOSTROPHE, in_word, in_number)]] = True

    is_solo = padded == role.SOLO
    parted = is_solo[1:] | (is_solo[:-1] & (padded[1:] != role.MARK))
    starts = np.flatnonzero(inside[1:] & (~inside[:-1] | parted))
    ends = np.flatnonzero(inside[:-1] & (~inside[1:] | parted))
    # A stray accent or a rule of tatweels is no word.
    has_substance = (padded[starts + 1] != role.MARK) | (padded[ends] != role.MARK)
    starts, ends = starts[has_substance], ends[has_substance]
    if visible is not None:
        starts, ends = visible[starts], visible[ends - 1] + 1
    return starts, ends


def _loose_affixes(words: Words, roles: Roles) -> Bools:
    flags = words.shapes["flags"]
    is_affix = ((flags[:-1] & LOOSE_PREFIX) | (flags[1:] & LOOSE_SUFFIX)) > 0
    for index in np.flatnonzero(is_affix).tolist():
        gap = roles[words.ends[index] : words.starts[index + 1]]
        gap = gap[gap != role.INVISIBLE]
        is_affix[index] = (gap <= role.NEWLINE).all() and (gap == role.NEWLINE).sum() < 2
    return is_affix


def _broken_at_line_end(text: str, words: Words) -> Bools:
    """A hyphen at a line's end broke a word, unless it stands between two words that do not make a third."""
    is_broken = np.zeros(max(len(words.starts) - 1, 0), bool)
    hyphens = [match.span() for match in LINE_END_HYPHEN.finditer(text)]
    if not hyphens or not len(is_broken):
        return is_broken
    votes = [np.count_nonzero(words.shapes["marker_of"] & (1 << bit)) for bit in range(len(CODES))]
    known = frequencies(CODES[int(np.argmax(votes))])
    indexes = np.minimum(np.searchsorted(words.ends, [start for start, _ in hyphens]), len(is_broken) - 1)
    for index, (start, end) in zip(indexes.tolist(), hyphens, strict=True):
        if words.ends[index] == start and words.starts[index + 1] == end:
            head, tail = map(fold, words.spellings.part(slice(index, index + 2)).strings())
            is_compound = head in known and tail in known and head + tail not in known
            is_broken[index] = not is_compound and head.isalpha() and tail.isalpha()
    return is_broken
