"""Which word answers to which, one to one, in and around a chain."""

from typing import NamedTuple

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.kernel import kernel
from naql.lexical.matches import Side

_MARGIN = 60
_FURTHEST_MOVE = 100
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
def _pair_up(side: Side, source: Side, box: Ints, here: Ints, there: Ints, first: int, drift: Floats) -> Ints:
    low, high = max(box[2] - _MARGIN, 0), min(box[3] + _MARGIN, len(source.stems))
    partners, is_taken = np.full(len(drift), -1, np.int32), np.zeros(high - low, np.bool_)
    for match in range(len(here)):
        if partners[here[match] - first] < 0 and not is_taken[there[match] - low]:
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
