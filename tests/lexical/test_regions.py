from random import Random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from naql.core.document import Document
from naql.lexical.chains import Costs, find_chains
from naql.lexical.matches import compare
from naql.lexical.regions import find_regions
from naql.text.analysis import analyse

WORDS = [
    "the",
    "of",
    "and",
    "lantern",
    "harbour",
    "copper",
    "violin",
    "meadow",
    "glacier",
    "saffron",
    "pilgrim",
    "anvil",
    "orchard.",
    "cellar.",
]


def text_of(words):
    return analyse(Document("text", " ".join(words)), "en")


def test_a_chain_pays_for_what_it_skips_and_ends_where_it_cannot():
    here, there = np.array([0, 1, 4, 30], np.int32), np.array([10, 11, 15, 41], np.int32)
    chains = find_chains(here, there, np.full(4, 5, np.float32), Costs(1.0, 0.5, 40, 4.0))
    assert chains.boxes.tolist() == [[0, 5, 10, 16], [30, 31, 41, 42]]
    assert chains.scores.tolist() == [12.5, 5.0]
    assert chains.of_match.tolist() == [0, 0, 0, 1]


def test_a_repeated_word_makes_only_a_few_matches_for_each_use():
    _, _, matches = compare(text_of(["echo"] * 20_000), text_of(["echo"] * 30_000))
    assert 20_000 <= len(matches.here) <= 10 * 20_000


def test_a_copy_is_found_however_often_its_words_came_before():
    random = Random(0)
    source = random.choices(WORDS, k=20_000)
    regions = find_regions(text_of(source[19_000:19_060]), text_of(source), 10)
    assert ((0, 60), (19_000, 19_060)) in [(region.words, region.source_words) for region in regions]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=150), st.randoms(use_true_random=False))
def test_regions_lie_inside_both_texts_and_link_equal_stems(words, random):
    text, source = text_of(words), text_of([word for word in words * 2 if random.random() < 0.8] or words)
    for region in find_regions(text, source, 1):
        assert 0 <= region.words.start < region.words.end <= len(text)
        assert 0 <= region.source_words.start < region.source_words.end <= len(source)
        assert np.isfinite(region.features).all()
        linked = np.flatnonzero(region.partners >= 0)
        assert (text.stems[region.words.start + linked] == source.stems[region.partners[linked]]).all()
