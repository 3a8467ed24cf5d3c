"""Sparse local alignment: the best chains through a set of matches, of words or of sentences."""

from typing import NamedTuple

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.kernel import kernel

_MOST_NEIGHBOURS = 160


class Costs(NamedTuple):
    skip: float
    """For each step that both sides pass over."""
    drift: float
    """For each step that one side moves more than the other."""
    reach: int
    least_score: float


class Chains(NamedTuple):
    """Best first."""

    boxes: Ints
    """Start and end in the document, start and end in the source."""
    scores: Floats
    of_match: Ints
    """The chain that each match belongs to, or -1."""


def find_chains(here: Ints, there: Ints, gains: Floats, costs: Costs) -> Chains:
    """Matches come in the order of `here`. A chain may step back in the source, as shuffled words do."""
    return Chains(*_trace(here, there, gains, *_extend(here, there, gains, costs), costs.least_score))


@kernel
def _extend(here: Ints, there: Ints, gains: Floats, costs: Costs) -> tuple[Floats, Ints]:
    """The best score of a chain that ends at each match, and the match before it."""
    scores, before = np.empty(len(here), np.float64), np.full(len(here), -1, np.int32)
    # Matches are listed by band of the source, latest first, so that each looks only at its neighbours.
    latest = np.full((there.max() if len(there) else 0) // costs.reach + 3, -1, np.int32)
    earlier = np.empty(len(here), np.int32)
    for match in range(len(here)):
        band = there[match] // costs.reach + 1
        best = 0.0
        for neighbour_band in range(band - 1, band + 2):
            other, seen = latest[neighbour_band], 0
            while other >= 0 and here[match] - here[other] <= costs.reach and seen < _MOST_NEIGHBOURS:
                step, source_step = here[match] - here[other], there[match] - there[other]
                if scores[other] > best and step > 0 and source_step != 0:
                    skipped = min(step, abs(source_step)) - 1
                    score = scores[other] - costs.skip * skipped - costs.drift * abs(step - source_step)
                    if score > best and abs(source_step) <= costs.reach:
                        best, before[match] = score, other
                other, seen = earlier[other], seen + 1
        scores[match] = best + gains[match]
        earlier[match], latest[band] = latest[band], match
    return scores, before


@kernel
def _trace(
    here: Ints, there: Ints, gains: Floats, scores: Floats, before: Ints, least_score: float
) -> tuple[Ints, Floats, Ints]:
    ends = np.flatnonzero(scores >= least_score)
    ends = ends[np.argsort(-scores[ends], kind="mergesort")]
    of_match, is_taken = np.full(len(here), -1, np.int32), np.zeros(len(here), np.bool_)
    boxes, totals = np.empty((len(ends), 4), np.int32), np.empty(len(ends), np.float64)
    count = 0
    for end in ends:
        # A chain that runs into a better one keeps only the tail that pays for itself.
        match, start, total = end, end, 0.0
        while match >= 0 and not is_taken[match]:
            is_taken[match] = True
            if scores[end] - scores[match] + gains[match] > total:
                start, total = match, scores[end] - scores[match] + gains[match]
            match = before[match]
        if total < least_score:
            continue
        match, low, high = end, there[end], there[end]
        while match >= start:
            of_match[match], low, high = count, min(low, there[match]), max(high, there[match])
            match = before[match]
        boxes[count, 0], boxes[count, 1], boxes[count, 2], boxes[count, 3] = (
            here[start],
            here[end] + 1,
            low,
            high + 1,
        )
        totals[count] = total
        count += 1
    order = np.argsort(-totals[:count], kind="mergesort")
    rank = np.append(np.argsort(order, kind="mergesort"), -1).astype(np.int32)
    return boxes[order], totals[order], rank[of_match]
