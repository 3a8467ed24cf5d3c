from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from store.prose import prose, shelf

from naql import Document
from naql.store.errors import DamagedShardError
from naql.store.holding import key_of
from naql.store.scan import SENTENCE, WINDOW, Ranking
from naql.store.shard import build_shard, merge_shards, sentence_vectors
from naql.store.shard_file import open_shard, write_shard
from naql.store.vector_index import vector_query
from naql.store.word_index import word_query
from naql.text.analysis import analyse

BOOKS = [
    *shelf(8),
    Document("twin", prose(("book", 0))),
    Document("tiny", "Of it."),
    Document("one", "a " * 99),
]
ESSAY = analyse(Document("essay", " ".join(book.text[:400] for book in BOOKS)))


def rankings(shards):
    everything = np.ones(len(ESSAY), bool)
    sentences = vector_query(ESSAY, sentence_vectors(ESSAY), everything)
    by_words, by_meaning = Ranking.empty(len(ESSAY), 1), Ranking.empty(len(sentences.signs), 2, 2, 3)
    for shard in shards:
        numbers = np.arange(len(shard.keys), dtype=np.int32)
        shard.words.rank(word_query(ESSAY, everything), numbers, shard.keys, by_words)
        shard.vectors.rank(sentences, numbers, shard.keys, by_meaning)
    return by_words, by_meaning


def arrays(shard):
    return [array.tolist() for array in (shard.keys, *shard.words, *shard.vectors)]


def shards_of(order, cuts):
    bounds = [0, *sorted(cuts), len(order)]
    return [build_shard(order[start:end], lexical=False)[0] for start, end in pairwise(bounds)]


orders, cuttings = st.permutations(BOOKS), st.sets(st.integers(1, len(BOOKS) - 1))


@settings(max_examples=15)
@given(orders, cuttings)
def test_neither_sharding_nor_order_changes_a_ranking(order, cuts):
    expected = rankings(shards_of(BOOKS, ()))
    assert expected[0].scores.any()
    np.testing.assert_equal(rankings(shards_of(order, cuts)), expected)


@settings(max_examples=15)
@given(orders, cuttings, st.sets(st.sampled_from(BOOKS), max_size=len(BOOKS) - 1))
def test_merging_without_some_documents_equals_never_having_had_them(order, cuts, leaving):
    merged = merge_shards(shards_of(order, cuts), {key_of(book.name) for book in leaving})
    assert arrays(merged) == arrays(shards_of([book for book in order if book not in leaving], ())[0])


def test_four_bits_a_dimension_keep_the_cosine():
    book = analyse(BOOKS[1])
    essay = analyse(Document("essay", BOOKS[1].text.replace(" the ", " whale ").replace(" of ", " harpoon ")))
    shard = build_shard([BOOKS[1]], lexical=False)[0]
    ranking = Ranking.empty(len(essay.sentence_spans), 2, 2, 1)
    query = vector_query(essay, sentence_vectors(essay), np.ones(len(essay), bool))
    shard.vectors.rank(query, np.zeros(1, np.int32), shard.keys, ranking)
    ours, theirs = sentence_vectors(essay), sentence_vectors(book)
    assert ranking.scores[:, 0, SENTENCE, 0] == pytest.approx((ours * theirs).sum(axis=1), abs=0.02)
    windows = ours[:3].sum(axis=0), theirs[:3].sum(axis=0)
    cosine = np.dot(*windows) / np.prod(np.linalg.norm(windows, axis=1))
    assert ranking.scores[1, 0, WINDOW, 0] == pytest.approx(cosine, abs=0.02)


@pytest.mark.parametrize("books", [BOOKS, BOOKS[-2:-1]], ids=["many", "nothing to index"])
def test_a_shard_comes_back_from_disk_as_it_was(tmp_path, books):
    shard = build_shard(books, lexical=False)[0]
    assert arrays(open_shard(tmp_path, write_shard(tmp_path, shard, "model"))) == arrays(shard)


def test_a_shard_with_one_changed_bit_is_never_mapped(tmp_path):
    file = write_shard(tmp_path, build_shard(BOOKS, lexical=True)[0], None)
    path = next(tmp_path.rglob("*.shard"))
    content = bytearray(path.read_bytes())
    content[-1] ^= 1
    path.write_bytes(content)
    with pytest.raises(DamagedShardError):
        open_shard(tmp_path, file)
