"""The sentence-by-sentence detector of Ahnaf, Saha and Hossain, algorithms 1 and 2."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.methods.bridge import View
from naql.methods.cases import Case
from naql.methods.kept import Keep, kept_arrays
from naql.methods.options import TfidfOptions
from naql.methods.postings import (
    Bags,
    Postings,
    Products,
    count_terms,
    invert,
    posting_ranges,
    products_above,
    stack,
)
from naql.methods.sentence_matches import ROUNDING, in_characters, runs_of_matches, sentence_of_words
from naql.text.analysis import Text
from naql.text.folding import TEXT_STAMP


class Corpus(NamedTuple):
    """The paper's pre-vectorised corpus: one row for each sentence of each source."""

    first_rows: Ints
    distinct_words: Floats
    postings: Postings
    """Each row's TF-IDF scores, scaled to unit length; for Jaccard, ones."""


def smoothed_idf(sentences: int, holding: Ints) -> Floats:
    return np.log((1 + sentences) / (1 + holding)) + 1


class Tfidf:
    def __init__(self, options: TfidfOptions) -> None:
        self._options = options

    def against(
        self, sources: Mapping[str, Text], keep: Keep | None
    ) -> Callable[[Text, set[str]], list[Case]]:
        names = sorted(sources)
        stamp = hashlib.sha256(ascii([TEXT_STAMP, names]).encode()).hexdigest() if keep else ""
        first_rows, distinct_words, *postings = kept_arrays(
            keep, f"tfidf-{self._options.measure}", stamp, partial(self._vectorise, sources, names)
        )
        return partial(self._find, sources, names, Corpus(first_rows, distinct_words, Postings(*postings)))

    def _vectorise(self, sources: Mapping[str, Text], names: list[str]) -> list[Ints | Floats]:
        bags, first_rows = stack(sources[name].derived(_word_counts) for name in names)
        _, term_of, holding = np.unique(bags.terms, return_inverse=True, return_counts=True)
        scored = self._scored(bags, smoothed_idf(bags.size, holding)[term_of])
        return [first_rows, bags.binary().lengths(), *invert(scored)]

    def _scored(self, bags: Bags, idf: Floats) -> Bags:
        return (
            bags.weighted(bags.weights * idf).unit() if self._options.measure == "cosine" else bags.binary()
        )

    def _find(
        self, sources: Mapping[str, Text], names: list[str], corpus: Corpus, text: Text, among: set[str]
    ) -> list[Case]:
        runs = runs_of_matches(self._similar_sentences(text, corpus), names, corpus.first_rows, gap=0)
        return in_characters(runs, View(text), lambda name: View(sources[name]), among)

    def _similar_sentences(self, text: Text, corpus: Corpus) -> Iterator[Products]:
        counts, theirs = text.derived(_word_counts), corpus.distinct_words
        starts, ends = posting_ranges(corpus.postings, counts.terms)
        queries = self._scored(counts, smoothed_idf(len(theirs), ends - starts))
        threshold = self._options.threshold + ROUNDING
        if self._options.measure == "cosine":
            floors = np.full(queries.size, threshold), np.zeros(len(theirs))
            yield from products_above(queries, corpus.postings, *floors)
            return
        # shared / (ours + theirs - shared) > t, solved for `shared`.
        ours, share = queries.lengths(), threshold / (1 + threshold)
        for sentences, rows, shared in products_above(queries, corpus.postings, share * ours, share * theirs):
            yield Products(sentences, rows, shared / (ours[sentences] + theirs[rows] - shared))


def _word_counts(text: Text) -> Bags:
    kept = ~text.is_stop
    return count_terms(len(text.sentence_spans), sentence_of_words(text)[kept], text.forms[kept])
