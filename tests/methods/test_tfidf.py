import random

import pytest
from methods.invented import WORDS, find, text_of, words
from sklearn.feature_extraction.text import TfidfVectorizer

from naql.core.settings import Settings
from naql.methods.registry import Keep, prepare


def random_sentences(seed, count):
    choose = random.Random(seed)
    return [" ".join(["the", *choose.choices(WORDS[:25], range(25, 0, -1), k=6)]) + "." for _ in range(count)]


def flagged(passages):
    return {sentence.strip() + "." for passage in passages for sentence in passage.text.split(".")[:-1]}


def test_sentences_are_flagged_as_scikit_learns_smoothed_tfidf_would():
    corpus, essay = random_sentences(1, 60), random_sentences(2, 80)
    vectoriser = TfidfVectorizer(vocabulary=WORDS[:25], smooth_idf=True).fit(corpus)
    best = (vectoriser.transform(essay) @ vectoriser.transform(corpus).T).toarray().max(axis=1)
    expected = {sentence for sentence, cosine in zip(essay, best, strict=True) if cosine > 0.7}
    assert 10 < len(expected) < 70
    assert flagged(find("tfidf", " ".join(essay), {"book": " ".join(corpus)})) == expected


def test_jaccard_compares_sets_of_words():
    corpus, essay = random_sentences(1, 60), random_sentences(2, 80)
    sets = {sentence: set(sentence[4:-1].split()) for sentence in corpus + essay}
    expected = {a for a in essay for b in corpus if len(sets[a] & sets[b]) / len(sets[a] | sets[b]) > 0.5}
    assert 10 < len(expected) < 70
    found = find("tfidf", " ".join(essay), {"book": " ".join(corpus)}, measure="jaccard", threshold=0.5)
    assert flagged(found) == expected


def test_bangla_is_split_at_the_danda_and_word_order_does_not_matter():
    source = "কৃষকেরা কচুরিপানা সাজিয়ে লম্বা ভেলা তৈরি করেন। বন্যার পানি বাড়লে ভেলাও ওপরে ওঠে।"
    reordered = "ভেলাও ওপরে ওঠে বন্যার পানি বাড়লে।"
    (passage,) = find("tfidf", f"আমার নানির বাড়ি নদীর ধারে। {reordered}", {"book": source})
    assert passage.text == reordered
    assert passage.source_text == "বন্যার পানি বাড়লে ভেলাও ওপরে ওঠে।"


def test_a_sentence_in_two_sources_counts_once():
    first, second = f"{words(0, 20)}.", f"{words(20, 20)}."
    (passage,) = find("tfidf", f"{first} {second}", {"part": second, "whole": f"{first} {second}"})
    assert (passage.source, passage.words) == ("whole", 40)


class Unread(dict):
    def __getitem__(self, name):
        raise AssertionError("a source was read")


def test_a_library_is_vectorised_once_until_it_changes(tmp_path):
    keep, sentence = Keep(tmp_path / "kept", "first"), f"{words(0, 20)}."
    assert find("tfidf", sentence, {"book": sentence}, keep)
    method = prepare(Settings("tfidf"))
    assert method(Unread(book=None), keep)(text_of(words(100, 20))) == []
    assert find("tfidf", sentence, {"book": sentence}, keep)
    with pytest.raises(AssertionError, match="a source was read"):
        method(Unread(book=None), keep._replace(stamp="second"))


def test_damaged_or_unwritable_vectors_are_made_again(tmp_path):
    keep, sentence = Keep(tmp_path, "first"), f"{words(0, 20)}."
    find("tfidf", sentence, {"book": sentence}, keep)
    (kept,) = tmp_path.iterdir()
    kept.write_bytes(kept.read_bytes()[:-9])
    assert find("tfidf", sentence, {"book": sentence}, keep)
    assert find("tfidf", sentence, {"book": sentence}, Keep(kept / "below a file", "first"))
