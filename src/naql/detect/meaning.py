"""The meaning channel: LaBSE reads a proposal, and goes on reading for as long as the sentences match."""

from typing import NamedTuple

import numpy as np

from naql.core.arrays import Bools, Floats, Ints
from naql.core.document import Span
from naql.detect.candidate import Candidate
from naql.detect.network import Network
from naql.detect.proposals import Comparison, Proposal
from naql.detect.sentence_evidence import PAIR_FEATURES, SOURCE_STEPS, pair_features, read
from naql.semantic.model import Model

_PROMISING = -2.0
_CARRYING_ON, _ALIGNED, _SPLIT_OR_JOINED, _REPEATED = -1.6, 0.0, 0.1, 2.5
_SUREST = 8.0
_WIDEST_GAP, _WIDEST_SOURCE_GAP = 80, 130
_SHORTEST_INSERTION, _LONGEST_UNMATCHED = 14, 30
_RESEMBLING = -3.5
_CONFIDENT_SCORE = 0.15
_AVERAGED = [
    PAIR_FEATURES.index(name)
    for name in ("cosine", "static margin", "lesser coverage", "share of same words")
]


class Block(NamedTuple):
    """Sentences that LaBSE has read, with the features of their likely pairs."""

    sentences: Span
    source_sentences: Span
    pairs: Ints
    features: Floats

    @property
    def size(self) -> int:
        return self.sentences.length + self.source_sentences.length


def read_block(model: Model, comparison: Comparison, sentences: Span, source_sentences: Span) -> Block:
    sides = ((comparison.text, sentences), (comparison.source, source_sentences))
    readings = read(model, [(text, text.words_of(one)) for text, span in sides for one in range(*span)])
    rows, columns = readings[: sentences.length], readings[sentences.length :]
    first = sentences.start, source_sentences.start
    return Block(sentences, source_sentences, *pair_features(comparison, rows, columns, first))


def read_proposal(
    model: Model, judge: Network, proposal: Proposal, is_copied: Bools
) -> tuple[list[Candidate], int]:
    """The candidates in and around a proposal, and how many sentences were read.

    A sentence that `is_copied` word for word lends no weight to its neighbours.
    """
    comparison = proposal.comparison
    spans = proposal.sentences, proposal.source_sentences
    counts = len(comparison.vectors), len(comparison.source_vectors)
    before = after = int(proposal.score > _CONFIDENT_SCORE + proposal.least_gain)
    step = 1
    while True:
        spans = widen(comparison, spans, before, after)
        block = read_block(model, comparison, *spans)
        log_odds = np.where(is_copied[block.pairs[:, 0]], -np.inf, judge.log_odds(block.features))
        promising = block.pairs[log_odds > _PROMISING]
        sides = list(zip(promising.T, spans, counts, strict=True)) if len(promising) else []
        before = step * any(0 < span.start == found.min() for found, span, _ in sides)
        after = step * any(count > span.end == found.max() + 1 for found, span, count in sides)
        if not before and not after:
            return find_candidates(comparison, block, log_odds), block.size
        step += 1 + step // 2


def widen(comparison: Comparison, spans: tuple[Span, Span], before: int, after: int) -> tuple[Span, Span]:
    """The source gains a sentence more, since one may have been dropped."""
    (start, end), (source_start, source_end) = spans
    return (
        Span(max(start - before, 0), min(end + after, len(comparison.vectors))),
        Span(
            max(source_start - before - bool(before), 0),
            min(source_end + after + bool(after), len(comparison.source_vectors)),
        ),
    )


def find_candidates(comparison: Comparison, block: Block, log_odds: Floats) -> list[Candidate]:
    strangers = np.diff(comparison.text.sentence_bounds)
    strangers[block.pairs[log_odds > _RESEMBLING, 0]] = 0
    groups: list[list[int]] = []
    for cell in _aligned(block.pairs, log_odds):
        near = [
            group
            for group in groups
            if any(
                _adjoin(comparison, block.pairs[other], block.pairs[cell], strangers) for other in group[-8:]
            )
        ]
        groups = [group for group in groups if group not in near]
        groups.append([*sorted(other for group in near for other in group), cell])
    return [
        _candidate(comparison, block.pairs[group], block.features[group], log_odds[group]) for group in groups
    ]


def _aligned(pairs: Ints, log_odds: Floats) -> list[int]:
    """Best first, each sentence takes a partner.

    Less is asked of a pair that carries on from another, and more of a sentence that has a partner already.
    """
    taken: dict[tuple[int, int], int] = {}
    rows, columns = set(), set()
    for cell in np.argsort(-log_odds, kind="stable").tolist():
        row, column = pairs[cell].tolist()
        if row not in rows and column not in columns:
            carries_on = any(
                (row + way, column + way * step) in taken for step in SOURCE_STEPS for way in (-1, 1)
            )
            least = _CARRYING_ON if carries_on else _ALIGNED
        elif any(
            (row + down, column + across) in taken for down, across in ((0, 1), (0, -1), (1, 0), (-1, 0))
        ):
            least = _SPLIT_OR_JOINED
        else:
            least = _REPEATED
        if log_odds[cell] > least:
            taken[row, column] = cell
            rows.add(row)
            columns.add(column)
    return sorted(taken.values())


def _adjoin(comparison: Comparison, earlier: Ints, later: Ints, strangers: Ints) -> bool:
    """Whether two pairs belong to one passage. Sentences that resemble nothing are the writer's own."""
    gap, source_gap = (
        max(text.words_of(min(one, other) + 1, max(one, other)).length, 0)
        for text, one, other in zip((comparison.text, comparison.source), earlier, later, strict=True)
    )
    own = strangers[earlier[0] : later[0]].sum()
    is_insertion = own >= (_SHORTEST_INSERTION if 3 * source_gap < own else _LONGEST_UNMATCHED)
    return gap <= _WIDEST_GAP and source_gap <= _WIDEST_SOURCE_GAP and not is_insertion


def _candidate(comparison: Comparison, pairs: Ints, features: Floats, log_odds: Floats) -> Candidate:
    spans, shares, lengths = [], [], []
    for text, sentences in zip((comparison.text, comparison.source), pairs.T, strict=True):
        sizes = text.sentence_bounds[sentences + 1] - text.sentence_bounds[sentences]
        spans.append(text.words_of(sentences.min(), sentences.max() + 1))
        shares.append(sizes[np.unique(sentences, return_index=True)[1]].sum() / spans[-1].length)
        lengths.append(sizes)
    weights = np.minimum(np.minimum(*lengths), 30)
    log_odds = np.minimum(log_odds, _SUREST)
    best, second = np.sort(np.append(log_odds, _PROMISING))[:-3:-1]
    evidence = [
        np.log1p(min(weights @ np.maximum(log_odds + 1, 0) / 20, 50)),
        weights @ log_odds / weights.sum(),
        best,
        second,
        *(weights @ features[:, _AVERAGED] / weights.sum()),
        *shares,
    ]
    return Candidate.by_meaning(comparison.source, spans[0], spans[1], pairs, np.array(evidence))
