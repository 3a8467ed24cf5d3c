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

# In nats, like the weights. Chosen so that planted passages outrank an article's topical neighbours.
_WEAKEST_CHAIN = 18.0
_MATCH_COST, _GAP_COST, _JUMP_COST = 3.5, 0.6, 0.04
_IN_STEP_BONUS, _STOP_WORD_WEIGHT = 1.0, 3.0
_RUN_WORTH = 0.57
_LONGEST_STEP, _LONGEST_GAP = 6, 40
_WEIGHT_MASK = (1 << WEIGHT_BITS) - 1
_END = np.dtype([("chain", "f4"), ("run", "f4"), ("place", "i4"), ("position", "i4")])

_WEAKEST_COSINE = 0.3
# Of 256. Unrelated sentences differ in 128, and translations in about 75. Within one language
# a shared topic brings sentences nearer.
_NEAR_BITS, _NEAR_FOREIGN_BITS = 88, 98
_CODE_BYTES = 128
# Sign bits for this many sentences stay in the first-level cache.
_TILE = 512

Bits = np.ndarray[Any, np.dtype[np.unsignedinteger[Any]]]


class Ranking(NamedTuple):
    """The best sources for each part of a query, best first along the last axis. Empty places score 0."""

    scores: Floats
    keys: Ints
    offsets: Ints
    """Where in the source's text the score was reached."""

    @classmethod
    def empty(cls, *shape: int) -> "Ranking":
        return cls(np.zeros(shape, np.float32), np.zeros(shape, np.int64), np.zeros(shape, np.int32))


@kernel
def _offer(ranking: Ranking, part: Any, score: np.float32, key: int, offset: int) -> None:
    scores, keys, offsets = ranking.scores[part], ranking.keys[part], ranking.offsets[part]
    place = len(scores) - 1
    for held in range(place):
        if keys[held] == key:
            place = held
    if score < scores[place] or (score == scores[place] and key >= keys[place]):
        return
    while place and (score > scores[place - 1] or (score == scores[place - 1] and key < keys[place - 1])):
        scores[place], keys[place], offsets[place] = scores[place - 1], keys[place - 1], offsets[place - 1]
        place -= 1
    scores[place], keys[place], offsets[place] = score, key, offset


