"""A shard's sentence vectors: sign bits to find the near ones, and four bits a dimension to score them."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Bools, Floats, Ints
from naql.store.scan import Bits, Ranking, scan_vectors
from naql.text.analysis import Text

_FEWEST_WORDS = 5
# Sixteen even levels cover 2.7 standard deviations each way, and a unit vector's is a sixteenth.
_STEP = 0.335 / 16


class VectorQuery(NamedTuple):
    signs: Bits
    levels: Ints
    """For each sentence, its own vector and that of its window of three. Likewise `scales`."""
    scales: Floats
    languages: Bits


class Sentences(NamedTuple):
    """One document's part."""

    signs: Bits
    codes: Bits
    scales: Floats
    languages: Bits
    offsets: Ints


class VectorIndex(NamedTuple):
    signs: Bits
    """Transposed, so that the scan compares many sentences in one instruction."""
    codes: Bits
    scales: Floats
    languages: Bits
    offsets: Ints
    document_rows: Ints

    @classmethod
    def of(cls, documents: Sequence[Sentences]) -> "VectorIndex":
        signs, codes, scales, languages, offsets = map(np.concatenate, zip(*documents, strict=True))
        rows = np.array([len(document.codes) for document in documents], np.int64)
        return cls(np.ascontiguousarray(signs.T), codes, scales, languages, offsets, rows)

    def split(self) -> list[Sentences]:
        cuts = self.document_rows.cumsum()[:-1]
        columns = (np.split(array, cuts) for array in (self.signs.T, *self[1:-1]))
        return [Sentences(*arrays) for arrays in zip(*columns, strict=True)]

    def rank(self, query: VectorQuery, numbers: Ints, keys: Ints, ranking: Ranking) -> None:
        """`numbers` gives each document's place in `keys`, or -1 to leave it out."""
        scan_vectors(query, self, np.repeat(numbers, self.document_rows), keys, ranking)


def sentences_of(text: Text, vectors: Floats) -> Sentences:
    kept = np.diff(text.sentence_bounds) >= _FEWEST_WORDS
    vectors = vectors[kept]
    levels = np.floor(vectors / _STEP).clip(-8, 7)
    low, high = np.hsplit((levels + 8).astype(np.uint8), 2)
    scales, offsets = _scales(_with_windows(levels + 0.5)), text.sentence_spans[kept, 0].astype(np.int32)
    return Sentences(_signs(vectors), low | high << 4, scales, _languages(text)[kept], offsets)


def asked_sentences(text: Text, wanted: Bools) -> Bools:
    """`wanted` marks words. A sentence is asked about if enough of its words are."""
    return np.add.reduceat(wanted, text.sentence_bounds[:-1], dtype=np.int64) >= _FEWEST_WORDS


def vector_query(text: Text, vectors: Floats, wanted: Bools) -> VectorQuery:
    kept = asked_sentences(text, wanted)
    views = _with_windows(vectors[kept])
    levels = np.rint(views * 127 / np.abs(views).max(axis=2, keepdims=True).clip(min=1e-9))
    return VectorQuery(_signs(vectors[kept]), levels.astype(np.int8), _scales(levels), _languages(text)[kept])


def _signs(vectors: Floats) -> Bits:
    return np.packbits(vectors >= 0, axis=1).view(np.uint64)


def _with_windows(vectors: Floats) -> Floats:
    views = np.stack([vectors, vectors], axis=1)
    views[1:, 1] += vectors[:-1]
    views[:-1, 1] += vectors[1:]
    return views


def _scales(views: Floats) -> Floats:
    return (1 / np.sqrt(np.einsum("ijk,ijk->ij", views, views)).clip(min=1e-9)).astype(np.float32)


def _languages(text: Text) -> Bits:
    hashes = {code: zlib.crc32(code.encode()) & 0xFFFF for code in set(text.sentence_languages)}
    return np.array([hashes[code] for code in text.sentence_languages], np.uint16)
