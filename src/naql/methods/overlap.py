"""The two measures of Haneef et al. (2019), on arrays of word hashes."""

from collections import defaultdict

import numpy as np

from naql.core.arrays import Ints

_MULTIPLIER = np.int64(0x2545F4914F6CDD1D)


def ngrams(words: Ints, n: int) -> Ints:
    """A hash of the n words that start at each place where n fit."""
    count = max(0, len(words) - n + 1)
    hashes = words[:count].astype(np.int64)
    for offset in range(1, n):
        hashes = hashes * _MULTIPLIER + words[offset : offset + count]
    return hashes


def containment(source: Ints, suspicious: Ints, n: int) -> float:
    """Equation 1: the share of the source's distinct n-grams that the suspicious text has too."""
    wanted = set(ngrams(source, n).tolist())
    return len(wanted.intersection(ngrams(suspicious, n).tolist())) / len(wanted) if wanted else 0.0


def normalised_lcs(first: Ints, second: Ints) -> float:
    """Equation 2: the longest common subsequence, over the length of the shorter text."""
    shorter, longer = sorted((first.tolist(), second.tolist()), key=len)
    return _lcs_length(shorter, longer) / len(shorter) if shorter else 0.0


def _lcs_length(first: list[int], second: list[int]) -> int:
    """Bit-parallel: one integer holds a row of the usual table, with a zero wherever the row steps up."""
    places: defaultdict[int, int] = defaultdict(int)
    for place, word in enumerate(first):
        places[word] |= 1 << place
    row = ones = (1 << len(first)) - 1
    for word in second:
        if matches := row & places.get(word, 0):
            row = ((row + matches) | (row - matches)) & ones
    return len(first) - row.bit_count()
