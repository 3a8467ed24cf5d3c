import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from naql.text.folding import fold

LETTERS = "abcdeéñüßABCÉکیہےںگآبتकखगड़िीेंकখগড়োোয়"


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Office", "office"),
        ("oﬃce", "office"),
        ("cafe\u0301", "café"),
        ("STRASSE", "Straße"),
        ("ｗｉｄｅ", "wide"),
        ("don’t", "don't"),
        ("pl\u200bagia\xadrism", "plagiarism"),
        ("рареr", "paper"),
        ("сор", "cop"),
        ("ΗΟΜΕ", "home"),
        ("привeт", "привет"),
        ("كتابي", "کتابی"),
        ("كـــتاب", "کتاب"),
        ("کِتَاب", "کتاب"),
        ("ﻛﺘﺎﺏ", "کتاب"),
        ("هوتا", "ہوتا"),
        ("می\u200cرود", "میرود"),
        ("\u095bरूर", "ज\u093cरूर"),
        ("हँसना", "हंसना"),
        ("বাংলা\u09df", "বাংলায\u09bc"),
        ("۲۰۱۸", "2018"),
        ("२०१८", "2018"),
        ("২০১৮", "2018"),
        ("3,000", "3000"),
    ],
)
def test_ways_of_typing_a_word_fold_together(typed, clean):
    assert fold(typed) == fold(clean)


@pytest.mark.parametrize(("one", "other"), [("दिन", "दीन"), ("কাল", "কল"), ("کام", "گام"), ("2.8", "28")])
def test_different_words_stay_apart(one, other):
    assert fold(one) != fold(other)


@given(st.text(LETTERS, min_size=1), st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]))
def test_unicode_normalisation_changes_nothing(word, form):
    assert fold(unicodedata.normalize(form, word)) == fold(word)


@given(st.text(LETTERS, min_size=1), st.sampled_from("\u200b\u200c\u200d\u2060\ufeff\xad"))
def test_capitals_and_invisible_characters_change_nothing(word, invisible):
    assert fold(invisible.join(word.upper())) == fold(word)


@given(st.text(LETTERS, min_size=1))
def test_folding_twice_is_folding_once(word):
    assert fold(fold(word)) == fold(word)
