"""Where reuse begins and ends."""

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.kernel import kernel
from naql.lexical.links import Links
from naql.lexical.matches import Side

_FURTHEST_MOVE = 60
_SENTENCE_END_BONUS = 5.0
_SOURCE_SENTENCE_END_BONUS = 12.0
_IMBALANCE_COST = 0.05
_MISSES_IN_A_COPY = 0.013
_SURE_WORTH = 1.0
_INSERTION_SHARE = 0.5
_LEAST_CONTRAST = 22.0
_SHORTEST_COPY = 10


@kernel
def _miss_cost(linked: int, words: int) -> float:
    """The closer the copy, the more a word without a link speaks against belonging to it."""
    return -np.log(1 - (1 - _MISSES_IN_A_COPY) * linked / (words + 1))


@kernel
def _stop_scores(bounds: Ints, origin: int, step: int, count: int, bonus: float, miss: float) -> Floats:
    """The score of stopping after each number of words from `origin`, were none of them linked."""
    scores = np.empty(count + 1)
    for length in range(count + 1):
        scores[length] = -miss * length
    low = min(origin, origin + step * count)
    for bound in bounds[np.searchsorted(bounds, low) :]:
        if bound > low + count:
            break
        scores[abs(bound - origin)] += bonus
    return scores


@kernel
def _add_from(scores: Floats, first: int, gain: float) -> None:
    for index in range(max(first, 0), len(scores)):
        scores[index] += gain


@kernel
def find_ends(side: Side, source: Side, box: Ints, links: Links) -> Ints:
    """Move each end, on both sides at once, to where the links best pay for the words without one."""
    first, partners, worth = links
    linked = 0
    for there in partners[box[0] - first : box[1] - first]:
        linked += box[2] <= there < box[3]
    words, source_words = box[1] - box[0], box[3] - box[2]
    miss, source_miss = _miss_cost(linked, words), _miss_cost(linked, source_words)
    ends = box.copy()
    for outer in range(2):
        step = 2 * outer - 1
        origin = box[outer] - step * min(_FURTHEST_MOVE, (words - 1) // 2)
        source_origin = box[2 + outer] - step * min(_FURTHEST_MOVE, (source_words - 1) // 2)
        count = abs(first + outer * len(partners) - origin)
        source_count = abs(
            min(max(box[2 + outer] + step * _FURTHEST_MOVE, 0), len(source.stems)) - source_origin
        )
        scores = _stop_scores(side.sentence_bounds, origin, step, count, _SENTENCE_END_BONUS, miss)
        source_scores = _stop_scores(
            source.sentence_bounds, source_origin, step, source_count, _SOURCE_SENTENCE_END_BONUS, source_miss
        )
        for here in range(box[0], box[1]):
            reach = step * (partners[here - first] - source_origin) + outer
            if step * (here - origin) + outer <= 0 and partners[here - first] >= 0 and reach > 0:
                _add_from(source_scores, reach, worth[here - first] + miss + source_miss)
        best = -np.inf
        for length in range(count + 1):
            index = origin + step * length - outer - first
            if length > 0 and partners[index] >= 0 and step * (partners[index] - box[3 - outer]) + outer > 0:
                reach = step * (partners[index] - source_origin) + outer
                _add_from(source_scores, reach, worth[index] + miss + source_miss)
            balanced = (step * (origin - box[outer]) + length) * source_words / words
            balanced -= step * (source_origin - box[2 + outer])
            for source_length in range(source_count + 1):
                score = (
                    scores[length]
                    + source_scores[source_length]
                    - _IMBALANCE_COST * abs(balanced - source_length)
                )
                if score > best:
                    best = score
                    ends[outer], ends[2 + outer] = (
                        origin + step * length,
                        source_origin + step * source_length,
                    )
    return ends


@kernel
def find_insertion(bounds: Ints, box: Ints, links: Links) -> tuple[int, int]:
    """The first run of sentences that is linked far less than the rest: the writer's own, most likely.

    It is a range of words, empty if there is none.
    """
    first, partners, worth = links
    linked_before = np.zeros(box[1] - box[0] + 1, np.int32)
    for here in range(box[0], box[1]):
        is_linked = box[2] <= partners[here - first] < box[3] and worth[here - first] > _SURE_WORTH
        linked_before[here - box[0] + 1] = linked_before[here - box[0]] + is_linked
    words, linked = box[1] - box[0], linked_before[-1]
    sentence = np.searchsorted(bounds, box[0] + 1) - 1
    while bounds[sentence] < box[1]:
        start, best, best_end = max(bounds[sentence], box[0]), _LEAST_CONTRAST, 0
        for bound in bounds[sentence + 1 :]:
            end, last = min(bound, box[1]), max(bounds[np.searchsorted(bounds, bound) - 1], start)
            count, found = end - start, linked_before[end - box[0]] - linked_before[start - box[0]]
            rate = (1 - _MISSES_IN_A_COPY) * (linked - found) / (words - count + 1)
            if linked_before[end - box[0]] - linked_before[last - box[0]] > _INSERTION_SHARE * rate * (
                end - last
            ):
                break
            own_rate = (found + 0.5) / (count + 1)
            contrast = found * np.log(own_rate / (rate + 1e-9)) + (count - found) * np.log(
                (1 - own_rate) / (1 - rate)
            )
            if contrast > best and words - count >= _SHORTEST_COPY:
                best, best_end = contrast, end
            if end == box[1]:
                break
        if best_end:
            return start, best_end
        sentence += 1
    return 0, 0
