"""A Report as text to read in a terminal."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from naql.core.passage import Passage
from naql.core.report import DocumentReport, Report
from naql.render import wording
from naql.render.wording import counted, percent

HEADING = "naql similarity report"
_LONGEST_EXCERPT = 700
# Control characters and direction overrides would let a document rewrite the screen.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_BOLD, _DIM, _YELLOW, _CYAN = "1", "2", "33", "36"


def report_text(report: Report, width: int = 100, colour: bool = False) -> str:
    return "\n".join(_Screen(max(width, 40), colour).report(report)) + "\n"


@dataclass(frozen=True)
class _Screen:
    width: int
    colour: bool

    def report(self, report: Report) -> Iterator[str]:
        yield from self.lines(HEADING, style=_DIM)
        for document in report.documents:
            yield ""
            yield from self.document(document, wording.named_sources(document, report.settings))
        # The summary comes last, where the terminal comes to rest.
        if len(report.documents) > 1:
            yield ""
            yield from self.summary(report)
        if report.groups is not None:
            yield ""
            yield from self.groups(report.groups)
        yield ""
        for warning in report.warnings:
            yield from self.lines(warning, "! ", _YELLOW)
        yield from self.lines(wording.CAUTION, style=_DIM)
        yield from self.lines(wording.made_by(report.settings), style=_DIM)

    def document(self, document: DocumentReport, named: int) -> Iterator[str]:
        if document.similarity is None:
            yield from self.lines(f"{document.name}: could not be read, so it was not checked", style=_BOLD)
        else:
            part = " of the part that could be read" if document.status == "partly-read" else ""
            facts = wording.extent(document.words, document.language)
            yield from self.lines(
                f"{document.name}: {percent(document.similarity)} similarity{part} ({facts})", style=_BOLD
            )
        for warning in document.warnings:
            yield from self.lines(warning, "  ! ", _YELLOW)
        for kind, count in Counter(disguise.kind for disguise in document.disguises).items():
            yield from self.lines(f"Possible disguise: {kind} in {counted(count, 'place')}", "  ! ", _YELLOW)
        if document.left_out:
            yield from self.lines(f"Left out as the same work: {', '.join(document.left_out)}", "  ", _DIM)
        if document.similarity is not None and not document.passages:
            yield "  No matching passages."
        sources = document.sources
        for source in sources[:named]:
            yield from self.lines(source.name, f"  {percent(source.share):>5}  ")
        if pooled := sources[named:]:
            share = percent(sum(source.share for source in pooled))
            yield f"  {share:>5}  other ({counted(len(pooled), 'source')})"
        for number, passage in enumerate(document.passages, 1):
            yield ""
            yield from self.passage(number, passage)

    def passage(self, number: int, passage: Passage) -> Iterator[str]:
        facts = [
            wording.kind_label(passage),
            counted(passage.words, "word"),
            f"{passage.strength} match",
            wording.ATTRIBUTIONS[passage.attribution],
        ]
        yield from self.lines("; ".join(facts), f"  {number}. ", _BOLD if passage.counts else _DIM)
        yield from self.excerpt("In the document", passage.page, passage.text)
        yield from self.excerpt(f"In {passage.source}", passage.source_page, passage.source_text)
        if passage.edits:
            yield from self.lines(f"Changes: {', '.join(passage.edits)}", "     ", _DIM)
        if passage.also_in:
            yield from self.lines(f"Also in: {wording.some_of(passage.also_in)}", "     ", _DIM)

    def excerpt(self, place: str, page: int | None, text: str) -> Iterator[str]:
        yield from self.lines(f"{place}, page {page}:" if page else f"{place}:", "     ", _CYAN)
        if len(text) > _LONGEST_EXCERPT:
            opening, ending = text[:450].rsplit(None, 1)[0], text[-200:].split(None, 1)[-1]
            text = f"{opening} [… {len(text) - len(opening) - len(ending):,} characters …] {ending}"
        yield from self.lines(text, "       ")

    def summary(self, report: Report) -> Iterator[str]:
        yield from self.lines(f"Summary of {counted(len(report.documents), 'document')}", style=_BOLD)
        for document in wording.ranked(report.documents):
            flags = ["only partly read"] * (document.status == "partly-read")
            flags += ["possible disguise"] * bool(document.disguises)
            note = f" ({', '.join(flags)})" if flags else ""
            yield from self.lines(document.name + note, f"  {wording.score(document):>8}  ")

    def groups(self, groups: tuple[tuple[str, ...], ...]) -> Iterator[str]:
        yield from self.lines("Documents that share text" if groups else "No groups share text.", style=_BOLD)
        for number, group in enumerate(groups, 1):
            yield from self.lines(", ".join(group), f"  {number}. ")

    def lines(self, text: str, lead: str = "", style: str = "") -> Iterator[str]:
        printable = _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))
        for line in textwrap.wrap(
            printable,
            self.width,
            initial_indent=lead,
            subsequent_indent=" " * len(lead),
            break_on_hyphens=False,
        ):
            yield f"\x1b[{style}m{line}\x1b[0m" if style and self.colour else line
