"""Choosing the few sources that are worth aligning with a document, passage by passage.

Each channel names every source with plain evidence, and then as many of the next best as the document's
length pays for.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Bools, Floats, Ints
from naql.core.workers import Workers
from naql.store.collection import Collection
from naql.store.holding import key_of
from naql.store.scan import SLOT_WORDS, Ranking
from naql.store.shard import sentence_vectors
from naql.store.vector_index import asked_sentences, vector_query
from naql.store.word_index import word_query
from naql.text.analysis import Text

# Aligning with all of so few costs about as much as choosing among them.
FEW_SOURCES, _FEW_CHARACTERS = 24, 400_000

_SOURCES_A_SENTENCE = 16
_LEADS_A_SOURCE = 6
_STANDOUT_MARGIN, _STANDOUTS, _WORDS_A_STANDOUT = 0.2, 5, 2000

# A cosine counts by its margin over the also-rans, who share only the topic. The bounds are for sources in
# the sentence's language and in another. The upper keeps many copies of a text from hiding each other.
_FIRST_ALSO_RAN = 6
_LOWEST_BASELINE = np.array([0.45, 0.34]).reshape(2, 1, 1)
_HIGHEST_BASELINE = np.array([0.74, 0.52]).reshape(2, 1, 1)
_WORTH_OF_SENTENCE_AND_WINDOW = np.array([1, 0.85]).reshape(2, 1)


class Lead(NamedTuple):
    """Why a source is a candidate."""

    offsets: tuple[int, ...] = ()
    """Where in its text to look first. With none, look everywhere."""
    places: tuple[int, ...] = ()
    """The words of the document that those answer to."""
    margin: float = 0
    """How far its meaning stands out from the other sources', if it was chosen for that."""

    @property
    def by_words_alone(self) -> bool:
        return bool(self.offsets) and not self.margin


Leads = dict[str, Lead]


class Bar(NamedTuple):
    """What a channel's score must reach."""

    plain: float
    doubtful: float
    words_a_doubt: int
    """One more doubtful source is tried for each so many words of the document."""


class Effort(NamedTuple):
    words: Bar
    meaning: Bar
    doubts: int
    """How many doubtful sources each channel tries for even the shortest document."""
    depth: int
    """How many sources may hold the same words."""
    same_language_cost: float = 0
    """Taken off a margin where the words could have told too."""


THOROUGH = Effort(Bar(30, 0, 120), Bar(0.25, 0.02, 250), doubts=8, depth=24)
SPARING = Effort(Bar(30, 25, 500), Bar(0.22, 0.14, 1000), doubts=1, depth=8, same_language_cost=0.06)
"""For comparing many documents with each other, where a pair has two chances of being chosen."""


class Query(NamedTuple):
    text: Text
    lexical: bool
    wanted: Bools | None = None
    """The words to look for, if not all."""
    effort: Effort = THOROUGH

    @property
    def wanted_words(self) -> Bools:
        return np.ones(len(self.text), bool) if self.wanted is None else self.wanted


def prepare_retrieval(collections: Sequence[Collection], lexical: bool, pool: Workers) -> None:
    if not _are_few(collections):
        for collection in collections:
            collection.prepare(lexical, pool)


def retrieve(query: Query, collections: Sequence[Collection], left_out: Sequence[set[str]]) -> list[Leads]:
    """The candidates in each collection. Those `left_out` of it take no place in any ranking."""
    if _are_few(collections):
        found = [dict.fromkeys(collection.names(), Lead()) for collection in collections]
    else:
        leads = _leads(query, *_rank(query, collections, left_out))
        found = [{name: leads[key_of(name)] for name in each.names_of(leads)} for each in collections]
    return [
        {name: lead for name, lead in of_one.items() if name not in passed_over}
        for of_one, passed_over in zip(found, left_out, strict=True)
    ]


