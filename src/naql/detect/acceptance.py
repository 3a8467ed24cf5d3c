"""Whether a candidate is reuse. One fitted model decides, save for plain copies and stock phrases."""

from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from naql.core.passage import Strength
from naql.detect.candidate import Candidate
from naql.detect.copies import exact_runs, is_plain_copy, is_stock_phrase
from naql.detect.network import Network
from naql.text.analysis import Text

_STRONG, _MODERATE = 3.5, 1.5
_USUAL_SENTENCE = 12
_SEARCH_OF_ONE_PAIR = 3e7
"""The characters of a document times those of its source, in the pairs that the model was fitted on."""
_BAR_OF_A_WIDER_SEARCH = 0.4
_HIGHEST_BAR = 4.0
_WORDS_THAT_CHANCE_REACHES = 60


class Accepted(NamedTuple):
    candidate: Candidate
    strength: Strength


@dataclass(frozen=True)
class Judge:
    text: Text
    network: Network
    min_words: int
    haystack: int
    """The characters of all the sources. The more is searched, the more chance turns up."""

    def accept(self, candidates: list[Candidate]) -> list[Accepted]:
        candidates = [candidate for candidate in candidates if candidate.words.length >= self.min_words]
        if not candidates:
            return []
        search = self.haystack * len(self.text.document.text) / _SEARCH_OF_ONE_PAIR
        bar = min(_BAR_OF_A_WIDER_SEARCH * log(max(search, 1)), _HIGHEST_BAR)
        all_log_odds = self.network.log_odds(np.array([candidate.features for candidate in candidates]))
        accepted = []
        for candidate, log_odds in zip(candidates, all_log_odds.tolist(), strict=True):
            least = bar * min(_WORDS_THAT_CHANCE_REACHES / candidate.words.length, 1)
            if is_plain_copy(self.text, candidate, self.min_words):
                accepted.append(_as_copy(candidate))
            elif log_odds > least and not is_stock_phrase(self.text, candidate, self.min_words):
                accepted.append(Accepted(candidate, _strength(log_odds)))
            else:
                runs = exact_runs(self.text, candidate, self.min_words)
                accepted += [_as_copy(run) for run in runs if is_plain_copy(self.text, run, self.min_words)]
        return accepted


def _as_copy(candidate: Candidate) -> Accepted:
    return Accepted(candidate, "strong" if candidate.words.length >= _USUAL_SENTENCE else "moderate")


def _strength(log_odds: float) -> Strength:
    return "strong" if log_odds >= _STRONG else "moderate" if log_odds >= _MODERATE else "weak"
