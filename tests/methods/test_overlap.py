import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from naql.methods import postings
from naql.methods.overlap import containment, normalised_lcs

sequences = st.lists(st.integers(0, 4), max_size=80)


def array(values):
    return np.array(list(values), np.int64)


@pytest.mark.parametrize(
    ("source", "suspicious", "n", "expected"),
    [
        (b"abcd", b"abcdxyz", 1, 1.0),
        (b"abcdxyzw", b"abcd", 1, 0.5),
        (b"aaab", b"a", 1, 0.5),
        (b"abcd", b"cdab", 2, 2 / 3),
        (b"abcd", b"dcba", 2, 0.0),
        (b"abc", b"abc", 5, 0.0),
    ],
)
def test_containment_is_the_share_of_the_sources_distinct_ngrams(source, suspicious, n, expected):
    assert containment(array(source), array(suspicious), n) == pytest.approx(expected)


@given(sequences, sequences)
def test_lcs_is_that_of_the_textbook_table_over_the_shorter_length(first, second):
    row = [0] * (len(second) + 1)
    for word in first:
        above, row = row, [0]
        for place, other in enumerate(second):
            row.append(above[place] + 1 if word == other else max(above[place + 1], row[place]))
    assert normalised_lcs(array(first), array(second)) == row[-1] / max(1, min(len(first), len(second)))


@given(st.lists(sequences, max_size=6), st.lists(sequences, max_size=6), st.integers(0, 90))
def test_sparse_products_are_those_of_dense_matrices(queries, rows, floor):
    def bags(lists):
        each = (postings.count_terms(1, np.zeros(len(terms), np.int32), array(terms)) for terms in lists)
        return postings.stack(each)[0]

    def dense(lists):
        return np.array([np.bincount(array(terms), minlength=5) for terms in lists]).reshape(-1, 5)

    found = np.zeros((len(queries), len(rows)))
    floors = np.full(len(queries), floor), np.arange(len(rows))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(postings, "_PAIRS_AT_ONCE", 2)
        for batch in postings.products_above(bags(queries), postings.invert(bags(rows)), *floors):
            found[batch.queries, batch.rows] += batch.values
    products = dense(queries) @ dense(rows).T
    assert (found == np.where(products > floor + floors[1], products, 0)).all()
