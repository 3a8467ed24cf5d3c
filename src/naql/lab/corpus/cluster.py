"""Grouping documents by topic with Infomap."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from naql.core.arrays import Floats
from naql.core.errors import import_extra
from naql.lab.corpus.prose import Prose

NEIGHBOURS = 10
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
    for index, row in zip(strays, _cosines(vectors[strays], vectors[placed]), strict=True):
        labels[index] = labels[placed[row.argmax()]]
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
    links = {}
    for index, row in enumerate(_cosines(vectors, vectors)):
        row[index] = 0
        related = np.flatnonzero(row)
        for other in related[np.argsort(-row[related], kind="stable")[:NEIGHBOURS]].tolist():
            # Rounded, so that another processor's last digit does not change the corpus.
            links[min(index, other), max(index, other)] = round(float(row[other]), 6)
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
    return sparse.csr_array((weights, (rows, columns)), shape=(len(documents), len(holders) + 1))


def _cosines(vectors: Any, others: Any) -> Iterator[Floats]:
    columns = others.T.tocsr()
    for start in range(0, vectors.shape[0], _BLOCK):
        yield from (vectors[start : start + _BLOCK] @ columns).toarray()
