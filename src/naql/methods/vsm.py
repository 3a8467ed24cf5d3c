"""The vector space detector of Gupta, Singhal, Majumder and Rosso (2011), section 2.1."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Ints
from naql.core.document import Span
from naql.methods.bridge import Bridge, Shelves, View
from naql.methods.cases import Case, merge_close
from naql.methods.expansion import Expansion, Synonyms
from naql.methods.options import VsmOptions
from naql.methods.overlap import ngrams
from naql.methods.postings import Bags, Postings, count_terms, invert, products_above, stack
from naql.methods.windows import follow_seeds
from naql.text.analysis import Text


class Candidate(NamedTuple):
    cosine: float
    name: str
    document: View
    source_view: Callable[[str], View]


class Vsm:
    def __init__(self, options: VsmOptions) -> None:
        self._options = options
        self._bridge = Bridge(options.translator)
        self._expansion = Expansion(options.thesaurus)

    def against(self, sources: Mapping[str, Text], _keep: object) -> Callable[[Text, set[str]], list[Case]]:
        return partial(self._find, Shelves(sources, self._bridge, _index))

    def _find(self, shelves: Shelves[Postings], text: Text, among: set[str]) -> list[Case]:
        cases = [
            case
            for candidate in self._retrieve(shelves, text, among)
            for case in merge_close(self._analyse_in_detail(candidate), self._options.merge_characters)
        ]
        return cases if any(case.span.length > self._options.clean_characters for case in cases) else []

    def _retrieve(self, shelves: Shelves[Postings], text: Text, among: set[str]) -> list[Candidate]:
        options = self._options
        ranked = []
        for view, shelf in shelves.facing(text):
            cosines = np.zeros(len(shelf.names))
            query = _bag(view.text, self._expansion.of(view.text))
            for found in products_above(query, shelf.indexed, np.zeros(1), np.zeros(len(cosines))):
                cosines[found.rows] = found.values
            scored = zip(cosines.tolist(), shelf.names, strict=True)
            ranked += [Candidate(cosine, name, view, shelf.view) for cosine, name in scored if name in among]
        ranked.sort(key=lambda candidate: (-candidate.cosine, candidate.name))
        similar = sum(candidate.cosine > options.source_cosine for candidate in ranked)
        return ranked[: min(options.most_sources, max(options.fewest_sources, similar))]

    def _analyse_in_detail(self, candidate: Candidate) -> Iterator[Case]:
        options = self._options
        document, source = candidate.document, candidate.source_view(candidate.name)
        seeds = _seeds(document.text.derived(self._seed_grams), source.text.derived(self._seed_grams))
        if not len(seeds[0]):
            return
        chunks = follow_seeds(
            seeds,
            (document.text.stems, document.text.is_stop),
            (source.text.stems, source.text.is_stop),
            tuple(self._expansion.of(document.text)),
            options.window_words,
            options.threshold,
            options.failing_windows,
        )
        for start, end, source_start, source_end in chunks:
            span = document.original_span(Span(start, end))
            yield Case(candidate.name, span, source.original_span(Span(source_start, source_end)))

    def _seed_grams(self, text: Text) -> tuple[Ints, Ints]:
        """The text's n-grams in order of hash, and where each starts."""
        grams = ngrams(text.forms, self._options.seed_words)
        order = np.argsort(grams, kind="stable")
        return grams[order], order


def _bag(text: Text, synonyms: Synonyms | None = None) -> Bags:
    stems = text.stems[~text.is_stop]
    if synonyms:
        stems = np.concatenate([stems, np.unique(synonyms.stems)])
    return count_terms(1, np.zeros(len(stems), np.int32), stems).unit()


def _index(sources: Iterable[Text]) -> Postings:
    return invert(stack(source.derived(_bag) for source in sources)[0])


def _seeds(document: tuple[Ints, Ints], source: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    """Each n-gram of the document that the source has, in order, and where the source first has it."""
    (grams, starts), (source_grams, source_starts) = document, source
    places = source_grams.searchsorted(grams)
    found = np.flatnonzero(places < len(source_grams))
    found = found[source_grams[places[found]] == grams[found]]
    found = found[np.argsort(starts[found])]
    return starts[found], source_starts[places[found]]
