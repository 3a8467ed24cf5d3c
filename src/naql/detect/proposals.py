"""The static table chooses what LaBSE reads: runs of sentences that are nearer than their topic explains."""

from dataclasses import dataclass

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.document import Span
from naql.lexical.chains import Costs, find_chains
from naql.semantic.model import Model
from naql.semantic.neighbours import find_nearest
from naql.text.analysis import Text

_LEAST_MARGIN = 0.08
_LENGTH_RATIO_COST = 0.05
_FULL_SENTENCE = 15
_COSTS = Costs(skip=0.03, drift=0.02, reach=4, least_score=0.01)
# Within a language, shared names raise every cosine, and the word channel has had its turn.
_LEAST_GAIN_IN_ONE_LANGUAGE = 0.25


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two texts by their static sentence vectors, with how near each sentence comes by topic alone."""

    text: Text
    source: Text
    vectors: Floats
    source_vectors: Floats
    background: Floats
    source_background: Floats


@dataclass(frozen=True, eq=False)
class Proposal:
    comparison: Comparison
    sentences: Span
    source_sentences: Span
    seeds: Ints
    gains: Floats
    """What each sentence in `seeds` adds."""
    first: int
    """Where in the document the compared section begins. Sentences are counted from there."""
    least_gain: float
    """What the sentences that nothing explains yet must add, for it to be worth reading."""

    @property
    def score(self) -> float:
        return float(self.gains.sum())


def propose(
    model: Model, text: Text, source: Text, min_words: int, section: Span | None = None
) -> list[Proposal]:
    section = section or Span(0, len(text.sentence_spans))
    vectors, source_vectors = model.sentence_vectors(text)[slice(*section)], model.sentence_vectors(source)
    text = text.section(section)
    forward, backward = find_nearest(vectors, source_vectors)
    comparison = Comparison(text, source, vectors, source_vectors, forward.background, backward.background)
    here, rank = np.nonzero(
        forward.cosines[:, :2] > comparison.background[:, None] / 2 + _LEAST_MARGIN + 0.06
    )
    there = forward.sentences[here, rank]
    lengths, source_lengths = np.diff(text.sentence_bounds)[here], np.diff(source.sentence_bounds)[there]
    margins = (
        forward.cosines[here, rank] - (comparison.background[here] + comparison.source_background[there]) / 2
    )
    margins -= _LEAST_MARGIN + _LENGTH_RATIO_COST * np.abs(np.log(lengths / source_lengths))
    gains = margins * np.minimum(np.minimum(lengths, source_lengths) / _FULL_SENTENCE, 1).astype(np.float32)
    here, there, gains = here[gains > 0].astype(np.int32), there[gains > 0], gains[gains > 0]
    chains = find_chains(here, there, gains, _COSTS)
    proposals = []
    for chain, (start, end, source_start, source_end) in enumerate(chains.boxes.tolist()):
        is_one_language = text.sentence_languages[start] == source.sentence_languages[source_start]
        least = _LEAST_GAIN_IN_ONE_LANGUAGE if is_one_language else _COSTS.least_score
        is_too_short = 1.5 * (text.sentence_bounds[end] - text.sentence_bounds[start]) < min_words
        if chains.scores[chain] >= least and not (is_one_language and is_too_short):
            low, high = here.searchsorted(chains.boxes[chain, :2])
            own = low + np.flatnonzero(chains.of_match[low:high] == chain)
            spans = Span(start, end), Span(source_start, source_end)
            proposals.append(Proposal(comparison, *spans, here[own], gains[own], section.start, least))
    return proposals
