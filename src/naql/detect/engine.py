"""naql's own method: both channels find candidates, one model judges them, and the best of each stretch stays."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from naql.core.document import Span
from naql.core.passage import Passage
from naql.core.progress import track
from naql.core.settings import Settings
from naql.detect.acceptance import is_exact, judge, strength
from naql.detect.candidate import FEATURES, Candidate
from naql.detect.meaning import read_proposal
from naql.detect.network import Network, network
from naql.detect.overlaps import resolve
from naql.detect.passages import explain
from naql.detect.proposals import Proposal, propose
from naql.lexical.regions import find_regions
from naql.semantic.model import Model, load_model
from naql.text.analysis import Text

_FRUITLESS_READS = 30
_FRUITLESS_READS_OF_A_SENTENCE = 0.4
_NEARLY_AS_GOOD = 0.85
_MOST_RIVALS_READ = 3
_SHARE_THAT_EXPLAINS = 0.6
_LONGEST_COPY_IN_A_SUMMARY = 45


class Accepted(NamedTuple):
    candidate: Candidate
    log_odds: float


def find_passages(text: Text, sources: Iterable[Text], settings: Settings) -> list[Passage]:
    """The document's passages from these sources: in order, and never overlapping."""
    model = None if settings.lexical else load_model()
    return Search(text, settings.min_words, model, network("passage"), network("sentence-pair")).run(sources)


@dataclass
class Search:
    text: Text
    min_words: int
    model: Model | None
    passage_judge: Network
    pair_judge: Network

    def run(self, sources: Iterable[Text]) -> list[Passage]:
        accepted: list[Accepted] = []
        proposals: list[Proposal] = []
        for source in sources:
            if not len(source) or not len(self.text):
                continue
            if np.array_equal(self.text.forms, source.forms):
                accepted.append(_whole_copy(source))
                continue
            regions = find_regions(self.text, source, self.min_words)
            accepted += _best_readings(
                self.accept([Candidate.by_words(source, region) for region in regions])
            )
            if self.model:
                proposals += propose(self.model, self.text, source, self.min_words)
        if self.model:
            accepted += self._read(self.model, proposals, accepted)
        accepted.sort(key=self._rank)
        return resolve(self.text, map(self._explain, accepted), self.min_words)

    def accept(self, candidates: list[Candidate]) -> list[Accepted]:
        log_odds = judge(self.passage_judge, self.text, candidates, self.min_words).tolist()
        return [Accepted(*pair) for pair in zip(candidates, log_odds, strict=True) if pair[1] > 0]

    def _read(self, model: Model, proposals: list[Proposal], by_words: list[Accepted]) -> list[Accepted]:
        """Best first. Reading that finds nothing draws on a budget, so cost follows the amount of reuse."""
        count = len(self.text.sentence_spans)
        by_words_explained, is_copied = np.zeros(count, bool), np.zeros(count, bool)
        for candidate, _ in by_words:
            sentences = slice(*self._sentences(candidate.words))
            by_words_explained[sentences] = True
            is_copied[sentences] |= candidate.is_close_copy
        best_score, rivals = np.zeros(count), np.zeros(count, int)
        budget = _FRUITLESS_READS + _FRUITLESS_READS_OF_A_SENTENCE * count
        proposals = [proposal for proposal in proposals if proposal.promises_more(by_words_explained)]
        proposals.sort(key=lambda proposal: (-proposal.score, proposal.comparison.source.document.name))
        accepted: list[Accepted] = []
        for proposal in track(proposals, "Reading for meaning") if len(proposals) > 200 else proposals:
            # A second source that is as near as the first is worth listing.
            is_explained = (proposal.score < _NEARLY_AS_GOOD * best_score) | (rivals >= _MOST_RIVALS_READ)
            if budget <= 0 or not proposal.promises_more(by_words_explained | is_explained):
                continue
            candidates, sentences_read = read_proposal(model, self.pair_judge, proposal, is_copied)
            found_here = self.accept([one for one in candidates if one.words.length >= self.min_words])
            budget -= 0 if found_here else sentences_read
            for found in found_here:
                sentences = slice(*self._sentences(found.candidate.words))
                if not by_words_explained[sentences].all():
                    best_score[sentences] = np.maximum(best_score[sentences], proposal.score)
                    rivals[sentences] += 1
                    accepted.append(found)
        return accepted

    def _sentences(self, words: Span) -> Span:
        """Those that lie mostly within a range of words."""
        bounds = self.text.sentence_bounds
        first, last = self.text.sentence_at(words.start), self.text.sentence_at(words.end - 1)
        starts_late = 2 * words.start > bounds[first] + bounds[first + 1]
        ends_early = 2 * words.end < bounds[last] + bounds[last + 1]
        return Span(first + int(starts_late), last + 1 - int(ends_early))

    def _rank(self, found: Accepted) -> tuple[float, str, Span]:
        """More words and a closer wording make the better claim. Ties go by name, never by order of arrival."""
        candidate = found.candidate
        if candidate.partners is None:
            closeness = (
                0.3
                + 0.3 * candidate.feature("mean cosine")
                + 0.3 * candidate.feature("mean share of same words")
            )
        else:
            closeness = 0.5 + 0.4 * candidate.feature("share linked") + 0.1 * is_exact(self.text, candidate)
        return (
            -round(candidate.words.length * closeness, 2),
            candidate.source.document.name,
            candidate.source_words,
        )

    def _explain(self, found: Accepted) -> Passage:
        one = found.candidate
        partners = np.full(one.words.length, -1, np.int32) if one.partners is None else one.partners
        ranges = one.words, one.source_words
        return explain(
            self.text, one.source, ranges, partners, strength(found.log_odds),
            sentence_pairs=one.sentence_pairs, model=self.model,
        )  # fmt: skip


def _whole_copy(source: Text) -> Accepted:
    """Two identical texts match in full, however short or repetitive they are."""
    words = Span(0, len(source))
    features = np.array([name == "share linked" for name in FEATURES], float)
    return Accepted(Candidate(source, words, words, features, np.arange(len(source), dtype=np.int32)), np.inf)


def _best_readings(accepted: list[Accepted]) -> list[Accepted]:
    """Among one source's candidates, a summary replaces the scraps inside it, and gives way to real copies."""
    kept = [found for found in accepted if not found.candidate.feature("is summary")]
    for summary in (found for found in accepted if found.candidate.feature("is summary")):
        words = summary.candidate.words
        inside = [one for one in kept if 2 * words.overlap(one.candidate.words) > one.candidate.words.length]
        copied = {one.candidate.words for one in inside if one.candidate.is_close_copy}
        lengths = [span.length for span in copied]
        if (
            max(lengths, default=0) < _LONGEST_COPY_IN_A_SUMMARY
            and sum(lengths) < _SHARE_THAT_EXPLAINS * words.length
        ):
            kept = [*(one for one in kept if one not in inside), summary]
    return kept
