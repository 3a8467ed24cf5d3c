"""What every translator offers, and the translation that it returns."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from naql.core.document import Document, Span
from naql.core.passage import Link
from naql.text.languages import UNKNOWN

if TYPE_CHECKING:
    from naql.text.analysis import Text


class Segment(NamedTuple):
    """A stretch of the original that is translated on its own."""

    span: Span
    language: str


@dataclass(frozen=True)
class Translation:
    document: Document
    links: tuple[Link, ...]
    """Each sentence of the translation, with the original's as its source."""
    translator: str

    def original_span(self, span: Span) -> Span:
        """The whole sentences of the original that `span` of the translation renders."""
        first = bisect_right(self.links, span.start, key=attrgetter("end"))
        last = bisect_left(self.links, span.end, key=attrgetter("start")) - 1
        return Span(self.links[first].source_start, self.links[last].source_end)


class Translator(ABC):
    name: str
    """How output credits it."""
    is_gloss = False
    """A gloss swaps words one by one. It must never be shown as a translation."""

    @abstractmethod
    def translate_sentences(self, sentences: Sequence[str], source: str, target: str) -> list[str]:
        """One line of language `target` for each line of language `source`."""

    def segments(self, text: Text, target: str) -> list[Segment]:
        spans = text.sentence_spans.tolist()
        return [
            Segment(Span(*span), language)
            for span, language in zip(spans, text.sentence_languages, strict=True)
        ]

    def translate(self, text: Text, target: str = "en") -> Translation:
        """Sentences that are already in `target` stay as they are, and so do paragraph breaks."""
        original = text.document.text
        segments = self.segments(text, target)
        parts: list[str] = []
        links: list[Link] = []
        end = 0
        for (span, _), sentence in zip(segments, self._render(original, segments, target), strict=True):
            gap = _gap(original[links[-1].source_end : span.start]) if links else ""
            start = end + len(gap)
            end = start + len(sentence)
            parts += [gap, sentence]
            links.append(Link(start, end, *span))
        return Translation(Document(text.document.name, "".join(parts)), tuple(links), self.name)

    def _render(self, original: str, segments: list[Segment], target: str) -> list[str]:
        lines = [(" ".join(span.of(original).split()), language) for span, language in segments]
        rendered: dict[tuple[str, str], str] = {}
        for source in sorted({language for _, language in lines} - {target, UNKNOWN}):
            distinct = list(dict.fromkeys(line for line, language in lines if language == source))
            translated = self.translate_sentences(distinct, source, target)
            rendered.update(zip(((line, source) for line in distinct), translated, strict=True))
        return [rendered.get(line, line[0]) for line in lines]


def _gap(between: str) -> str:
    return "\n\n" if between.count("\n") > 1 else " "
