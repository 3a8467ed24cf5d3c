"""A document as whole sentences in one plain layout, so that text moved between two leaves no seam."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise
from random import Random

import numpy as np
import regex

from naql.core.arrays import Floats, Ints
from naql.core.document import Span
from naql.methods.overlap import ngrams
from naql.text.analysis import Text
from naql.text.words import LINE_END_HYPHEN

PARAGRAPH_BREAK = "\n\n"
SHARED_RUN = 12
"""Two documents with this many words in a row in common hold reuse that no truth file would list."""
TOPIC_TERMS = 100

_CLOSED = regex.compile(r"[^\p{L}\p{M}\p{N},;:،؛]")


@dataclass(frozen=True, eq=False)
class Prose:
    name: str
    language: str
    categories: tuple[str, ...]
    sentences: list[str]
    """Each with the space or paragraph break that follows it."""
    bounds: list[int]
    """How many words come before each sentence, then how many there are."""
    forms: Ints
    terms: Ints
    """The stems that say most about its topic."""
    term_weights: Floats

    @classmethod
    def of(cls, text: Text, starts: Sequence[int] | None = None) -> "Prose":
        """`starts` are the offsets at which it may be cut, where those are not its sentences' own."""
        original = text.document.text
        cuts = [0, *(_sentence_starts(text) if starts is None else starts)[1:], len(original)]
        bounds = text.starts.searchsorted(cuts).tolist()
        paragraph_starts = set(text.paragraph_bounds[:-1].tolist())
        sentences = [
            _laid_out(text, Span(*span), bound in paragraph_starts)
            for span, bound in zip(pairwise(cuts), bounds[1:], strict=True)
        ]
        document = text.document
        return cls(
            document.name, text.language, document.categories, sentences, bounds, text.forms, *_terms(text)
        )

    @property
    def words(self) -> int:
        return self.bounds[-1]

    @cached_property
    def offsets(self) -> list[int]:
        return [0, *accumulate(map(len, self.sentences))]

    @property
    def text(self) -> str:
        return finished(self.sentences)

    @cached_property
    def _runs(self) -> Ints:
        return np.sort(ngrams(self.forms, SHARED_RUN))

    def shares_text(self, other: "Prose") -> bool:
        shorter, longer = sorted((self, other), key=lambda prose: prose.words)
        return longer.holds_any(shorter._runs)

    def holds_any(self, runs: Ints) -> bool:
        own = self._runs
        return bool(len(own)) and bool((own[own.searchsorted(runs) % len(own)] == runs).any())

    def runs(self, fewest: float, most: float, random: Random) -> Iterator["Fragment"]:
        """Runs of whole sentences within a range of words, from a random place on, the very shortest last."""
        if self.words < fewest:
            return
        count = bisect_right(self.bounds, self.words - fewest)
        opening = random.randrange(count)
        ample = max(fewest, most / 2)
        for floor, ceiling in ((ample, random.uniform(ample, most)), (ample, most), (fewest, most)):
            for first in chain(range(opening, count), range(opening)):
                stop = bisect_right(self.bounds, self.bounds[first] + ceiling) - 1
                if self.bounds[stop] - self.bounds[first] >= floor:
                    yield Fragment(self, Span(first, stop))


@dataclass(frozen=True)
class Fragment:
    source: Prose
    sentences: Span

    @property
    def words(self) -> int:
        return self.source.bounds[self.sentences.end] - self.source.bounds[self.sentences.start]

    @property
    def text(self) -> str:
        return "".join(self.source.sentences[self.sentences.start : self.sentences.end]).rstrip()

    @property
    def gap(self) -> str:
        """What follows it in its source, and so wherever it is put."""
        last = self.source.sentences[self.sentences.end - 1]
        return last[len(last.rstrip()) :]

    @property
    def span(self) -> Span:
        start, end = (self.source.offsets[index] for index in self.sentences)
        return Span(start, end - len(self.gap))

    @cached_property
    def _runs(self) -> Ints:
        first, stop = (self.source.bounds[index] for index in self.sentences)
        return ngrams(self.source.forms[first:stop], SHARED_RUN)

    def clashes_with(self, other: "Fragment") -> bool:
        """Whether they overlap, or either could be traced to the other's source too."""
        if self.source is other.source:
            return self.sentences.overlap(other.sentences) > 0
        return other.source.holds_any(self._runs) or self.source.holds_any(other._runs)


def finished(pieces: Sequence[str]) -> str:
    return "".join(pieces).rstrip() + "\n"


def _sentence_starts(text: Text) -> list[int]:
    """Without the cuts that only keep a long sentence short, unless the text has few others."""
    spans = text.sentence_spans.tolist()
    opens_paragraph = np.isin(text.sentence_bounds[1:-1], text.paragraph_bounds).tolist()
    real = [
        start
        for ((_, end), (start, _)), opens in zip(pairwise(spans), opens_paragraph, strict=True)
        if opens or _CLOSED.match(text.document.text[end - 1])
    ]
    return [0, *real] if 2 * len(real) >= len(spans) - 1 else [start for start, _ in spans]


def _laid_out(text: Text, span: Span, ends_paragraph: bool) -> str:
    piece = span.of(text.document.text)
    if "\n" in piece.rstrip():
        piece = _unwrapped(text, span)
    line = " ".join(piece.split())
    # Where a document ends says nothing of paragraphs, unless it ends without a stop.
    is_last = span.end == len(text.document.text)
    if ends_paragraph or (is_last and not _CLOSED.match(line[-1:])):
        return line + PARAGRAPH_BREAK
    return f"{line} " if is_last or piece[-1:].isspace() else line


def _unwrapped(text: Text, span: Span) -> str:
    """A hyphen at a line's end goes where it broke one word, and stays where it joins two."""
    pieces, reached = [], span.start
    for hyphen in LINE_END_HYPHEN.finditer(text.document.text, *span):
        word = int(text.starts.searchsorted(hyphen.start())) - 1
        if word >= 0 and text.ends[word] >= hyphen.start() and hyphen.end() < span.end:
            pieces.append(text.document.text[reached : hyphen.start() + (text.ends[word] == hyphen.start())])
            reached = hyphen.end()
    return "".join([*pieces, text.document.text[reached : span.end]])


def _terms(text: Text) -> tuple[Ints, Floats]:
    content = np.flatnonzero(~text.is_stop & ~text.is_number)
    stems, first, counts = np.unique(text.stems[content], return_index=True, return_counts=True)
    weights = (1 + np.log(counts)) * text.surprisal[content[first]]
    best = np.argsort(-weights, kind="stable")[:TOPIC_TERMS]
    return stems[best], weights[best]
