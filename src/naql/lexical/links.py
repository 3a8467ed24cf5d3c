"""Which word answers to which, one to one, in and around a chain."""

from typing import NamedTuple

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.kernel import kernel
from naql.lexical.matches import Side

_MARGIN = 60
_FURTHEST_MOVE = 100
_LONG_RUN, _SHORT_RUN = 12, 4
_CHANCE_NATS = 1.9
_NEIGHBOUR_BONUS = 1.5
_DISTANCE_COST = 0.625
_LEAST_WORTH, _MOST_WORTH = -0.5, 6.0


class Links(NamedTuple):
    first: int
    """The word of the document at which the arrays begin."""
    partners: Ints
    """Each word's place in the source, or -1."""
    worth: Floats


def link(side: Side, source: Side, box: Ints, here: Ints, there: Ints) -> Links:
    """The chain's own matches come first. Words left over then pair up nearby, in any order."""
    first, last = max(int(box[0]) - _MARGIN, 0), min(int(box[1]) + _MARGIN, len(side.stems))
    drift = np.interp(np.arange(first, last), here, there - here)
    partners = _pair_up(side, source, box, here, there, first, drift)
    return Links(first, partners, _worth(side.rarity, box, first, partners, drift))


@kernel
def _run_length(stems: Ints, source_stems: Ints, here: int, there: int) -> int:
    """Of the run of equal stems around a match, as far as it matters."""
    length = 1
    for step in (-1, 1):
        for distance in range(1, _LONG_RUN):
            place, other = here + step * distance, there + step * distance
            if min(place, other) < 0 or place >= len(stems) or other >= len(source_stems):
                break
            if stems[place] != source_stems[other]:
                break
            length += 1
    return length


@kernel
def _pair_up(side: Side, source: Side, box: Ints, here: Ints, there: Ints, first: int, drift: Floats) -> Ints:
    low, high = max(box[2] - _MARGIN, 0), min(box[3] + _MARGIN, len(source.stems))
    partners, is_taken = np.full(len(drift), -1, np.int32), np.zeros(high - low, np.bool_)
    # Where a document says a thing twice, the copy gets the source's words, not the echo.
    runs = np.empty(len(here), np.int32)
    for match in range(len(here)):
        runs[match] = _run_length(side.stems, source.stems, here[match], there[match])
    for shortest_run in (_LONG_RUN, _SHORT_RUN, 0):
        for match in range(len(here)):
            is_free = partners[here[match] - first] < 0 and not is_taken[there[match] - low]
            if is_free and runs[match] >= shortest_run:
                partners[here[match] - first], is_taken[there[match] - low] = there[match], True
    for needs_same_follower in (True, False):
        for index in range(len(partners)):
            stem, pair = side.stems[first + index], side.word_pairs[first + index]
            if partners[index] >= 0 or stem < 0:
                continue
            expected, best = first + index + int(drift[index]), -1
            continued = partners[index - 1] + 1 if index > 0 and partners[index - 1] >= 0 else -1
            for place in range(max(expected - _FURTHEST_MOVE, low), min(expected + _FURTHEST_MOVE, high)):
                if source.stems[place] != stem or is_taken[place - low]:
                    continue
                if place == continued:
                    best = place
                    break
                is_nearest = best < 0 or abs(place - expected) < abs(best - expected)
                if is_nearest and (source.word_pairs[place] == pair or not needs_same_follower):
                    best = place
            if best >= 0:
                partners[index], is_taken[best - low] = best, True
    return partners


@kernel
def _worth(rarity: Floats, box: Ints, first: int, partners: Ints, drift: Floats) -> Floats:
    worth = np.zeros(len(partners), np.float32)
    for index, there in enumerate(partners):
        if there < 0:
            continue
        here = first + index
        neighbours = int(index > 0 and there > 0 and partners[index - 1] == there - 1)
        neighbours += int(index + 1 < len(partners) and partners[index + 1] == there + 1)
        distance = abs(there - here - drift[index]) + max(box[0] - here, here - box[1], 0)
        nats = (
            rarity[here] - _CHANCE_NATS + _NEIGHBOUR_BONUS * neighbours - _DISTANCE_COST * np.log1p(distance)
        )
        worth[index] = min(max(nats, _LEAST_WORTH), _MOST_WORTH)
    return worth
