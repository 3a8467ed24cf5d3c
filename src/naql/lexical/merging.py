"""Joining chains that a moved sentence or a rewritten stretch has parted."""

import numpy as np

from naql.core.arrays import Ints
from naql.core.kernel import kernel
from naql.lexical.chains import Chains

_WIDEST_GAP = 30
_WIDEST_SOURCE_GAP = 40
_COST_OF_A_WORD = 0.85
_COST_OF_A_JOIN = 5.0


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
                if gap <= _WIDEST_GAP and source_gap <= _WIDEST_SOURCE_GAP and gain > cost:
                    box[0], box[1] = min(box[0], start), max(box[1], end)
                    box[2], box[3] = min(box[2], source_start), max(box[3], source_end)
                    scores[chain] += gain
                    owners[other], has_grown = chain, True
                    first_in_reach[chain] = min(first_in_reach[chain], first_in_reach[other])
    return owners
