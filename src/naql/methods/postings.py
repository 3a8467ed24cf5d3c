"""Sparse vectors of terms, and their dot products through an inverted index."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.kernel import kernel

_PAIRS_AT_ONCE = 1 << 16


class Bags(NamedTuple):
    """`size` sparse vectors, as parallel arrays in order of row."""

    size: int
    rows: Ints
    terms: Ints
    weights: Floats

    def sums(self, values: Floats) -> Floats:
        return np.bincount(self.rows, values, self.size).astype(np.float64)

    def lengths(self) -> Floats:
        return self.sums(self.weights)

    def weighted(self, weights: Floats) -> "Bags":
        return self._replace(weights=weights.astype(np.float32))

    def unit(self) -> "Bags":
        return self.weighted(self.weights / np.sqrt(self.sums(self.weights**2))[self.rows])

    def binary(self) -> "Bags":
        return self.weighted(np.ones(len(self.terms)))


class Postings(NamedTuple):
    """Bags turned about: for each distinct term, the rows that hold it."""

    terms: Ints
    bounds: Ints
    rows: Ints
    weights: Floats


class Products(NamedTuple):
    queries: Ints
    rows: Ints
    values: Floats


def count_terms(size: int, rows: Ints, terms: Ints) -> Bags:
    order = np.lexsort((terms, rows))
    rows, terms = rows[order].astype(np.int32), terms[order]
    is_first = np.ones(len(terms), bool)
    is_first[1:] = (terms[1:] != terms[:-1]) | (rows[1:] != rows[:-1])
    firsts = np.flatnonzero(is_first)
    return Bags(size, rows[firsts], terms[firsts], np.diff(firsts, append=len(terms)).astype(np.float32))


def stack(parts: Iterable[Bags]) -> tuple[Bags, Ints]:
    """All the bags in one, and the row at which each part starts, then the number of rows."""
    parts = [count_terms(0, np.empty(0, np.int32), np.empty(0, np.int64)), *parts]
    ends = np.cumsum([part.size for part in parts])
    rows = [part.rows + int(end - part.size) for part, end in zip(parts, ends, strict=True)]
    terms = np.concatenate([part.terms for part in parts])
    weights = np.concatenate([part.weights for part in parts])
    return Bags(int(ends[-1]), np.concatenate(rows), terms, weights), ends


def invert(bags: Bags) -> Postings:
    order = np.argsort(bags.terms, kind="stable")
    terms, firsts = np.unique(bags.terms[order], return_index=True)
    return Postings(terms, np.append(firsts, len(order)), bags.rows[order], bags.weights[order])


def posting_ranges(postings: Postings, terms: Ints) -> tuple[Ints, Ints]:
    """Where each term's postings start and end. A term that no row holds has none."""
    starts, ends = (postings.terms.searchsorted(terms, side) for side in ("left", "right"))
    return postings.bounds[starts], postings.bounds[ends]


def products_above(
    queries: Bags, postings: Postings, query_floors: Floats, row_floors: Floats
) -> Iterator[Products]:
    """The dot products that exceed the query's floor plus the row's, in batches of whole queries."""
    starts, ends = posting_ranges(postings, queries.terms)
    bounds = queries.rows.searchsorted(np.arange(queries.size + 1))
    floors = query_floors.astype(np.float32), row_floors.astype(np.float32)
    room = len(row_floors) + _PAIRS_AT_ONCE
    query = 0
    while query < queries.size:
        found = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.float32)
        query, count = _multiply(query, (bounds, starts, ends, queries.weights), postings[2:], floors, found)
        yield Products(found[0][:count], found[1][:count], found[2][:count])


@kernel
def _multiply(
    first: int,
    queries: tuple[Ints, Ints, Ints, Floats],
    postings: tuple[Ints, Floats],
    floors: tuple[Floats, Floats],
    found: tuple[Ints, Ints, Floats],
) -> tuple[int, int]:
    """Fill `found` from query `first` on, until the next might not fit. Gives that query, and the count."""
    bounds, starts, ends, query_weights = queries
    rows, weights = postings
    query_floors, row_floors = floors
    sums = np.zeros(len(row_floors), np.float32)
    touched = np.empty(len(row_floors) + 1, np.int32)
    count = 0
    for query in range(first, len(query_floors)):
        if count + len(row_floors) > len(found[0]):
            return query, count
        touched_count = 0
        for term in range(bounds[query], bounds[query + 1]):
            for posting in range(starts[term], ends[term]):
                row = rows[posting]
                touched[touched_count] = row
                touched_count += sums[row] == 0
                sums[row] += query_weights[term] * weights[posting]
        for row in touched[:touched_count]:
            if sums[row] > query_floors[query] + row_floors[row]:
                found[0][count], found[1][count], found[2][count] = query, row, sums[row]
                count += 1
            sums[row] = 0
    return len(query_floors), count
