"""Splitting words into paragraphs and sentences, whatever the width of the lines.

Capitals count only where the punctuation is faulty, so well-typed text splits alike in any case.
"""

from typing import NamedTuple

import numpy as np

from naql.core.arrays import Bools, Ints
from naql.text import characters as role
from naql.text.characters import Roles
from naql.text.lexicon import ABBREVIATION, CAPITALISED, CASELESS, OPENER, UPPER_START
from naql.text.words import Words

_WRAP_WIDTHS = range(30, 161)
_LONGEST_SENTENCE = 80
_PIECE_OF_UNPUNCTUATED_TEXT = 20


class Sentences(NamedTuple):
    bounds: Ints
    """The first word of each sentence, then the number of words."""
    spans: Ints
    paragraph_bounds: Ints


def split_sentences(words: Words, roles: Roles) -> Sentences:
    count = len(words.starts)
    if not count:
        return Sentences(np.zeros(1, np.int64), np.zeros((0, 2), np.int64), np.zeros(1, np.int64))
    starts_paragraph = _paragraph_starts(words, roles)
    stops = np.flatnonzero((roles == role.PERIOD) | (roles == role.STOP))
    bounds = np.flatnonzero(starts_paragraph | _follows_stop(words, roles, stops) | _lacks_its_stop(words))
    bounds = _cut_long_sentences(bounds, words)
    return Sentences(bounds, _spans(bounds, words, roles, stops), np.flatnonzero(starts_paragraph))


def _paragraph_starts(words: Words, roles: Roles) -> Bools:
    """A blank line parts paragraphs. So does a line that ends although the next word would have fitted."""
    count = len(words.starts)
    is_start = np.zeros(count + 1, bool)
    is_start[[0, count]] = True
    newlines = np.flatnonzero(roles == role.NEWLINE)
    following = np.searchsorted(words.ends, newlines, side="right")
    is_between_words = (following < count) & (words.starts[np.minimum(following, count - 1)] > newlines)
    lengths = np.diff(newlines, prepend=-1) - 1
    width = int(np.sort(lengths)[len(lengths) * 9 // 10]) if len(lengths) else 0
    following, lengths = following[is_between_words], lengths[is_between_words]
    if width in _WRAP_WIDTHS and _is_wrapped(words, roles, following[lengths > 0.6 * width]):
        would_be = lengths + 1 + words.ends[following] - words.starts[following]
        following = following[(would_be < 0.75 * width) | (lengths > 1.5 * width)]
    is_start[following] = True
    return is_start


def _is_wrapped(words: Words, roles: Roles, line_starts: Ints) -> bool:
    """Most full lines of wrapped text end in the middle of a sentence."""
    ending = roles[words.ends[line_starts[line_starts > 0] - 1]]
    return bool(np.count_nonzero((ending == role.PERIOD) | (ending == role.STOP)) * 2 <= len(ending))


def _follows_stop(words: Words, roles: Roles, stops: Ints) -> Bools:
    count = len(words.starts)
    follows = np.zeros(count + 1, bool)
    following = np.searchsorted(words.ends, stops, side="right")
    is_within = (following > 0) & (following < count)
    stops, following = stops[is_within], following[is_within]
    previous_end, next_start = words.ends[following - 1], words.starts[following]
    last, first = words.shapes[following - 1], words.shapes[following]
    is_abbreviation = (last["flags"] & ABBREVIATION > 0) & (previous_end == stops)
    # Pasting loses the space after a stop. The parts of addresses and initials look different.
    lacks_its_space = (first["flags"] & CAPITALISED > 0) | (
        (first["flags"] & CASELESS > 0) & (last["marker_of"] > 0)
    )
    is_parted = (next_start > stops + 1) | lacks_its_space
    ends_sentence = is_parted & ~is_abbreviation & (roles[stops + 1] != role.COMMA)
    follows[following[(next_start > stops) & (ends_sentence | (roles[stops] == role.STOP))]] = True
    return follows


def _lacks_its_stop(words: Words) -> Bools:
    """A word such as "The" opens a sentence although no stop comes before it, unless it opens a title."""
    flags, opens = words.shapes["flags"], np.zeros(len(words.starts) + 1, bool)
    is_opener = flags[1:-1] & (OPENER | CAPITALISED) == OPENER | CAPITALISED
    is_unpunctuated = words.starts[1:-1] - words.ends[:-2] == 1
    opens[1:-2] = is_opener & is_unpunctuated & (flags[2:] & UPPER_START == 0)
    return opens


def _cut_long_sentences(bounds: Ints, words: Words) -> Ints:
    """Cut what runs on without a stop into pieces that LaBSE can read, at punctuation where there is some."""
    cuts = []
    for index in np.flatnonzero(np.diff(bounds) > _LONGEST_SENTENCE).tolist():
        first, last = int(bounds[index]), int(bounds[index + 1])
        pieces = (last - first) // _PIECE_OF_UNPUNCTUATED_TEXT
        nearby = np.linspace(first, last, pieces + 1).astype(int)[1:-1, None] + [
            0,
            1,
            -1,
            2,
            -2,
            3,
            -3,
            4,
            -4,
        ]
        is_punctuated = words.starts[nearby] - words.ends[nearby - 1] > 2
        cuts.append(nearby[np.arange(len(nearby)), is_punctuated.argmax(axis=1)])
    return np.sort(np.concatenate([bounds, *cuts])) if cuts else bounds


def _spans(bounds: Ints, words: Words, roles: Roles, stops: Ints) -> Ints:
    """Each sentence with its opening and closing punctuation."""
    blanks = np.concatenate([[-1], np.flatnonzero(roles <= role.NEWLINE), [len(roles)]])
    first_start, last_end = words.starts[bounds[:-1]], words.ends[bounds[1:] - 1]
    next_start = np.append(first_start[1:], len(roles))
    stops = np.append(stops, len(roles) + 2)
    next_stop = stops[np.searchsorted(stops, last_end)]
    # Some writers leave a space before the stop.
    end = np.where((next_stop <= last_end + 1) & (next_stop < next_start), next_stop, last_end)
    end = np.minimum(blanks[np.searchsorted(blanks, end)], next_start)
    start = np.maximum(blanks[np.searchsorted(blanks, first_start) - 1] + 1, np.append(0, end[:-1]))
    return np.stack([start, end], axis=1)
