"""Haneef et al.'s translation plus monolingual analysis (section 5.1), applied to each pair of sentences."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Bools, Floats, Ints
from naql.methods.bridge import Bridge, Shelves
from naql.methods.cases import Case
from naql.methods.options import TranslateOptions
from naql.methods.overlap import ngrams, normalised_lcs
from naql.methods.postings import Bags, Postings, Products, count_terms, invert, products_above, stack
from naql.methods.sentence_matches import ROUNDING, in_characters, runs_of_matches, sentence_of_words
from naql.text.analysis import Text


class Sentences(NamedTuple):
    """One row for each sentence of each source."""

    first_rows: Ints
    sizes: Floats
    postings: Postings
    words: list[Ints]


class TranslateAndCompare:
    def __init__(self, options: TranslateOptions) -> None:
        self._options = options
        self._bridge = Bridge(options.translator)
        self._is_lcs = options.measure == "lcs"

    def against(self, sources: Mapping[str, Text], _keep: object) -> Callable[[Text, set[str]], list[Case]]:
        return partial(self._find, Shelves(sources, self._bridge, self._index))

    def _index(self, sources: Iterable[Text]) -> Sentences:
        parts, words = [], []
        for source in sources:
            sentences = _sentence_words(source)
            parts.append(_without_repeats(source.derived(self._sets), sentences))
            words += sentences
        sets, first_rows = stack(parts)
        return Sentences(first_rows, sets.lengths(), invert(sets), words)

    def _find(self, shelves: Shelves[Sentences], text: Text, among: set[str]) -> list[Case]:
        cases = []
        for view, (names, source_view, index) in shelves.facing(text):
            scores = (self._by_lcs if self._is_lcs else self._by_containment)(view.text, index)
            runs = runs_of_matches(scores, names, index.first_rows, self._options.merge_sentences)
            cases += in_characters(runs, view, source_view, among)
        return cases

    def _by_containment(self, text: Text, index: Sentences) -> Iterator[Products]:
        sets = text.derived(self._sets)
        floors = np.zeros(sets.size), (self._options.threshold + ROUNDING) * index.sizes
        for sentences, rows, shared in products_above(sets, index.postings, *floors):
            yield Products(sentences, rows, shared / index.sizes[rows])

    def _by_lcs(self, text: Text, index: Sentences) -> Iterator[Products]:
        """A common subsequence is made of shared words, so only pairs that share enough are aligned."""
        sets, words = text.derived(self._sets), _sentence_words(text)
        threshold, sizes = self._options.threshold + ROUNDING, sets.lengths()
        floors = np.full(sets.size, threshold * self._options.sentence_words), np.zeros(len(index.sizes))
        for sentences, rows, shared in products_above(sets, index.postings, *floors):
            could_pass = shared > threshold * np.minimum(sizes[sentences], index.sizes[rows])
            pairs = zip(sentences[could_pass].tolist(), rows[could_pass].tolist(), strict=True)
            scores = np.array([normalised_lcs(words[ours], index.words[theirs]) for ours, theirs in pairs])
            passed = np.flatnonzero(could_pass)[scores > threshold]
            yield Products(sentences[passed], rows[passed], scores[scores > threshold])

    def _sets(self, text: Text) -> Bags:
        """The distinct n-grams of each sentence; for LCS, its words with repeats told apart."""
        n = 1 if self._is_lcs else self._options.n
        grams, sentence_of = ngrams(text.forms, n), sentence_of_words(text)
        rows = sentence_of[: len(grams)]
        is_long = np.diff(text.sentence_bounds) >= self._options.sentence_words
        kept: Bools = (rows == sentence_of[n - 1 :]) & is_long[rows]
        counts = count_terms(len(is_long), rows[kept], grams[kept])
        return _each_occurrence(counts) if self._is_lcs else counts.binary()


def _without_repeats(sets: Bags, sentences: list[Ints]) -> Bags:
    """A sentence that a source says again could only tie with its first saying."""
    firsts: dict[bytes, int] = {}
    is_first = [firsts.setdefault(words.tobytes(), row) == row for row, words in enumerate(sentences)]
    kept = np.array(is_first, bool)[sets.rows]
    return Bags(sets.size, sets.rows[kept], sets.terms[kept], sets.weights[kept])


def _each_occurrence(counts: Bags) -> Bags:
    times = counts.weights.astype(np.int64)
    occurrence = np.arange(times.sum()) - np.repeat(np.cumsum(times) - times, times)
    terms = np.repeat(counts.terms, times) + occurrence
    return Bags(counts.size, np.repeat(counts.rows, times), terms, np.ones(len(terms), np.float32))


def _sentence_words(text: Text) -> list[Ints]:
    return np.split(text.forms, text.sentence_bounds[1:])[:-1]
