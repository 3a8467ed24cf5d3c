"""What a published method finds, and how that becomes the passages of a report."""

from collections.abc import Iterable
from typing import NamedTuple

from naql.core.document import Span


class Case(NamedTuple):
    source: str
    span: Span
    source_span: Span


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
