"""The page on a batch: the documents ranked, and the groups that share text."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from naql.core.report import DocumentReport, Report
from naql.render.html.environment import environment

_MOST_TIES = 300
_STRIP_CELLS = 100


class Tie(NamedTuple):
    """Two members of a group, by their places in it, and the words that they share."""

    first: int
    second: int
    words: int


class Group(NamedTuple):
    members: tuple[str, ...]
    ties: list[Tie]


def overview_page(report: Report, urls: Mapping[str, str]) -> str:
    """`urls` leads from a document's name to its page."""
    template = environment().get_template("overview.html")
    return template.render(overview_context(report, urls))


def overview_context(report: Report, urls: Mapping[str, str]) -> dict[str, Any]:
    """What the template ranking.html needs."""
    documents = {document.name: document for document in report.documents}
    users = Counter(source.name for each in report.documents for source in each.sources if source.share)
    return {
        "report": report,
        "urls": urls,
        "documents": documents,
        "groups": [_group(members, documents) for members in report.groups or ()],
        "common_sources": [(name, count) for name, count in users.most_common(8) if count > 1],
        "strip": _strip,
    }


def _group(members: tuple[str, ...], documents: Mapping[str, DocumentReport]) -> Group:
    places = {name: place for place, name in enumerate(members)}
    taken: Counter[tuple[int, int]] = Counter()
    for name in members:
        for passage in documents[name].passages:
            for other in (passage.source, *passage.also_in):
                if passage.counts and other in places:
                    taken[places[name], places[other]] += passage.words
    shared: dict[tuple[int, int], int] = {}
    for (one, another), words in taken.most_common():
        shared.setdefault((min(one, another), max(one, another)), words)
    return Group(members, [Tie(*pair, words) for pair, words in shared.items()][:_MOST_TIES])


def _strip(document: DocumentReport) -> list[tuple[str, int, int]]:
    """Kind, start and width in hundredths, so that a thesis takes no more room in the page than an essay."""
    cells = set()
    for passage in document.passages:
        if passage.counts:
            start, end = (offset * _STRIP_CELLS // len(document.text) for offset in passage.span)
            cells.add((passage.kind, start, max(1, end - start)))
    return sorted(cells)
