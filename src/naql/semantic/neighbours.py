"""For each sentence of two texts, its nearest sentences in the other, by static vectors."""

from typing import NamedTuple

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.kernel import kernel

_KEPT = 6
_UNRELATED_COSINE = 0.12
_CELLS_AT_ONCE = 4_000_000


class Nearest(NamedTuple):
    """One row for each sentence, best first. A text with too few sentences leaves -1."""

    sentences: Ints
    cosines: Floats

    @property
    def background(self) -> Floats:
        """How near a sentence comes by topic alone. The best two are left out: it may have been split."""
        return self.cosines[:, 2:].mean(axis=1)


def find_nearest(vectors: Floats, source_vectors: Floats) -> tuple[Nearest, Nearest]:
    forward, backward = (
        Nearest(np.full((count, _KEPT), -1, np.int32), np.full((count, _KEPT), _UNRELATED_COSINE, np.float32))
        for count in (len(vectors), len(source_vectors))
    )
    rows = _CELLS_AT_ONCE // (len(source_vectors) + 1) + 1
    for first in range(0, len(vectors), rows):
        _keep_best(vectors[first : first + rows] @ source_vectors.T, first, forward, backward)
    return forward, backward


@kernel
def _insert(nearest: Nearest, row: int, sentence: int, cosine: float) -> None:
    rank = _KEPT - 1
    while rank > 0 and nearest.cosines[row, rank - 1] < cosine:
        nearest.cosines[row, rank] = nearest.cosines[row, rank - 1]
        nearest.sentences[row, rank] = nearest.sentences[row, rank - 1]
        rank -= 1
    nearest.cosines[row, rank], nearest.sentences[row, rank] = cosine, sentence


@kernel
def _keep_best(cosines: Floats, first: int, forward: Nearest, backward: Nearest) -> None:
    column_bars = backward.cosines[:, _KEPT - 1].copy()
    for row in range(cosines.shape[0]):
        bar = forward.cosines[first + row, _KEPT - 1]
        for column in range(cosines.shape[1]):
            cosine = cosines[row, column]
            if cosine > bar:
                _insert(forward, first + row, column, cosine)
                bar = forward.cosines[first + row, _KEPT - 1]
            if cosine > column_bars[column]:
                _insert(backward, column, first + row, cosine)
                column_bars[column] = backward.cosines[column, _KEPT - 1]
