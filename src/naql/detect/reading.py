"""Which proposals LaBSE reads. Reading that finds nothing draws on a budget, so cost follows the reuse."""

import numpy as np

from naql.core.document import Span
from naql.detect.acceptance import Accepted, Judge
from naql.detect.meaning import read_proposal
from naql.detect.network import Network
from naql.detect.proposals import Proposal
from naql.semantic.model import Model
from naql.text.analysis import Text

_FRUITLESS_READS = 20
_FRUITLESS_READS_BY_ROOT_OF_SENTENCES = 5
_NEARLY_AS_GOOD = 0.85
_MOST_RIVALS_READ = 3


def read_best_first(
    model: Model, pair_judge: Network, judge: Judge, proposals: list[Proposal], by_words: list[Accepted]
) -> list[Accepted]:
    """What the meaning channel adds to what the word channel found."""
    text, count = judge.text, len(judge.text.sentence_spans)
    has_words, is_copied = np.zeros(count, bool), np.zeros(count, bool)
    for candidate, _ in by_words:
        sentences = _sentences(text, candidate.words)
        has_words[sentences] = True
        is_copied[sentences] |= candidate.is_close_copy
    best_score, rivals = np.zeros(count), np.zeros(count, int)
    budget = _FRUITLESS_READS + _FRUITLESS_READS_BY_ROOT_OF_SENTENCES * count**0.5
    accepted: list[Accepted] = []
    for proposal in sorted(proposals, key=lambda one: (-one.score, one.comparison.source.document.name)):
        # A second source that is as near as the first is worth listing.
        seeds = proposal.first + proposal.seeds
        has_better = (proposal.score < _NEARLY_AS_GOOD * best_score[seeds]) | (
            rivals[seeds] >= _MOST_RIVALS_READ
        )
        if proposal.gains[~has_better & ~has_words[seeds]].sum() < proposal.least_gain:
            continue
        candidates, sentences_read = read_proposal(model, pair_judge, proposal, is_copied[proposal.first :])
        found_here = judge.accept([candidate.moved(text, proposal.first) for candidate in candidates])
        for found in found_here:
            sentences = _sentences(text, found.candidate.words)
            if not has_words[sentences].all():
                best_score[sentences] = np.maximum(best_score[sentences], proposal.score)
                rivals[sentences] += 1
                accepted.append(found)
        budget -= 0 if found_here else sentences_read
        if budget <= 0:
            break
    return accepted


def _sentences(text: Text, words: Span) -> slice:
    """Those that lie mostly within a range of words."""
    bounds = text.sentence_bounds
    first, last = text.sentence_at(words.start), text.sentence_at(words.end - 1)
    starts_late = 2 * words.start > bounds[first] + bounds[first + 1]
    ends_early = 2 * words.end < bounds[last] + bounds[last + 1]
    return slice(first + int(starts_late), last + 1 - int(ends_early))
