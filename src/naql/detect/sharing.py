"""Passages between equals, where neither document is known to be the source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from naql.core.document import Span
from naql.core.passage import Link, Passage
from naql.core.report import DocumentReport
from naql.detect.overlaps import remainders
from naql.detect.passages import make_passage
from naql.text.analysis import Text

_CLOSENESS = {"verbatim": 1.0, "paraphrase": 0.7, "translation": 0.6}


def mirrored(passage: Passage, text: Text, source: Text) -> Passage:
    """A passage of `text` as `source` sees it."""
    mirror = make_passage(source, text, passage.source_span, passage.span, passage.strength)
    return replace(
        mirror, kind=passage.kind, links=_turned(passage.links), sentences=_turned(passage.sentences)
    )


def without(
    text: Text, passages: Iterable[Passage], spans: Sequence[Span], min_words: int
) -> Iterator[Passage]:
    """What is left of the passages outside `spans`, which are in order."""
    for passage in passages:
        touching = [span for span in spans if span.overlap(passage.span)]
        yield from remainders(text, passage, touching, min_words) if touching else [passage]


def strongest_first(passages: Iterable[Passage]) -> list[Passage]:
    return sorted(
        passages, key=lambda one: (-one.words * _CLOSENESS[one.kind], one.source, one.span, one.source_span)
    )


def groups_of(documents: Sequence[DocumentReport]) -> tuple[tuple[str, ...], ...]:
    """Join two documents where text that they share counts in both: quoting the same line joins nobody."""
    counted = {each.name: [passage for passage in each.passages if passage.counts] for each in documents}
    neighbours = defaultdict(set)
    for name, passages in counted.items():
        for partner in {partner for passage in passages for partner in _partners(name, passage, counted)}:
            neighbours[name].add(partner)
            neighbours[partner].add(name)
    groups = []
    while neighbours:
        group, edge = set(), {next(iter(neighbours))}
        while edge:
            group |= edge
            edge = set().union(*map(neighbours.pop, edge)) - group
        groups.append(tuple(sorted(group)))
    return tuple(sorted(groups))


def _partners(name: str, passage: Passage, counted: Mapping[str, list[Passage]]) -> Iterator[str]:
    if any(passage.source_span.overlap(theirs.span) for theirs in counted[passage.source]):
        yield passage.source
    for other in passage.also_in:
        if any(name in (theirs.source, *theirs.also_in) for theirs in counted[other]):
            yield other


def _turned(links: Iterable[Link]) -> tuple[Link, ...]:
    return tuple(sorted(Link(link.source_start, link.source_end, link.start, link.end) for link in links))
