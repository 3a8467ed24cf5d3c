"""Joining chains that a moved sentence or a rewritten stretch has parted."""

import numpy as np

from naql.core.arrays import Ints
from naql.core.kernel import kernel
from naql.lexical.chains import Chains, Costs, find_chains
from naql.lexical.matches import Matches

_WIDEST_GAP = 30
_WIDEST_SOURCE_GAP = 40
_COST_OF_A_WORD = 0.85
_COST_OF_A_JOIN = 5.0
_PARAGRAPH = 45

_FAR_COSTS = Costs(skip=0.03, drift=0.05, reach=600, least_score=40.0)
_SCORE_BY_CHANCE = 6.0
_SHORTEST_FAR_CHAIN = 200
_FEWEST_CHAINS_JOINED = 3


def merge(chains: Chains) -> Chains:
    """Each chain, best first, takes in the lesser ones that lie close to it on both sides."""
    if len(chains.scores) < 2:
        return chains
    merged = Chains(chains.boxes.copy(), chains.scores.copy(), chains.of_match)
    by_start = chains.boxes[:, 0].argsort(kind="stable")
    longest = np.maximum.accumulate((chains.boxes[:, 1] - chains.boxes[:, 0])[::-1])[::-1]
    starts = chains.boxes[by_start, 0]
    owners = _absorb(merged, by_start, starts.searchsorted(chains.boxes[:, 0] - longest - 2 * _WIDEST_GAP))
    is_kept = owners == np.arange(len(owners))
    new_number = np.append((is_kept.cumsum(dtype=np.int32) - 1)[owners], np.int32(-1))
    return Chains(merged.boxes[is_kept], merged.scores[is_kept], new_number[chains.of_match])


def join_far(matches: Matches, chains: Chains) -> Chains:
    """Pages that were heavily rewritten leave only a trail of short chains, along one line."""
    of_match = np.full(len(matches.here), -1, np.int32)
    chained = np.flatnonzero(chains.of_match >= 0)
    owners = chains.of_match[chained]
    gains = matches.gains[chained] * (1 - _SCORE_BY_CHANCE / chains.scores[owners]).astype(np.float32)
    far = find_chains(matches.here[chained], matches.there[chained], gains, _FAR_COSTS)
    of_match[chained] = far.of_match
    joined = np.unique(far.of_match.astype(np.int64) * len(chains.scores) + owners) // len(chains.scores)
    is_new = np.bincount(joined[joined >= 0], minlength=len(far.scores)) >= _FEWEST_CHAINS_JOINED
    is_long = far.boxes[:, 1] - far.boxes[:, 0] >= _SHORTEST_FAR_CHAIN
    return Chains(far.boxes, far.scores * (is_new & is_long), of_match)


@kernel
def _are_swapped_copies(box: Ints, other: Ints) -> bool:
    """Two paragraphs copied whole, in another order, are clearer as two copies than as one rewrite."""
    for one in (box, other):
        if one[1] - one[0] < _PARAGRAPH or abs(one[1] - one[0] - one[3] + one[2]) > 1:
            return False
    return (box[0] < other[0]) != (box[2] < other[2])


@kernel
def _absorb(chains: Chains, by_start: Ints, first_in_reach: Ints) -> Ints:
    boxes, scores = chains.boxes, chains.scores
    owners = np.arange(len(boxes))
    for chain in range(len(boxes)):
        box, has_grown = boxes[chain], owners[chain] == chain
        while has_grown:
            has_grown = False
            for other in by_start[first_in_reach[chain] :]:
                if other <= chain or owners[other] != other:
                    continue
                start, end, source_start, source_end = (
                    boxes[other, 0],
                    boxes[other, 1],
                    boxes[other, 2],
                    boxes[other, 3],
                )
                if start - box[1] > _WIDEST_GAP:
                    break
                gap, source_gap = (
                    max(start - box[1], box[0] - end),
                    max(source_start - box[3], box[2] - source_end),
                )
                # What repeats words that are already taken, on either side, is no new evidence.
                gain = scores[other] * (
                    1 - max(-gap / (end - start), -source_gap / (source_end - source_start), 0.0)
                )
                cost = _COST_OF_A_JOIN + _COST_OF_A_WORD * (max(gap, 0) + max(source_gap, 0))
                is_near = gap <= _WIDEST_GAP and source_gap <= _WIDEST_SOURCE_GAP
                if is_near and gain > cost and not _are_swapped_copies(box, boxes[other]):
                    box[0], box[1] = min(box[0], start), max(box[1], end)
                    box[2], box[3] = min(box[2], source_start), max(box[3], source_end)
                    scores[chain] += gain
                    owners[other], has_grown = chain, True
                    first_in_reach[chain] = min(first_in_reach[chain], first_in_reach[other])
    return owners
