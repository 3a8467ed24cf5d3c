"""naql's own method: two channels find candidates, one model judges them, and the best stay."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from naql.core.document import Span
from naql.core.passage import Passage
from naql.core.settings import Settings
from naql.detect.acceptance import Accepted, Judge
from naql.detect.candidate import Candidate
from naql.detect.joining import join_neighbours
from naql.detect.network import Networks, shipped_networks
from naql.detect.overlaps import resolve
from naql.detect.passages import explain
from naql.detect.proposals import Proposal, propose
from naql.detect.ranking import best_first, without_scraps
from naql.detect.reading import read_best_first
from naql.lexical.regions import find_regions
from naql.semantic.model import Model, load_model
from naql.text.analysis import Text


def find_passages(
    text: Text,
    sources: Iterable[Text],
    settings: Settings,
    haystack: int = 0,
    networks: Networks | None = None,
    sections: Mapping[str, Sequence[Span]] | None = None,
) -> list[Passage]:
    """The document's passages from these sources: in order, and never overlapping.

    `haystack` counts the characters of all the sources that these were chosen from. A source that is named in
    `sections` is compared with only those ranges of the document's sentences.
    """
    model, networks = None if settings.lexical else load_model(), networks or shipped_networks()
    judge = Judge(text, networks.passage, settings.min_words, haystack)
    accepted: list[Accepted] = []
    proposals: list[Proposal] = []
    for source in filter(len, sources) if len(text) else ():
        if np.array_equal(text.forms, source.forms):
            # Identical texts match in full, however short or repetitive they are.
            accepted.append(Accepted(Candidate.of_copy(source, Span(0, len(text)), 0), "strong"))
            continue
        for sentences in (sections or {}).get(source.document.name, [Span(0, len(text.sentence_spans))]):
            candidates = [
                Candidate.by_words(source, region).moved(text, sentences.start)
                for region in find_regions(text.section(sentences), source, settings.min_words)
            ]
            accepted += without_scraps(judge.accept(candidates))
            if model:
                proposals += propose(model, text, source, settings.min_words, sentences)
    if model and proposals:
        accepted += read_best_first(model, networks.sentence_pair, judge, proposals, accepted)
    passages = resolve(
        text, (_passage(text, found, model) for found in best_first(text, accepted)), settings.min_words
    )
    return join_neighbours(text, passages, {one.source.document.name: one.source for one, _ in accepted})


def _passage(text: Text, found: Accepted, model: Model | None) -> Passage:
    one = found.candidate
    partners = np.full(one.words.length, -1, np.int32) if one.partners is None else one.partners
    ranges = one.words, one.source_words
    return explain(
        text, one.source, ranges, partners, found.strength, sentence_pairs=one.sentence_pairs, model=model
    )
