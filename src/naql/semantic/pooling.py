"""From the rows of a word's tokens to vectors of words and sentences."""

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.kernel import kernel

PIECES = 6
"""A word's first six tokens stand for it."""
WORD = np.dtype([("tokens", "<i4", PIECES), ("letters", "u1", PIECES)], align=True)


def word_weights(surprisal: Floats) -> Floats:
    """Rare words say more, up to a point: one odd name must not drown its sentence."""
    return np.clip(surprisal - np.float32(3), np.float32(0.3), np.float32(6))


@kernel
def pool(rows: Ints, tokens: Ints, letters: Ints, weights: Floats, bounds: Ints) -> Floats:
    """For each range of words, the weighted sum of their unit vectors. Long tokens count for more."""
    width = rows.shape[1]
    sums = np.zeros((len(bounds) - 1, width), np.float32)
    word = np.empty(width, np.int32)
    for group in range(len(bounds) - 1):
        total = sums[group]
        for index in range(bounds[group], bounds[group + 1]):
            word[:] = 0
            for piece in range(tokens.shape[1]):
                share = np.int32(letters[index, piece])
                if share == 0:
                    break
                row = rows[tokens[index, piece]]
                for dimension in range(width):
                    word[dimension] += share * np.int32(row[dimension])
            square = 0
            for dimension in range(width):
                square += word[dimension] * word[dimension]
            scale = np.float32(weights[index] / np.sqrt(max(square, 1)))
            for dimension in range(width):
                total[dimension] += scale * np.float32(word[dimension])
    return sums
