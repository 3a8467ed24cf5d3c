"""Where each telling word stands in a shard's documents, and how much a match of it says."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Bools, Floats, Ints
from naql.store.scan import BLOCK_WORDS, WEIGHT_BITS, WEIGHT_STEP, Bits, Ranking, scan_words
from naql.text.analysis import Text

# Stop words count in runs, as do the characters of a script without spaces. One run in three is kept.
_RUN_WORDS, _RUN_SAMPLING, _RUN_SURPRISAL = 4, 3, 10.0
_MIX = np.uint64(0x9E3779B97F4A7C15)
# A word that recurs in a short text is not yet common there.
_SHORTEST_SAMPLE = 2000
# Bounds the work on a text that repeats itself: a word is kept this often, or once in so many words.
_REPEATS, _WORDS_A_REPEAT = 64, 400


class WordQuery(NamedTuple):
    places: Ints
    terms: Bits
    weights: Floats


class Postings(NamedTuple):
    """One document's part: each entry packs a term, its position and its weight, in that order."""

    entries: Bits
    block_offsets: Ints


class WordIndex(NamedTuple):
    terms: Bits
    bounds: Ints
    postings: Bits
    block_offsets: Ints
    document_blocks: Ints
    """Each document's number of blocks. The first and last are empty, so that no chain joins documents."""

    @classmethod
    def of(cls, documents: Sequence[Postings]) -> "WordIndex":
        blocks = np.array([len(document.block_offsets) for document in documents], np.int64)
        shifts = _shifts(blocks)
        entries = np.concatenate(
            [part.entries + shift for part, shift in zip(documents, shifts, strict=True)]
        )
        entries.sort()
        terms = (entries >> 32).astype(np.uint32)
        firsts = _run_starts(terms)
        bounds = np.append(firsts, len(terms)).astype(np.int32)
        offsets = np.concatenate([document.block_offsets for document in documents])
        return cls(terms[firsts], bounds, entries.astype(np.uint32), offsets, blocks)

    def split(self) -> list[Postings]:
        entries = np.repeat(self.terms.astype(np.uint64) << 32, np.diff(self.bounds)) | self.postings
        order = self.postings.argsort()
        shifts = _shifts(self.document_blocks)
        parts = np.split(entries[order], self.postings[order].searchsorted(shifts[1:]))
        offsets = np.split(self.block_offsets, self.document_blocks.cumsum()[:-1])
        return [Postings(part - shift, at) for part, shift, at in zip(parts, shifts, offsets, strict=True)]

    def rank(self, query: WordQuery, numbers: Ints, keys: Ints, ranking: Ranking) -> None:
        """`numbers` gives each document's place in `keys`, or -1 to leave it out."""
        if not len(self.terms):
            return
        at = self.terms.searchsorted(query.terms).clip(max=len(self.terms) - 1)
        held = self.terms[at] == query.terms
        if held.any():
            firsts, lasts = self.bounds[at[held]], self.bounds[at[held] + 1]
            owners = np.repeat(numbers, self.document_blocks)
            scan_words(
                WordQuery(*(array[held] for array in query)), firsts, lasts, self, owners, keys, ranking
            )


def word_query(text: Text, wanted: Bools) -> WordQuery:
    """A word that the query has just used weighs less, or a topic's few words would make long chains."""
    places, terms, weights, earlier = _by_term(text)
    since = np.where(earlier > 0, np.diff(places, prepend=0), np.inf)
    weights = np.minimum(weights, np.log(since) + 1)
    order = places.argsort()
    order = order[wanted[places[order]]]
    return WordQuery(places[order], terms[order], weights[order])


def postings_of(text: Text) -> Postings:
    places, terms, weights, earlier = _by_term(text)
    steps = np.rint(weights / WEIGHT_STEP).clip(0, (1 << WEIGHT_BITS) - 1).astype(np.uint64)
    entries = terms.astype(np.uint64) << 32 | (places + BLOCK_WORDS).astype(np.uint64) << WEIGHT_BITS | steps
    kept = earlier < max(_REPEATS, len(text) // _WORDS_A_REPEAT)
    return Postings(entries[kept], np.pad(text.starts[::BLOCK_WORDS].astype(np.int32), 1))


def _by_term(text: Text) -> tuple[Ints, Bits, Floats, Ints]:
    """Each occurrence's place, term and weight, and how often its term came earlier.

    The weight is a surprisal, taken half from the language and half from the text's other words.
    """
    places, terms, surprisal = _terms(text)
    order = np.sort(terms.astype(np.uint64) << 32 | np.arange(len(terms), dtype=np.uint64)).astype(np.uint32)
    firsts = _run_starts(terms[order])
    counts = np.diff(firsts, append=len(order))
    here = (np.repeat(counts, counts) - 1) / max(len(text), _SHORTEST_SAMPLE)
    weights = -np.log((np.exp(-surprisal[order].astype(np.float64)) + here) / 2)
    return places[order], terms[order], weights, np.arange(len(order)) - np.repeat(firsts, counts)


def _terms(text: Text) -> tuple[Ints, Bits, Floats]:
    """The place, hash and surprisal of each telling word, and of some runs of stop words."""
    stems, is_stop = text.stems.view(np.uint64), text.is_stop
    starts = max(len(text) - _RUN_WORDS + 1, 0)
    runs, is_run = np.zeros(len(text), np.uint64), np.arange(len(text)) < starts
    for offset in range(_RUN_WORDS):
        runs[:starts] = (runs[:starts] ^ stems[offset : offset + starts]) * _MIX
        is_run[:starts] &= is_stop[offset : offset + starts]
    is_run &= (runs >> 32) % _RUN_SAMPLING == 0
    places = np.flatnonzero(is_run | ~is_stop)
    terms = np.where(is_run, runs >> 32, stems)[places].astype(np.uint32)
    return places, terms, np.where(is_run, _RUN_SURPRISAL, text.surprisal)[places]


def _run_starts(ordered: Bits) -> Ints:
    return np.flatnonzero(np.diff(ordered, prepend=~ordered[:1]))


def _shifts(blocks: Ints) -> Bits:
    return ((blocks.cumsum() - blocks) * BLOCK_WORDS << WEIGHT_BITS).astype(np.uint64)
