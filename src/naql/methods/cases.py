"""What a published method finds, and how that becomes the passages of a report."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from naql.core.document import Span
from naql.core.passage import Passage
from naql.detect.overlaps import resolve
from naql.detect.passages import make_passage
from naql.text.analysis import Text


class Case(NamedTuple):
    source: str
    span: Span
    source_span: Span


def as_passages(
    text: Text, sources: Mapping[str, Text], cases: Iterable[Case], min_words: int
) -> list[Passage]:
    """The papers let cases overlap, but a report counts each word once: most shared words wins."""
    passages = [
        _graded(make_passage(text, sources[source], span, source_span))
        for source, span, source_span in cases
        if text.words_in(span).length >= min_words
    ]
    passages.sort(key=lambda passage: (-len(passage.links), -passage.words, passage.source, passage.start))
    return resolve(text, passages, min_words)


def _graded(passage: Passage) -> Passage:
    """These methods only say yes or no, so nothing but a plain copy is called strong."""
    return passage if passage.kind == "verbatim" else replace(passage, strength="moderate")


def merge_close(cases: Iterable[Case], gap: int) -> list[Case]:
    """Join consecutive cases of one source that lie at most `gap` apart on both sides."""
    merged: list[Case] = []
    for case in sorted(cases):
        if merged and _is_close(merged[-1], case, gap):
            last = merged.pop()
            merged.append(Case(case.source, *map(_hull, last[1:], case[1:])))
        else:
            merged.append(case)
    return merged


def _is_close(first: Case, second: Case, gap: int) -> bool:
    sides = zip(first[1:], second[1:], strict=True)
    return all(max(one.start, other.start) - min(one.end, other.end) <= gap for one, other in sides)


def _hull(first: Span, second: Span) -> Span:
    return Span(min(first.start, second.start), max(first.end, second.end))
