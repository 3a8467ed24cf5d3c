"""The two compiled scans of a shard, and the ranking that both fill.

A score depends only on the query and one source, and ties go by the source's key. So a ranking is the same
however the sources were sharded, and in whatever order the shards are scanned.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from naql.core.arrays import Bools, Floats, Ints
from naql.core.kernel import kernel

BLOCK_WORDS = 32
"""A chain is kept for each block of this many source words."""
SLOT_WORDS = 16
"""Sources are ranked for each slot of this many query words."""
WEIGHT_BITS = 6
WEIGHT_STEP = 0.25

SENTENCE, WINDOW = 0, 1

# In nats, like the weights.
_MATCH_COST = 4.0
_GAP_COST = 0.25
_JUMP_COST = 0.1
_IN_STEP_BONUS = 3.0
_LONGEST_GAP = 40
_WEAKEST_CHAIN = 20.0

_WEAKEST_COSINE = 0.25
# Sign bits for this many sentences stay in the first-level cache.
_TILE = 512

Bits = np.ndarray[Any, np.dtype[np.unsignedinteger[Any]]]


class Ranking(NamedTuple):
    """The best sources for each part of a query, best first along the last axis. Empty places score 0."""

    scores: Floats
    keys: Ints

    @classmethod
    def empty(cls, *shape: int) -> "Ranking":
        return cls(np.zeros(shape, np.float32), np.zeros(shape, np.int64))


@kernel
def _offer(scores: Floats, keys: Ints, score: float, key: int) -> None:
    place = len(scores) - 1
    for held in range(place):
        if keys[held] == key:
            place = held
    if score < scores[place] or (score == scores[place] and key >= keys[place]):
        return
    while place and (score > scores[place - 1] or (score == scores[place - 1] and key < keys[place - 1])):
        scores[place], keys[place] = scores[place - 1], keys[place - 1]
        place -= 1
    scores[place], keys[place] = score, key


@kernel
def scan_words(
    places: Ints, firsts: Ints, lasts: Ints, postings: Bits, owners: Ints, keys: Ints, ranking: Ranking
) -> None:
    """Chain the matches of the query's words at `places`, whose postings run from `firsts` to `lasts`.

    A chain may jump either way among neighbouring blocks, so shuffled words add up too. A match that keeps
    step with the last one on both sides, as in a copy, earns more. `owners` is -1 for a block to pass over.
    """
    chain = np.zeros(len(owners), np.float32)
    chain_place = np.full(len(owners), -_LONGEST_GAP - 1, np.int32)
    chain_position = np.zeros(len(owners), np.int32)
    scores = np.empty((lasts - firsts).max(), np.float32)
    for word, place in enumerate(places):
        found = postings[firsts[word] : lasts[word]]
        for match, posting in enumerate(found):
            position = np.int64(posting) >> WEIGHT_BITS
            best = 0.0
            for block in range(position // BLOCK_WORDS - 1, position // BLOCK_WORDS + 2):
                gap = place - chain_place[block]
                if gap <= _LONGEST_GAP and (jump := position - chain_position[block]):
                    step = _IN_STEP_BONUS if jump == gap else -_GAP_COST * gap - _JUMP_COST * abs(jump)
                    best = max(best, chain[block] + step)
            scores[match] = best + (np.int64(posting) % (1 << WEIGHT_BITS)) * WEIGHT_STEP - _MATCH_COST
        # Only now, so that a word's other matches in a block still saw the chain that came before it.
        for match, posting in enumerate(found):
            position, score = np.int64(posting) >> WEIGHT_BITS, scores[match]
            block = position // BLOCK_WORDS
            gap = place - chain_place[block]
            if gap > _LONGEST_GAP or score > chain[block] - _GAP_COST * gap:
                chain[block], chain_place[block], chain_position[block] = score, place, position
            if score >= _WEAKEST_CHAIN and owners[block] >= 0:
                slot = place // SLOT_WORDS
                _offer(ranking.scores[slot], ranking.keys[slot], score, keys[owners[block]])


@intrinsic
def _popcount(context: Any, bits: Any) -> Any:
    """LLVM picks the fastest count that the CPU has, in vectors where it can."""
    return bits(bits), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@kernel
def _dot(query: Ints, codes: Bits) -> float:
    """With the levels -7.5 to 7.5 that `codes` holds, two to a byte."""
    total, half = np.int32(0), len(codes)
    for index in range(half):
        low, high = np.int16(2 * (codes[index] & 15) - 15), np.int16(2 * (codes[index] >> 4) - 15)
        total = np.int32(total + np.int32(query[index]) * low + np.int32(query[half + index]) * high)
    return float(total) / 2


@kernel
def _mark_near(signs: Bits, first: int, last: int, query: Bits, limit: int, near: Bools) -> None:
    a, b, c, d = query[0], query[1], query[2], query[3]
    w, x, y, z = signs[0, first:last], signs[1, first:last], signs[2, first:last], signs[3, first:last]
    for row in range(last - first):
        differing = _popcount(w[row] ^ a) + _popcount(x[row] ^ b) + _popcount(y[row] ^ c)  # type: ignore[call-arg]
        near[row] = differing + _popcount(z[row] ^ d) <= np.uint64(limit)  # type: ignore[call-arg]


@kernel
def scan_vectors(query: Any, index: Any, owners: Ints, keys: Ints, limit: int, ranking: Ranking) -> None:
    """Rank by cosine the sentences whose signs differ from a query sentence's in at most `limit` bits.

    The ranking's axes are the query's sentence, whether the source's is in another language, and whether the
    two are compared alone or with their neighbours. `owners` is -1 for a sentence to pass over.
    """
    rows = len(owners)
    near = np.zeros(_TILE, np.bool_)
    eights = near.view(np.uint64)
    for first in range(0, rows, _TILE):
        near[:] = False
        for asked in range(len(query.signs)):
            _mark_near(index.signs, first, min(first + _TILE, rows), query.signs[asked], limit, near)
            for eight in range(len(eights)):
                if not eights[eight]:
                    continue
                for row in range(first + 8 * eight, first + 8 * eight + 8):
                    if not near[row - first] or (owner := owners[row]) < 0:
                        continue
                    alone = _dot(query.levels[asked, SENTENCE], index.codes[row])
                    alone *= index.scales[row, SENTENCE] * query.scales[asked, SENTENCE]
                    if alone < _WEAKEST_COSINE:
                        continue
                    window = 0.0
                    for beside in range(max(row - 1, 0), min(row + 2, rows)):
                        if owners[beside] == owner:
                            window += _dot(query.levels[asked, WINDOW], index.codes[beside])
                    window *= index.scales[row, WINDOW] * query.scales[asked, WINDOW]
                    foreign = int(index.languages[row] != query.languages[asked])
                    for view, cosine in ((SENTENCE, alone), (WINDOW, window)):
                        if np.float32(cosine) >= ranking.scores[asked, foreign, view, -1]:
                            at = (asked, foreign, view)
                            _offer(ranking.scores[at], ranking.keys[at], np.float32(cosine), keys[owner])
