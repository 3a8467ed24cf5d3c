import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from naql.text.records import Records, Spellings


def lengths():
    return Records(lambda word: np.int64(len(word)).tobytes(), np.dtype(np.int64))


@given(st.lists(st.lists(st.text("ab\0ک😀", max_size=4))))
def test_each_word_gets_its_own_record(batches):
    records = Records(lambda word: np.array(word + ".", "U5").tobytes(), np.dtype("U5"))
    for words in batches:
        assert records.of(Spellings.of(words)).tolist() == [word + "." for word in words]


def test_more_words_than_are_kept_lose_none():
    words = list(map(str, range(900_000)))
    assert lengths().of(Spellings.of(words)).tolist() == list(map(len, words))


def test_an_interrupted_look_up_leaves_no_wrong_record():
    interruptions = [KeyboardInterrupt]

    def make(word):
        if interruptions:
            raise interruptions.pop()
        return np.int64(len(word)).tobytes()

    records = Records(make, np.dtype(np.int64))
    with pytest.raises(KeyboardInterrupt):
        records.of(Spellings.of(["well", "water"]))
    assert records.of(Spellings.of(["a", "water", "well"])).tolist() == [1, 5, 4]
