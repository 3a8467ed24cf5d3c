"""An immutable index of some documents. It can always be made again from their text."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.document import Document
from naql.store.holding import key_of
from naql.store.vector_index import Sentences, VectorIndex, sentences_of
from naql.store.word_index import Postings, WordIndex, postings_of
from naql.text.analysis import Text, analyse
from naql.text.folding import TEXT_STAMP

WORD_STAMP = f"2/{TEXT_STAMP}"
"""Raise its first part with any change to what a shard holds."""

_BATCH_CHARACTERS = 4_000_000
_BATCH_DOCUMENTS = 5_000


class Indexed(NamedTuple):
    """What indexing learnt of a document."""

    words: int
    language: str


class _Part(NamedTuple):
    key: int
    postings: Postings
    sentences: Sentences | None


@dataclass(frozen=True, eq=False)
class Shard:
    keys: Ints
    words: WordIndex
    vectors: VectorIndex | None


def build_shard(documents: Iterable[Document], lexical: bool) -> tuple[Shard, list[Indexed]]:
    parts, indexed = [], []
    for text in map(analyse, documents):
        sentences = None if lexical else sentences_of(text, sentence_vectors(text))
        parts.append(_Part(key_of(text.document.name), postings_of(text), sentences))
        indexed.append(Indexed(len(text), text.language))
    return _joined(parts), indexed


def merge_shards(shards: Iterable[Shard], without: Collection[int] = ()) -> Shard | None:
    """One shard of all their documents but those with the keys `without`; None if none is left."""
    parts = [part for shard in shards for part in _parts(shard) if part.key not in without]
    return _joined(parts) if parts else None


def in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """As many documents as make one shard: about a second's work, which is all that a kill can undo."""
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.text)
        if characters >= _BATCH_CHARACTERS or len(batch) >= _BATCH_DOCUMENTS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def sentence_vectors(text: Text) -> Floats:
    from naql.semantic.model import load_model

    return load_model().sentence_vectors(text)


def model_stamp() -> str:
    from naql.semantic.model import MODEL_STAMP

    return MODEL_STAMP


def _parts(shard: Shard) -> Iterator[_Part]:
    sentences = shard.vectors.split() if shard.vectors else [None] * len(shard.keys)
    return map(_Part, shard.keys.tolist(), shard.words.split(), sentences)


def _joined(parts: Sequence[_Part]) -> Shard:
    sentences = [part.sentences for part in parts if part.sentences]
    return Shard(
        np.array([part.key for part in parts], np.int64),
        WordIndex.of([part.postings for part in parts]),
        VectorIndex.of(sentences) if len(sentences) == len(parts) else None,
    )
