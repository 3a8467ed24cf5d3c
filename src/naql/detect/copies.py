"""Word-for-word copies, which need no model to be recognised."""

import numpy as np

from naql.core.document import Span
from naql.core.settings import DEFAULT_MIN_WORDS
from naql.detect.candidate import Candidate
from naql.text.analysis import Text

_EVERYDAY_SURPRISAL = 8.0
_DISTINCTION_OF_A_WORD = 0.5
_LEAST_DISTINCTION = 18.0
_LONGER_THAN_ANY_NAME = 20
_LONGER_THAN_ANY_PHRASE = 40
_CHANCE_WORDS = 2


def is_exact(text: Text, candidate: Candidate) -> bool:
    return np.array_equal(
        text.forms[slice(*candidate.words)], candidate.source.forms[slice(*candidate.source_words)]
    )


def is_stock_phrase(text: Text, candidate: Candidate, min_words: int) -> bool:
    """A short run of everyday words, which any two writers may arrive at."""
    surprisal = text.surprisal[slice(*candidate.words)]
    if candidate.partners is not None and not is_exact(text, candidate):
        # Any two tables of contents, or runs of footnotes, count through the same numbers.
        surprisal = surprisal[(candidate.partners >= 0) & ~text.is_number[slice(*candidate.words)]]
    distinction = np.maximum(surprisal - _EVERYDAY_SURPRISAL, 0).sum() + _DISTINCTION_OF_A_WORD * len(
        surprisal
    )
    return distinction < _LEAST_DISTINCTION * min(min_words / DEFAULT_MIN_WORDS, 1)


def is_plain_copy(text: Text, candidate: Candidate, min_words: int) -> bool:
    """An exact copy that is long, or whole sentences, or as short as the user asked to see."""
    if not is_exact(text, candidate):
        return False
    if candidate.words.length >= _LONGER_THAN_ANY_PHRASE:
        return True
    sides = (
        (text.sentence_bounds, candidate.words),
        (candidate.source.sentence_bounds, candidate.source_words),
    )
    is_whole = any(tuple(bounds[bounds.searchsorted(words)]) == words for bounds, words in sides)
    is_enough = is_whole or candidate.words.length >= _LONGER_THAN_ANY_NAME or min_words < DEFAULT_MIN_WORDS
    return is_enough and not is_stock_phrase(text, candidate, min_words)


def exact_runs(text: Text, candidate: Candidate, min_words: int) -> list[Candidate]:
    """The unbroken copies inside a candidate, less any word that ran on by chance past a sentence."""
    partners, first = candidate.partners, candidate.words.start
    if partners is None or np.expm1(candidate.feature("longest run")) + 0.5 < min(
        min_words, _LONGER_THAN_ANY_PHRASE
    ):
        return []
    is_same = (partners >= 0) & (text.forms[slice(*candidate.words)] == candidate.source.forms[partners])
    breaks = np.flatnonzero(~(is_same[1:] & is_same[:-1] & (np.diff(partners) == 1))) + 1
    starts, ends = first + np.append(0, breaks), first + np.append(breaks, len(partners))
    bounds, runs = text.sentence_bounds, []
    for start, end in np.stack([starts, ends], axis=1)[ends - starts >= max(min_words, 2)].tolist():
        opening, closing = int(bounds[bounds.searchsorted(start)]), int(bounds[text.sentence_at(end)])
        words = Span(
            opening if opening - start <= _CHANCE_WORDS else start,
            closing if end - closing <= _CHANCE_WORDS else end,
        )
        if words.length >= min_words:
            runs.append(Candidate.of_copy(candidate.source, words, int(partners[words.start - first])))
    return runs
