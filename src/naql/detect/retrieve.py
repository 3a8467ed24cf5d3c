"""Choosing the few sources that are worth aligning with a document, passage by passage."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Bools, Floats, Ints
from naql.core.workers import Workers
from naql.store.collection import Collection
from naql.store.holding import key_of
from naql.store.scan import SLOT_WORDS, Ranking
from naql.store.shard import sentence_vectors
from naql.store.vector_index import vector_query
from naql.store.word_index import word_query
from naql.text.analysis import Text

# Aligning with so few costs about as much as indexing them.
FEW_SOURCES, _FEW_CHARACTERS = 24, 400_000

_SOURCES_A_SLOT = 24
_SOURCES_A_SENTENCE = 8


class Rankings(NamedTuple):
    words: Ranking
    meaning: Ranking | None


def prepare_retrieval(collections: Sequence[Collection], lexical: bool, pool: Workers) -> None:
    if not _are_few(collections):
        for collection in collections:
            collection.prepare(lexical, pool)


def retrieve(
    text: Text,
    collections: Sequence[Collection],
    left_out: Sequence[set[str]],
    lexical: bool,
    wanted: Bools | None = None,
) -> list[set[str]]:
    """The names of the candidates in each collection. Those `left_out` of it take no place in any ranking."""
    if _are_few(collections):
        named = [collection.names() for collection in collections]
    else:
        rankings = rank(
            text, collections, left_out, lexical, np.ones(len(text), bool) if wanted is None else wanted
        )
        keys = _by_words(rankings.words, len(text))
        if rankings.meaning:
            keys |= _by_meaning(rankings.meaning, len(text))
        named = [collection.names_of(keys) for collection in collections]
    return [set(names) - passed_over for names, passed_over in zip(named, left_out, strict=True)]


def rank(
    text: Text,
    collections: Sequence[Collection],
    left_out: Sequence[set[str]],
    lexical: bool,
    wanted: Bools,
    limit: int = 104,
) -> Rankings:
    words = word_query(text, wanted)
    by_words = Ranking.empty(len(text) // SLOT_WORDS + 1, _SOURCES_A_SLOT)
    sentences = None if lexical else vector_query(text, sentence_vectors(text), wanted)
    by_meaning = Ranking.empty(len(sentences.signs), 2, 2, _SOURCES_A_SENTENCE) if sentences else None
    for collection, names in zip(collections, left_out, strict=True):
        passed_over = np.fromiter(map(key_of, names), np.int64)
        for shard in collection.shards(lexical):
            numbers = np.arange(len(shard.keys), dtype=np.int32)
            numbers[np.isin(shard.keys, passed_over)] = -1
            shard.words.rank(words, numbers, shard.keys, by_words)
            if sentences and by_meaning and shard.vectors:
                shard.vectors.rank(sentences, numbers, shard.keys, limit, by_meaning)
    return Rankings(by_words, by_meaning)


def _are_few(collections: Sequence[Collection]) -> bool:
    totals = [collection.totals() for collection in collections]
    sources, characters = sum(total[0] for total in totals), sum(total[1] for total in totals)
    return sources <= 2 or (sources <= FEW_SOURCES and characters <= _FEW_CHARACTERS)


def _by_words(ranking: Ranking, words: int) -> set[int]:
    return _best(ranking.scores, ranking.keys, 25, 10 + words // 200) | set(
        ranking.keys[ranking.scores > 60].tolist()
    )


def _by_meaning(ranking: Ranking, words: int) -> set[int]:
    return _best(
        ranking.scores - ranking.scores[..., 2:].mean(axis=-1, keepdims=True),
        ranking.keys,
        0.08,
        8 + words // 200,
    )


def _best(scores: Floats, keys: Ints, floor: float, count: int) -> set[int]:
    scores, keys = scores[scores >= floor], keys[scores >= floor]
    return set(list(dict.fromkeys(keys[np.lexsort((keys, -scores))].tolist()))[:count])
