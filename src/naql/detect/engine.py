"""naql's own method: two channels find candidates, one model judges them, and the best of each stretch stays."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from naql.core.document import Span
from naql.core.passage import Passage
from naql.core.settings import Settings
from naql.detect.acceptance import Accepted, Judge
from naql.detect.candidate import Candidate
from naql.detect.copies import is_exact
from naql.detect.joining import join_neighbours
from naql.detect.network import Networks, shipped_networks
from naql.detect.overlaps import resolve
from naql.detect.passages import explain
from naql.detect.proposals import Proposal, propose
from naql.detect.reading import read_best_first
from naql.lexical.regions import find_regions
from naql.semantic.model import Model, load_model
from naql.text.analysis import Text

_SHARE_THAT_EXPLAINS = 0.6
_LONGEST_COPY_IN_A_SUMMARY = 45


def find_passages(
    text: Text,
    sources: Iterable[Text],
    settings: Settings,
    haystack: int = 0,
    networks: Networks | None = None,
) -> list[Passage]:
    """The document's passages from these sources: in order, and never overlapping.

    `haystack` counts the characters of all the sources that these were chosen from.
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
        regions = find_regions(text, source, settings.min_words)
        accepted += _without_scraps(judge.accept([Candidate.by_words(source, region) for region in regions]))
        if model:
            proposals += propose(model, text, source, settings.min_words)
    if model and proposals:
        accepted += read_best_first(model, networks.sentence_pair, judge, proposals, accepted)
    accepted.sort(key=partial(_rank, text))
    passages = resolve(text, (_passage(text, found, model) for found in accepted), settings.min_words)
    return join_neighbours(text, passages, {one.source.document.name: one.source for one, _ in accepted})


def _without_scraps(accepted: list[Accepted]) -> list[Accepted]:
    """Among one source's candidates, a summary replaces the scraps inside it."""
    kept = [found for found in accepted if not found.candidate.feature("is summary")]
    for summary in (found for found in accepted if found.candidate.feature("is summary")):
        words = summary.candidate.words
        inside = [one for one in kept if 2 * words.overlap(one.candidate.words) > one.candidate.words.length]
        if not _explain_it_better(inside, summary):
            kept = [*(one for one in kept if one not in inside), summary]
    return kept


def _explain_it_better(inside: list[Accepted], summary: Accepted) -> bool:
    """A real copy is never passed off as a summary, and one good rewrite beats a doubtful summary."""
    most = _SHARE_THAT_EXPLAINS * summary.candidate.words.length
    copied = [span.length for span in {one.candidate.words for one in inside if one.candidate.is_close_copy}]
    is_rewrite = summary.strength != "strong" and any(
        one.candidate.words.length > 1.4 * most for one in inside
    )
    return is_rewrite or sum(copied) >= most or max(copied, default=0) >= _LONGEST_COPY_IN_A_SUMMARY


def _rank(text: Text, found: Accepted) -> tuple[float, str, Span]:
    """More words and a closer wording make the better claim. Ties go by name, never by order of arrival."""
    one = found.candidate
    if one.partners is None:
        closeness = 0.3 + 0.3 * one.feature("mean cosine") + 0.3 * one.feature("mean share of same words")
    else:
        closeness = 0.5 + 0.4 * one.feature("share linked") + 0.1 * is_exact(text, one)
    return -round(one.words.length * closeness, 2), one.source.document.name, one.source_words


def _passage(text: Text, found: Accepted, model: Model | None) -> Passage:
    one = found.candidate
    partners = np.full(one.words.length, -1, np.int32) if one.partners is None else one.partners
    ranges = one.words, one.source_words
    return explain(
        text, one.source, ranges, partners, found.strength, sentence_pairs=one.sentence_pairs, model=model
    )
