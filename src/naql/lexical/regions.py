"""The word channel from end to end: two texts in, regions that may be reuse out."""

from typing import NamedTuple

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.document import Span
from naql.lexical.chains import Chains, Costs, find_chains
from naql.lexical.ends import find_ends, find_insertion
from naql.lexical.features import word_features
from naql.lexical.links import Links, link
from naql.lexical.matches import Matches, Side, compare
from naql.lexical.merging import join_far, merge
from naql.lexical.summaries import find_summaries
from naql.text.analysis import Text

_COSTS = Costs(skip=0.5, drift=0.42, reach=40, least_score=8.0)
_LEAST_SCORE_OF_A_WORD = 1.4
_LEAST_SCORE = 22.0
_MOST_READINGS_OF_A_WORD = 3


class Region(NamedTuple):
    words: Span
    source_words: Span
    partners: Ints
    """For each of `words`, its place in the source or -1."""
    features: Floats
    is_summary: bool


def find_regions(text: Text, source: Text, min_words: int) -> list[Region]:
    """Regions may overlap. Whether one is reuse is for the caller to judge."""
    side, source_side, matches = compare(text, source)
    least_score = min(_LEAST_SCORE, _LEAST_SCORE_OF_A_WORD * min_words)
    chains = find_chains(*matches, _COSTS._replace(least_score=min(least_score, _COSTS.least_score)))
    merged = merge(chains)
    found = [(*part, False) for part in _copies(side, source_side, matches, merged, least_score)]
    if len(merged.scores) > 2:
        found += [
            (*part, False)
            for part in _copies(side, source_side, matches, join_far(matches, merged), least_score)
        ]
    if len(chains.scores) > 1:
        found += [(*part, True) for part in find_summaries(side, source_side, matches, chains)]
    regions = []
    for box, links, is_summary in found:
        start, end, source_start, source_end = box.tolist()
        if end - start >= min_words:
            features, partners = word_features(side, source_side, box, links)
            regions.append(
                Region(Span(start, end), Span(source_start, source_end), partners, features, is_summary)
            )
    return regions


def link_words(text: Text, source: Text, words: Span, source_words: Span) -> Ints:
    """For ranges known to belong together, the partner of each of `words` in the source, or -1."""
    unlinked = np.full(words.length, -1, np.int32)
    if not words.length or not source_words.length:
        return unlinked
    side, source_side, (here, there, gains) = compare(text.part(words), source.part(source_words))
    chains = find_chains(here, there, gains, _COSTS._replace(least_score=2.0))
    if not len(chains.scores):
        return unlinked
    # Each word starts from its best chain.
    chained = np.flatnonzero(chains.of_match >= 0)
    chained = chained[np.lexsort((chains.of_match[chained], here[chained]))]
    chained = chained[np.diff(here[chained], prepend=-1) > 0]
    box = np.array([0, words.length, 0, source_words.length], np.int32)
    partners = link(side, source_side, box, here[chained], there[chained]).partners
    return np.where(partners >= 0, partners + source_words.start, unlinked)


def _copies(
    side: Side, source: Side, matches: Matches, chains: Chains, least_score: float
) -> list[tuple[Ints, Links]]:
    copies = []
    readings = np.zeros(len(side.stems), np.int32)
    for chain in np.flatnonzero(chains.scores >= least_score).tolist():
        box = chains.boxes[chain]
        # A refrain aligns with each of its repeats, and only the best few matter.
        if readings[box[0] : box[1]].min() >= _MOST_READINGS_OF_A_WORD:
            continue
        readings[box[0] : box[1]] += 1
        first, last = matches.here.searchsorted(box[:2])
        own = first + np.flatnonzero(chains.of_match[first:last] == chain)
        links = link(side, source, box, matches.here[own], matches.there[own])
        box = find_ends(side, source, box, links)
        if box[0] < box[1] and box[2] < box[3]:
            copies += [(_exact(part, links), links) for part in _parts(side, source, box, links)]
    return copies


def _parts(side: Side, source: Side, box: Ints, links: Links) -> list[Ints]:
    """The box, less any sentences of the writer's own that lie inside it."""
    parts, waiting = [], [box]
    while waiting:
        box = waiting.pop()
        start, end = box[:2].tolist()
        insertion = Span(*find_insertion(side.sentence_bounds, box, links))
        if not insertion.length:
            parts.append(box)
            continue
        for words in (Span(start, insertion.start), Span(insertion.end, end)):
            here = slice(words.start - links.first, words.end - links.first)
            partners = links.partners[here]
            sure = np.sort(partners[(links.worth[here] > 2) & (partners >= box[2]) & (partners < box[3])])
            if len(sure) > 2:
                strays = min(len(sure) // 10, 5)
                part = np.array([*words, sure[strays], sure[-1 - strays] + 1], np.int32)
                own = Links(words.start, partners, links.worth[here])
                part = find_ends(side, source, part, own)
                waiting += [part] if part[0] < part[1] and part[2] < part[3] else []
    return parts


def _exact(box: Ints, links: Links) -> Ints:
    """An unbroken copy ends in the source where it ends in the document, sentence or no sentence."""
    partners = links.partners[box[0] - links.first : box[1] - links.first]
    if (
        partners[0] >= 0
        and partners[-1] - partners[0] == len(partners) - 1
        and (np.diff(partners) == 1).all()
    ):
        return np.array([box[0], box[1], partners[0], partners[-1] + 1], np.int32)
    return box
