"""The words of a language that lie nearest to given words in the static table."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex
from wordfreq import top_n_list

from naql.core.arrays import Floats
from naql.core.errors import InputError
from naql.semantic.model import load_model
from naql.text.folding import fold
from naql.text.frequency import frequencies

VOCABULARY_SIZE = 20_000
FOREIGN_RATIO = 50
BLOCK = 512
WORD = regex.compile(r"(\p{L}[\p{L}\p{M}\u200c\u200d]*)")


class Vocabulary(NamedTuple):
    """A language's commonest words."""

    words: list[str]
    vectors: Floats
    log_probabilities: Floats


class Neighbour(NamedTuple):
    word: str
    cosine: float


@lru_cache(maxsize=8)
def vocabulary(language: str, source: str) -> Vocabulary:
    """English lists hold "de" and "und" too, so words that really belong to `source` are left out."""
    known, foreign = frequencies(language), frequencies(source)
    if not known:
        raise InputError(f"naql has no word list for the language '{language}'")
    listed = top_n_list(language, VOCABULARY_SIZE, "small")
    words = [word for word in listed if WORD.fullmatch(word)]
    words = [word for word in words if foreign.get(fold(word), 0) < FOREIGN_RATIO * known[fold(word)]]
    log_probabilities = np.log([known[fold(word)] for word in words], dtype=np.float32)
    return Vocabulary(words, load_model().word_vectors(words, language), log_probabilities)


def nearest_words(
    words: Sequence[str], source: str, target: str, count: int, frequency_weight: float = 0.0
) -> list[list[Neighbour]]:
    """For each of `words`, in language `source`, the `count` nearest in `target`, nearest first.

    `frequency_weight` is the cosine that a candidate gains for each nat of its log probability.
    """
    if not words:
        return []
    candidates = vocabulary(target, source)
    vectors = load_model().word_vectors(words, source)
    prior = frequency_weight * candidates.log_probabilities
    nearest = []
    for start in range(0, len(words), BLOCK):
        scores = vectors[start : start + BLOCK] @ candidates.vectors.T
        scores += prior
        rows = np.arange(len(scores))
        ranks = []
        for _ in range(count):
            best = scores.argmax(axis=1)
            names = [candidates.words[index] for index in best]
            ranks.append(map(Neighbour, names, (scores[rows, best] - prior[best]).tolist()))
            scores[rows, best] = -np.inf
        nearest += [list(row) for row in zip(*ranks, strict=True)]
    return nearest
