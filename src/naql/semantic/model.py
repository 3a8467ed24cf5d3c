"""The meaning model: LaBSE for the few sentences worth reading, and the static table for all the rest."""

import struct
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from naql.core.arrays import Floats, Ints
from naql.core.document import Span
from naql.semantic import encoder
from naql.semantic.encoder import Encoder, unit
from naql.semantic.install import REPOSITORY, REVISION, install, is_ready, model_folder
from naql.semantic.spelling import respell
from naql.semantic.table import DIMENSIONS, SPACE_STAMP, VOCABULARY, Space, Table
from naql.semantic.tokens import UNKNOWN_TOKEN, Tokenizer
from naql.text.analysis import Text, look_up
from naql.text.languages import UNKNOWN
from naql.text.records import Records, Spellings

__all__ = ["MODEL_STAMP", "Model", "is_ready", "load_model", "setup"]

MODEL_STAMP = f"{REPOSITORY}@{REVISION[:8]} int8, table {SPACE_STAMP}"

Part = TypeVar("Part")


class _Once(Generic[Part]):
    """Makes a part at its first call, once, however many threads ask."""

    def __init__(self, make: Callable[[], Part]) -> None:
        self._make = cache(make)
        self._lock = Lock()

    def __call__(self) -> Part:
        with self._lock:
            return self._make()


class Model:
    def __init__(self, folder: Path, space: Space) -> None:
        self.encoder = _Once(partial(Encoder, folder))
        self.tokenizer = _Once(partial(Tokenizer, folder))
        self.table = Table(folder, space, self.encoder)
        self.most_sentences_kept = 20_000
        self._means = space.language_means
        self._records: dict[str, Records] = {}
        self._encoded: dict[str, Floats] = {}

    def encode(self, sentences: Sequence[str]) -> Floats:
        """LaBSE's unit vector of each sentence. Slow: about a hundred a second on each core."""
        found = {sentence: self._encoded.get(sentence) for sentence in sentences}
        if missing := [sentence for sentence, vector in found.items() if vector is None]:
            tokens = [self.tokenizer().tokens(sentence) for sentence in missing]
            new = dict(zip(missing, self.encoder().encode(tokens), strict=True))
            found |= new
            if len(self._encoded) > self.most_sentences_kept:
                self._encoded = {}
            self._encoded |= new
        return np.array([found[sentence] for sentence in sentences], np.float32).reshape(
            -1, encoder.DIMENSIONS
        )

    def sentence_vectors(self, text: Text) -> Floats:
        """A static unit vector for each sentence."""
        return text.derived(self._sentence_vectors)

    def word_vectors(self, words: Sequence[str], language: str = UNKNOWN) -> Floats:
        """A static unit vector for each word."""
        return self._word_vectors(self._records_of(language).of(Spellings.of(words)), language)

    def vectors_in(self, text: Text, words: Span) -> Floats:
        """A static unit vector for each word in a range of a text."""
        return self._word_vectors(
            text.derived(self._tokenise)[words.start : words.end], text.language_of(words)
        )

    def _word_vectors(self, records: NDArray[Any], language: str) -> Floats:
        vectors = self._pool(records, np.ones(len(records), np.float32), np.arange(len(records) + 1))
        return unit(vectors - self._mean(language))

    def _sentence_vectors(self, text: Text) -> Floats:
        return unit(self.sentence_sums(text))

    def sentence_sums(self, text: Text) -> Floats:
        """Static vectors that add up: the sum over some sentences is the vector of them all."""
        from naql.semantic.pooling import word_weights

        weights = word_weights(text.surprisal)
        sums = self._pool(text.derived(self._tokenise), weights, text.sentence_bounds)
        for code, run in text.language_runs():
            first, last = text.sentence_bounds.searchsorted(run)
            totals = np.add.reduceat(weights[: run.end], text.sentence_bounds[first:last])
            sums[first:last] -= totals[:, None] * self._mean(code)
        return sums

    def _pool(self, records: NDArray[Any], weights: Floats, bounds: Ints) -> Floats:
        from naql.semantic.pooling import pool

        tokens = records["tokens"].copy()
        self.table.make(tokens.ravel())
        return pool(self.table.rows, tokens, records["letters"].copy(), weights, bounds)

    def _mean(self, language: str) -> Floats:
        return self._means.get(language, np.zeros(DIMENSIONS, np.float32))

    def _tokenise(self, text: Text) -> NDArray[Any]:
        return look_up(text.spellings, text.language_runs(), self._records_of)

    def _records_of(self, language: str) -> Records:
        from naql.semantic.pooling import PIECES, WORD

        def record(word: str) -> bytes:
            pieces = self.tokenizer().pieces(respell(word, language))
            known = [(token, min(letters, 6)) for token, letters in pieces if token != UNKNOWN_TOKEN]
            tokens, letters = zip(*(known + [(0, 0)] * PIECES)[:PIECES], strict=True)
            return struct.pack(f"<{PIECES}i{PIECES}B", *tokens, *letters).ljust(WORD.itemsize, b"\0")

        if language not in self._records:
            self._records[language] = Records(record, WORD)
        return self._records[language]


def _load() -> Model:
    if not is_ready():
        install()
    return Model(model_folder(), Space.load())


load_model = _Once(_load)
"""The process's one Model. Fetches and prepares it at first need, or raises ModelUnavailableError."""


def setup(source_folder: Path | str | None = None) -> None:
    """Fetch and prepare the model, and make the whole static table, so that no later job waits for either."""
    if not is_ready():
        install(None if source_folder is None else Path(source_folder))
    load_model().table.make(np.arange(VOCABULARY))
