"""Pairs as tensors. A word's embedding is its frozen vector from the static table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from naql.core.arrays import Floats, Ints
from naql.lab.siamese.network import Sentences
from naql.lab.siamese.pairs import Pair, language_of
from naql.semantic.model import load_model
from naql.text.characters import roles_of
from naql.text.lexicon import entries
from naql.text.records import Spellings
from naql.text.words import split_words

_LENGTH_JITTER = 8
# The commonest words seldom have a counterpart, and the vectors of the rarest are less sure.
_WEIGHT_BY_SURPRISAL = (2, 8, 11, 12), (0, 1, 1, 0.7)


class Batch(NamedTuple):
    places: Ints
    first: Sentences
    second: Sentences
    labels: Tensor


class EmbeddedPairs:
    def __init__(self, pairs: Sequence[Pair], device: torch.device) -> None:
        self._first = _Side([pair.first for pair in pairs], device)
        self._second = _Side([pair.second for pair in pairs], device)
        self._labels = torch.tensor([float(pair.is_paraphrase) for pair in pairs], device=device)

    def __len__(self) -> int:
        return len(self._labels)

    def batches(self, size: int, shuffler: np.random.Generator | None = None) -> Iterator[Batch]:
        """Pairs of about one length go together, so that little work is spent on padding."""
        jitter = shuffler.uniform(0, _LENGTH_JITTER, len(self)) if shuffler else 0
        order = np.argsort(self._first.lengths + self._second.lengths + jitter, kind="stable")
        starts = np.arange(0, len(order), size)
        for start in shuffler.permutation(starts) if shuffler else starts:
            places = order[start : start + size]
            yield Batch(places, self._first.take(places), self._second.take(places), self._labels[places])


class _Side:
    def __init__(self, sentences: list[str], device: torch.device) -> None:
        numbers: dict[str, int] = {}
        self._words = [
            torch.tensor(
                [numbers.setdefault(word, len(numbers) + 1) for word in _words(sentence)], device=device
            )
            for sentence in sentences
        ]
        self.lengths = np.array(list(map(len, self._words)))
        vectors = _embeddings(list(numbers), language_of(sentences))
        # Row 0 is the padding.
        self._table = torch.from_numpy(np.pad(vectors, ((1, 0), (0, 0)))).to(device)

    def take(self, places: Ints) -> Sentences:
        padded = torch.nn.utils.rnn.pad_sequence([self._words[place] for place in places], batch_first=True)
        return Sentences(self._table[padded], torch.from_numpy(self.lengths[places]).to(padded.device))


def _embeddings(words: list[str], language: str) -> Floats:
    weights = np.interp(entries(language).of(Spellings.of(words))["surprisal"], *_WEIGHT_BY_SURPRISAL).astype(
        np.float32
    )
    return load_model().word_vectors(words, language) * weights[:, None]


def _words(sentence: str) -> list[str]:
    return split_words(sentence, roles_of(sentence)).spellings.strings() or ["."]
