"""LaBSE, run by CTranslate2 in int8."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from naql.core.arrays import Floats
from naql.core.workers import thread_count

DIMENSIONS = 768
_START, _END = 101, 102
_LONGEST_PIECE = 190
_TOKENS_IN_A_BATCH = 320
_KNOWN_TOKENS = [15088, 23137, 28842, 15009, 14985, 16433, 119]  # "The cat sat on the mat."
_KNOWN_VECTOR_HEAD = [-0.0060, 0.0261, -0.0336, 0.0057, -0.0344, 0.0231]


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return vectors / np.maximum(lengths, np.float32(1e-9))[..., None]


class Encoder:
    def __init__(self, folder: Path) -> None:
        import ctranslate2

        # Whole batches on separate cores waste less than one batch spread over them.
        threads = thread_count()
        self._model = ctranslate2.Encoder(
            str(folder), compute_type="int8", inter_threads=threads, intra_threads=1
        )
        self._pool = ThreadPoolExecutor(threads)

    def encode(self, sentences: Sequence[Sequence[int]]) -> Floats:
        """A unit vector for each list of token ids. A long one is read in pieces, never cut short."""
        owners, pieces = [], []
        for owner, tokens in enumerate(sentences):
            count = len(tokens) // _LONGEST_PIECE + 1
            for piece in range(count):
                owners.append(owner)
                pieces.append(
                    [_START, *tokens[len(tokens) * piece // count : len(tokens) * (piece + 1) // count], _END]
                )
        batches = list(_batches([len(piece) for piece in pieces]))
        outputs = self._pool.map(self._forward, ([pieces[index] for index in batch] for batch in batches))
        vectors = np.zeros((len(sentences), DIMENSIONS), np.float32)
        for batch, output in zip(batches, outputs, strict=True):
            for index, vector in zip(batch, output, strict=True):
                vectors[owners[index]] += vector
        return unit(vectors)

    def gives_known_vector(self) -> bool:
        head = self.encode([_KNOWN_TOKENS])[0, : len(_KNOWN_VECTOR_HEAD)]
        return bool(np.allclose(head, _KNOWN_VECTOR_HEAD, atol=0.008))

    def _forward(self, batch: list[list[int]]) -> Floats:
        return unit(np.array(self._model.forward_batch(batch).pooler_output))


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Indexes of pieces of like length, so that little is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (
            (len(batch) + 1) * lengths[index] > _TOKENS_IN_A_BATCH
            or lengths[index] > 1.25 * lengths[batch[0]] + 8
        ):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
