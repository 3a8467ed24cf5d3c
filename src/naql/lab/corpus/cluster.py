"""Grouping documents by topic with Infomap."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from naql.core.errors import import_extra
from naql.lab.corpus.prose import Prose

NEIGHBOURS = 10
# A term that more documents share says little of one topic, and would make the work quadratic.
_MOST_HOLDERS = 200
_BLOCK = 256
_INFOMAP_SEEDS = 2**31 - 1


def cluster(documents: Sequence[Prose], seed: int) -> list[list[Prose]]:
    """Clusters of two or more. A document that Infomap leaves alone joins the one most like it."""
    vectors = _vectors(documents)
    if uses_categories(documents):
        labels = _modules(_category_links(documents), seed, len(documents), is_bipartite=True)
    else:
        labels = _modules(_similarity_links(vectors), seed, len(documents), is_bipartite=False)
    sizes = Counter(labels.values())
    labels = {index: label for index, label in labels.items() if sizes[label] > 1}
    if not labels:
        return [list(documents)]
    placed = sorted(labels)
    strays = [index for index in range(len(documents)) if index not in labels]
    for index, nearest in zip(strays, _nearest(vectors[strays], vectors[placed], 1), strict=True):
        labels[index] = labels[placed[next(iter(nearest), 0)]]
    clusters = defaultdict(list)
    for index, document in enumerate(documents):
        clusters[labels[index]].append(document)
    return list(clusters.values())


def uses_categories(documents: Sequence[Prose]) -> bool:
    """Whether at least half of the documents share a category with another."""
    sizes = Counter(category for document in documents for category in set(document.categories))
    linked = sum(any(sizes[category] > 1 for category in document.categories) for document in documents)
    return 2 * linked >= len(documents)


def _modules(
    links: list[tuple[int, int, float]], seed: int, documents: int, is_bipartite: bool
) -> dict[int, int]:
    infomap = import_extra("infomap", "corpus")
    if not links:
        return {}
    network = infomap.Network()
    if is_bipartite:
        network.bipartite_start_id = documents
    network.add_links(links)
    modules = infomap.run(network, two_level=True, seed=1 + seed % _INFOMAP_SEEDS).modules()
    return {node: module for node, module in modules.items() if node < documents}


def _category_links(documents: Sequence[Prose]) -> list[tuple[int, int, float]]:
    nodes: dict[str, int] = {}
    return [
        (index, nodes.setdefault(category, len(documents) + len(nodes)), 1.0)
        for index, document in enumerate(documents)
        for category in sorted(set(document.categories))
    ]


def _similarity_links(vectors: Any) -> list[tuple[int, int, float]]:
    links = {
        (min(index, other), max(index, other)): cosine
        for index, nearest in enumerate(_nearest(vectors, vectors, NEIGHBOURS + 1))
        for other, cosine in nearest.items()
        if other != index
    }
    return [(*ends, weight) for ends, weight in links.items()]


def _vectors(documents: Sequence[Prose]) -> Any:
    """Unit TF-IDF rows."""
    sparse = import_extra("scipy.sparse", "corpus")
    terms = np.concatenate([document.terms for document in documents])
    _, columns, holders = np.unique(terms, return_inverse=True, return_counts=True)
    rows = np.repeat(np.arange(len(documents)), [len(document.terms) for document in documents])
    weights = np.concatenate([document.term_weights for document in documents])
    weights *= np.log1p(len(documents) / holders)[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    weights[holders[columns] > _MOST_HOLDERS] = 0
    vectors = sparse.csr_array((weights, (rows, columns)), shape=(len(documents), len(holders) + 1))
    vectors.eliminate_zeros()
    return vectors


def _nearest(vectors: Any, others: Any, count: int) -> Iterator[dict[int, float]]:
    """For each row of `vectors`, the nearest rows of `others` with their cosines."""
    columns = others.T.tocsr()
    for start in range(0, vectors.shape[0], _BLOCK):
        block = vectors[start : start + _BLOCK] @ columns
        for first, stop in pairwise(block.indptr.tolist()):
            # Rounded, so that another processor's last digit does not change the corpus.
            cosines, rows = block.data[first:stop].astype(float).round(5), block.indices[first:stop]
            best = np.lexsort((rows, -cosines))[:count]
            yield dict(zip(rows[best].tolist(), cosines[best].tolist(), strict=True))
