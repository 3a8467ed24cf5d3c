"""Summaries: compact in the document, scattered over the source."""

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.kernel import kernel
from naql.lexical.chains import Chains
from naql.lexical.links import Links
from naql.lexical.matches import Matches, Side

_WORD_KEPT, _PAIR_KEPT = 0.7, 0.25
"""How often a summary's word, and its pair of words, occurs in the source."""
_MOST_NATS = 2.5
_COST_OF_A_WORD = 0.25
_LEAST_SCORE = 12.0
_FEWEST_WORDS = 30
_LEAST_SHORTENING = 2.0


def find_summaries(side: Side, source: Side, matches: Matches, chains: Chains) -> list[tuple[Ints, Links]]:
    summaries = []
    for start, end in _dense_stretches(_sentence_scores(side, len(source.stems)), side.sentence_bounds):
        first, last = matches.here.searchsorted(np.array((start, end), np.int32))
        here, there = matches.here[first:last] - start, matches.there[first:last]
        # Each word goes with its best chain or, failing that, with the only place that it has.
        is_only = np.bincount(here, minlength=1)[here] == 1
        merit = np.append(chains.scores, 0)[chains.of_match[first:last]] + is_only
        order = merit.argsort(kind="stable")[np.count_nonzero(merit == 0) :]
        if len(order) < 5:
            continue
        partners, worth = np.full(end - start, -1, np.int32), np.zeros(end - start, np.float32)
        partners[here[order]], worth[here[order]] = there[order], matches.gains[first:last][order]
        low, high = _extent(partners[partners >= 0], source.sentence_bounds)
        if high - low >= _LEAST_SHORTENING * (end - start):
            summaries.append((np.array([start, end, low, high], np.int32), Links(start, partners, worth)))
    return summaries


def _extent(places: Ints, bounds: Ints) -> tuple[int, int]:
    """The sentences that the summary draws on. One that draws on most of a text summarises all of it."""
    places = np.sort(places)
    if places[-1] - places[0] > 0.5 * bounds[-1] and bounds[-1] < 40 * len(places):
        return 0, int(bounds[-1])
    strays = len(places) // 10
    low, high = bounds.searchsorted((places[strays], places[-1 - strays]), side="right")
    return int(bounds[low - 1]), int(bounds[high])


@kernel
def _nats(is_found: bool, kept: float, expected: float) -> float:
    """The log-odds of a summary, from finding or missing what chance puts there `expected` times."""
    return min(np.log(kept * (1 + 1 / expected) + 1 - kept), _MOST_NATS) if is_found else np.log(1 - kept)


@kernel
def _sentence_scores(side: Side, source_words: int) -> Floats:
    bounds = side.sentence_bounds
    scores = np.zeros(len(bounds) - 1)
    for sentence in range(len(scores)):
        for here in range(bounds[sentence], bounds[sentence + 1]):
            expected = source_words * np.exp(-side.rarity[here]) if side.stems[here] >= 0 else 1.0
            scores[sentence] += _nats(side.stems[here] >= 0, _WORD_KEPT, expected) - _COST_OF_A_WORD
            if here + 1 < len(side.stems) and side.stems[here] >= 0 and side.stems[here + 1] >= 0:
                expected *= 10 * np.exp(-side.rarity[here + 1])
                scores[sentence] += _nats(side.word_pairs[here] >= 0, _PAIR_KEPT, expected)
    return scores


def _dense_stretches(scores: Floats, bounds: Ints) -> list[tuple[int, int]]:
    """The runs of sentences with the highest sums, in words."""
    stretches = []
    if np.maximum(scores, 0).sum() >= _LEAST_SCORE:
        start = end = 0
        total = best = 0.0
        for sentence, score in enumerate([*scores.tolist(), -np.inf]):
            total += score
            if total > best:
                best, end = total, sentence + 1
            if total <= max(0.0, best - 2 * _LEAST_SCORE):
                if best >= _LEAST_SCORE and bounds[end] - bounds[start] >= _FEWEST_WORDS:
                    stretches.append((int(bounds[start]), int(bounds[end])))
                start, total, best = sentence + 1, 0.0, 0.0
    return stretches