def standouts(leads: Leads, text: Text) -> list[str]:
    """The few sources whose meaning stands out most, best first."""
    names = sorted(
        (name for name in leads if leads[name].margin >= _STANDOUT_MARGIN),
        key=lambda name: -leads[name].margin,
    )
    return names[: _STANDOUTS + len(text) // _WORDS_A_STANDOUT]


def _are_few(collections: Sequence[Collection]) -> bool:
    totals = [collection.totals() for collection in collections]
    sources, characters = sum(total[0] for total in totals), sum(total[1] for total in totals)
    return sources <= 2 or (sources <= FEW_SOURCES and characters <= _FEW_CHARACTERS)


def _rank(
    query: Query, collections: Sequence[Collection], left_out: Sequence[set[str]]
) -> tuple[Ranking, Ranking | None]:
    text = query.text
    words = word_query(text, query.wanted_words)
    by_words = Ranking.empty(len(text) // SLOT_WORDS + 1, query.effort.depth)
    sentences = None if query.lexical else vector_query(text, sentence_vectors(text), query.wanted_words)
    by_meaning = Ranking.empty(len(sentences.signs), 2, 2, _SOURCES_A_SENTENCE) if sentences else None
    for collection, names in zip(collections, left_out, strict=True):
        passed_over = np.fromiter(map(key_of, names), np.int64)
        for shard in collection.shards(query.lexical):
            numbers = np.arange(len(shard.keys), dtype=np.int32)
            numbers[np.isin(shard.keys, passed_over)] = -1
            shard.words.rank(words, numbers, shard.keys, by_words)
            if sentences and by_meaning and shard.vectors:
                shard.vectors.rank(sentences, numbers, shard.keys, by_meaning)
    return by_words, by_meaning


def _leads(query: Query, by_words: Ranking, by_meaning: Ranking | None) -> dict[int, Lead]:
    slots = np.arange(len(by_words.scores)) * SLOT_WORDS
    leads = {
        key: lead._replace(margin=0) for key, lead in _chosen(by_words, slots, query.effort.words, query)
    }
    if by_meaning:
        margins = _margins(by_meaning.scores)
        margins[:, 0] -= query.effort.same_language_cost
        asked = query.text.sentence_bounds[:-1][asked_sentences(query.text, query.wanted_words)]
        for key, lead in _chosen(by_meaning._replace(scores=margins), asked, query.effort.meaning, query):
            offsets, places, _ = leads.get(key, Lead())
            leads[key] = Lead(offsets + lead.offsets, places + lead.places, lead.margin)
    return leads


def _margins(cosines: Floats) -> Floats:
    also_rans = np.maximum(cosines[..., _FIRST_ALSO_RAN:], _LOWEST_BASELINE).mean(axis=-1, keepdims=True)
    return (cosines - np.minimum(also_rans, _HIGHEST_BASELINE)) * _WORTH_OF_SENTENCE_AND_WINDOW


def _chosen(ranking: Ranking, places: Ints, bar: Bar, query: Query) -> Iterator[tuple[int, Lead]]:
    """The best sources' keys, each with its best few hits and its best score. Each part has a place."""
    passing = np.nonzero(ranking.scores > bar.doubtful)
    scores, keys, offsets = ranking.scores[passing], ranking.keys[passing], ranking.offsets[passing]
    plain = len(np.unique(keys[scores >= bar.plain]))
    wanted = plain + query.effort.doubts + len(query.text) // bar.words_a_doubt
    order = np.lexsort((keys, -scores))
    hits: defaultdict[int, list[int]] = defaultdict(list)
    for key, hit in zip(keys[order].tolist(), order.tolist(), strict=True):
        hits[key].append(hit)
    for key, found in islice(hits.items(), wanted):
        best = found[:_LEADS_A_SOURCE]
        here = places[passing[0][best]]
        yield key, Lead(tuple(offsets[best].tolist()), tuple(here.tolist()), float(scores[best[0]]))