@kernel
def scan_words(
    query: Any, firsts: Ints, lasts: Ints, index: Any, owners: Ints, keys: Ints, ranking: Ranking
) -> None:
    """Follow the matches of the query's words, whose postings run from `firsts` to `lasts`.

    A chain may jump either way among neighbouring blocks, so shuffled and spun words add up. A run keeps step
    on both sides, as a copy does, and pays nothing. `owners` is -1 for a block to pass over.
    """
    ends = np.zeros(len(owners), _END)
    ends["place"][:] = -_LONGEST_GAP - 1
    scores = np.empty(((lasts - firsts).max(), 2), np.float32)
    for word in range(len(firsts)):
        place, found = query.places[word], index.postings[firsts[word] : lasts[word]]
        for match in range(len(found)):
            position, weight = found[match] >> WEIGHT_BITS, (found[match] & _WEIGHT_MASK) * WEIGHT_STEP
            chain = run = 0.0
            for block in range(position // BLOCK_WORDS - 1, position // BLOCK_WORDS + 2):
                end = ends[block]
                gap, jump = place - end.place, position - end.position
                # No branch on whether a chain is within reach: the CPU would guess wrong half the time.
                is_within_reach = (gap <= _LONGEST_GAP) & (jump != 0)
                chain = max(chain, (end.chain - _GAP_COST * gap - _JUMP_COST * abs(jump)) * is_within_reach)
                if (gap <= _LONGEST_STEP) & (jump == gap):
                    chain = max(chain, end.chain + _IN_STEP_BONUS)
                    run = max(run, end.run + _STOP_WORD_WEIGHT * (gap - 1))
            scores[match, 0] = chain + min(weight, query.weights[word]) - _MATCH_COST
            scores[match, 1] = run + weight
        # Only now, so that a word's other matches in a block still saw what came before it.
        for match in range(len(found)):
            position, chain, run = found[match] >> WEIGHT_BITS, scores[match, 0], scores[match, 1]
            end, owner = ends[position // BLOCK_WORDS], owners[position // BLOCK_WORDS]
            gap, score = place - end.place, np.float32(max(chain, run * _RUN_WORTH))
            if (gap > _LONGEST_GAP) | (score > max(end.chain, end.run * _RUN_WORTH) - _GAP_COST * gap):
                end.chain, end.run, end.place, end.position = chain, run, place, position
            if score >= _WEAKEST_CHAIN and owner >= 0:
                offset = index.block_offsets[position // BLOCK_WORDS]
                _offer(ranking, place // SLOT_WORDS, score, keys[owner], offset)


def _count_bits(context: Any, bits: Any) -> Any:
    """LLVM picks the fastest count that the CPU has, in vectors where it can."""
    return bits(bits), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_popcount: Any = intrinsic(_count_bits)


@kernel
def _dot(levels: Ints, asked: int, view: int, codes: Bits, row: int) -> float:
    """`codes` holds levels of -7.5 to 7.5, two to a byte. A slice here would cost a reference count."""
    total = np.int32(0)
    for at in range(_CODE_BYTES):
        low, high = np.int16(2 * (codes[row, at] & 15) - 15), np.int16(2 * (codes[row, at] >> 4) - 15)
        total = np.int32(total + levels[asked, view, at] * low + levels[asked, view, _CODE_BYTES + at] * high)
    return float(total) / 2


@kernel
def _near_rows(index: Any, first: int, query: Any, asked: int, is_near: Bools, rows: Ints) -> int:
    """Fill `rows` with those of a tile whose signs are near the query's.

    Unsigned indexes spare numba its test for negative ones, which would keep the loop from being vectorised.
    """
    signs, languages, language = index.signs, index.languages, query.languages[asked]
    a, b, c, d = query.signs[asked, 0], query.signs[asked, 1], query.signs[asked, 2], query.signs[asked, 3]
    count = min(_TILE, len(languages) - first)
    for place in range(count):
        row = np.uint64(first + place)
        differing = _popcount(signs[0, row] ^ a) + _popcount(signs[1, row] ^ b)
        differing += _popcount(signs[2, row] ^ c) + _popcount(signs[3, row] ^ d)
        is_near[place] = np.int64(differing) <= (
            _NEAR_BITS if languages[row] == language else _NEAR_FOREIGN_BITS
        )
    is_near[count:] = False
    eights, found = is_near.view(np.uint64), 0
    for eight in range(_TILE // 8):
        marks = eights[eight]
        while marks:
            below = (marks - np.uint64(1)) & ~marks
            rows[found] = first + 8 * eight + np.int64(_popcount(below)) // 8
            marks &= marks - np.uint64(1)
            found += 1
    return found


@kernel
def scan_vectors(query: Any, index: Any, owners: Ints, keys: Ints, ranking: Ranking) -> None:
    """Rank by cosine the sentences whose signs are near a query sentence's.

    The ranking's axes are the query's sentence, whether the source's is in another language, and whether the
    two are compared alone or with their neighbours. `owners` is -1 for a sentence to pass over.
    """
    levels, codes, scores = query.levels, index.codes, ranking.scores
    is_near, near = np.zeros(_TILE, np.bool_), np.zeros(_TILE, np.int64)
    for first in range(0, len(owners), _TILE):
        for asked in range(len(levels)):
            for found in range(_near_rows(index, first, query, asked, is_near, near)):
                row = near[found]
                cosine = _dot(levels, asked, SENTENCE, codes, row)
                if (
                    owners[row] < 0
                    or cosine * index.scales[row, 0] * query.scales[asked, 0] < _WEAKEST_COSINE
                ):
                    continue
                foreign = 1 if index.languages[row] != query.languages[asked] else 0
                for view in range(2):
                    if view == WINDOW:
                        cosine = 0.0
                        for beside in range(max(row - 1, 0), min(row + 2, len(owners))):
                            if owners[beside] == owners[row]:
                                cosine += _dot(levels, asked, WINDOW, codes, beside)
                    score = np.float32(cosine * index.scales[row, view] * query.scales[asked, view])
                    if score >= scores[asked, foreign, view, -1]:
                        _offer(ranking, (asked, foreign, view), score, keys[owners[row]], index.offsets[row])
