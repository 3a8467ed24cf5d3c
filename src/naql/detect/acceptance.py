"""Whether a candidate is reuse: one fitted model, between two cases that need none."""

import numpy as np

from naql.core.arrays import Floats
from naql.core.passage import Strength
from naql.core.settings import DEFAULT_MIN_WORDS
from naql.detect.candidate import Candidate
from naql.detect.network import Network
from naql.text.analysis import Text

_CERTAIN = 10.0
_STRONG, _MODERATE = 3.5, 1.5
_EVERYDAY_SURPRISAL = 8.0
_LEAST_DISTINCTION = 12.0
_USUAL_SENTENCE = 12
_LONGER_THAN_ANY_NAME = 20
_LONGER_THAN_ANY_PHRASE = 40


def judge(network: Network, text: Text, candidates: list[Candidate], min_words: int) -> Floats:
    """The log-odds of each candidate. Those above 0 are reported."""
    if not candidates:
        return np.zeros(0)
    log_odds = network.log_odds(np.array([candidate.features for candidate in candidates]))
    for index, candidate in enumerate(candidates):
        if is_exact(text, candidate) and _needs_no_model(text, candidate, min_words):
            log_odds[index] = max(
                log_odds[index], _CERTAIN if candidate.words.length >= _USUAL_SENTENCE else _MODERATE
            )
        elif log_odds[index] > 0 and is_stock_phrase(text, candidate, min_words):
            log_odds[index] = -_CERTAIN
    return log_odds


def strength(log_odds: float) -> Strength:
    return "strong" if log_odds >= _STRONG else "moderate" if log_odds >= _MODERATE else "weak"


def is_exact(text: Text, candidate: Candidate) -> bool:
    words, source_words = candidate.words, candidate.source_words
    return words.length == source_words.length and np.array_equal(
        text.forms[slice(*words)], candidate.source.forms[slice(*source_words)]
    )


def is_stock_phrase(text: Text, candidate: Candidate, min_words: int) -> bool:
    """A short run of everyday words, which any two writers may arrive at. A lower `min_words` lowers the bar."""
    surprisal = text.surprisal[slice(*candidate.words)]
    if candidate.partners is not None:
        surprisal = surprisal[candidate.partners >= 0]
    distinction = np.maximum(surprisal - _EVERYDAY_SURPRISAL, 0).sum() + 0.5 * len(surprisal)
    return distinction < (_LEAST_DISTINCTION + 0.5 * _USUAL_SENTENCE) * min(min_words / DEFAULT_MIN_WORDS, 1)


def _needs_no_model(text: Text, candidate: Candidate, min_words: int) -> bool:
    """An exact copy is reuse if it is long, or whole sentences, or as short as the user asked to see."""
    if candidate.words.length >= _LONGER_THAN_ANY_PHRASE:
        return True
    sides = (
        (text.sentence_bounds, candidate.words),
        (candidate.source.sentence_bounds, candidate.source_words),
    )
    is_whole = any(tuple(bounds[bounds.searchsorted(words)]) == words for bounds, words in sides)
    is_enough = is_whole or candidate.words.length >= _LONGER_THAN_ANY_NAME or min_words < DEFAULT_MIN_WORDS
    return is_enough and not is_stock_phrase(text, candidate, min_words)
