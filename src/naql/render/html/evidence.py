"""The page on one document: its text beside the sources' text."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain
from typing import Literal, NamedTuple

from markupsafe import Markup

from naql.core.document import Disguise
from naql.core.passage import Passage
from naql.core.report import DocumentReport, Report
from naql.render import wording
from naql.render.html.environment import environment
from naql.render.html.markup import Wrap, paragraphs

_CONTEXT = 200
"""Characters on each side. More would push the match itself out of its card's first lines."""


class ReviewLink(NamedTuple):
    """Where the web app keeps a reader's dismissals, and the indexes of the passages dismissed so far."""

    url: str
    dismissed: Sequence[int]


class ListedSource(NamedTuple):
    number: int
    name: str
    share: float
    pooled: bool

    @property
    def colour(self) -> str:
        return "s0" if self.pooled else f"s{(self.number - 1) % wording.MOST_NAMED_SOURCES + 1}"


@dataclass(frozen=True)
class Match:
    """A passage as the page shows it."""

    index: int
    passage: Passage
    source: ListedSource

    @property
    def classes(self) -> str:
        uncounted = "" if self.passage.counts else " uncounted"
        return f"{self.source.colour} {self.passage.kind} is-{self.passage.attribution}{uncounted}"

    @property
    def label(self) -> str:
        return f"Match {self.index + 1}: {wording.kind_label(self.passage)}, {self.source.name}"

    @property
    def glossed_side(self) -> Literal["own", "theirs"] | None:
        """The side of a translation that gets the other's words under its own. The page is in English."""
        if self.passage.kind != "translation" or not self.passage.links:
            return None
        return "own" if self.passage.source_language == "en" else "theirs"

    def own_glosses(self) -> list[Wrap]:
        return self._linked_words("own") if self.glossed_side == "own" else []

    def own_text(self) -> Markup:
        passage = self.passage
        return paragraphs(passage.text, passage.language, [self._linked_words("own")], passage.start)

    def source_text(self) -> Markup:
        passage = self.passage
        mark = Wrap(passage.source_start, passage.source_end, f'<mark class="{self.classes}">', "</mark>")
        before, after = passage.source_before, passage.source_after
        if len(before) > _CONTEXT:
            before = "… " + before[-_CONTEXT:].split(" ", 1)[-1]
        if len(after) > _CONTEXT:
            after = after[:_CONTEXT].rsplit(" ", 1)[0] + " …"
        text = before + passage.source_text + after
        return paragraphs(
            text,
            passage.source_language,
            [[mark], self._linked_words("theirs")],
            passage.source_start - len(before),
        )

    def _linked_words(self, side: Literal["own", "theirs"]) -> list[Wrap]:
        passage = self.passage
        # In a verbatim passage every word is linked, so picking them out tells nothing.
        if passage.kind == "verbatim":
            return []
        if side == "own":
            links = [(link[:2], link[2:]) for link in passage.links]
            other, origin = passage.source_text, passage.source_start
        else:
            links = [(link[2:], link[:2]) for link in passage.links]
            other, origin = passage.text, passage.start
        if side != self.glossed_side:
            return _apart(Wrap(*span, "<b>", "</b>") for span, _ in links)
        return _apart(_gloss(span, other[start - origin : end - origin]) for span, (start, end) in links)

    def mark(self) -> Wrap:
        passage = self.passage
        note = "" if passage.attribution == "none" else f" {passage.attribution}"
        tag = (
            f'<a class="tag {self.classes}" href="#match-{self.index}" data-match="{self.index}" '
            f'data-label="{self.source.number}{note}" aria-label="{escape(self.label)}"></a>'
        )
        opening = f'<mark class="{self.classes}" data-match="{self.index}">'
        return Wrap(passage.start, passage.end, opening, "</mark>", tag)


def evidence_page(
    report: Report,
    document: DocumentReport,
    overview_url: str | None = None,
    review: ReviewLink | None = None,
) -> str:
    sources = _listed_sources(document, wording.named_sources(document, report.settings))
    matches = [
        Match(index, passage, sources[passage.source]) for index, passage in enumerate(document.passages)
    ]
    glosses = [gloss for match in matches for gloss in match.own_glosses()]
    disguises: dict[str, list[Disguise]] = defaultdict(list)
    for disguise in document.disguises:
        disguises[disguise.kind].append(disguise)
    return (
        environment()
        .get_template("evidence.html")
        .render(
            report=report,
            document=document,
            sources=list(sources.values()),
            matches=matches,
            disguises=disguises,
            disguised=[(disguise.start, disguise.end) for disguise in document.disguises],
            text=paragraphs(document.text, document.language, [[match.mark() for match in matches], glosses]),
            overview_url=overview_url,
            review=review,
            identity=_identity(document),
            flat=lambda rows: ",".join(map(str, chain.from_iterable(rows))),
        )
    )


def _listed_sources(document: DocumentReport, named: int) -> dict[str, ListedSource]:
    return {
        source.name: ListedSource(number, source.name, source.share, pooled=number > named)
        for number, source in enumerate(document.sources, 1)
    }


def _gloss(span: tuple[int, int], word: str) -> Wrap:
    """Not <ruby>, in which Chromium pulls the vowel signs of Hindi and Bangla away from their letters."""
    return Wrap(
        *span, f'<span class="glossed" dir="auto"><span data-gloss="{escape(word)}">', "</span></span>"
    )


def _apart(wraps: Iterable[Wrap]) -> list[Wrap]:
    kept: list[Wrap] = []
    for wrap in sorted(wraps):
        if not kept or wrap.start >= kept[-1].end:
            kept.append(wrap)
    return kept


def _identity(document: DocumentReport) -> str:
    """The name under which a browser remembers dismissals. Other findings get another name."""
    findings = (document.name, document.text, [(each.span, each.source) for each in document.passages])
    return hashlib.sha256(ascii(findings).encode()).hexdigest()[:20]
