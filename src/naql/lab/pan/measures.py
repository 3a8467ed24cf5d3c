"""Precision, recall, granularity and plagdet, as defined by Potthast et al. (2010) and used at PAN."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log2
from typing import NamedTuple

from naql.core.document import Span
from naql.lab.pan.annotation import Annotation


class Measures(NamedTuple):
    precision: float
    recall: float
    granularity: float

    @property
    def plagdet(self) -> float:
        if not self.precision or not self.recall:
            return 0.0
        f1 = 2 * self.precision * self.recall / (self.precision + self.recall)
        return f1 / log2(1 + self.granularity)


class Scores(NamedTuple):
    """Macro averages weigh every case alike; micro averages weigh every character alike."""

    macro: Measures
    micro: Measures
    cases: int
    detections: int


def score(cases: Iterable[Annotation], detections: Iterable[Annotation]) -> Scores:
    """As in PAN's scorer, repeats count once, and finding nothing where there is nothing is perfect."""
    true, found = list(dict.fromkeys(cases)), list(dict.fromkeys(detections))
    if not true or not found:
        value = float(not true and not found)
        return Scores(Measures(value, value, 1.0), Measures(value, value, 1.0), len(true), len(found))
    detected_by = counterparts(true, found)
    hits = [len(others) for others in detected_by if others]
    granularity = sum(hits) / len(hits) if hits else 1.0
    macro = Measures(
        _mean_coverage(found, counterparts(found, true)), _mean_coverage(true, detected_by), granularity
    )
    shared = _characters(
        _intersection(case, other) for case, others in zip(true, detected_by, strict=True) for other in others
    )
    micro = Measures(shared / (_characters(found) or 1), shared / (_characters(true) or 1), granularity)
    return Scores(macro, micro, len(true), len(found))


def counterparts(annotations: Sequence[Annotation], others: Iterable[Annotation]) -> list[list[Annotation]]:
    """For each annotation, those of `others` that overlap it in the document and in the source."""
    by_document = defaultdict(list)
    for other in others:
        by_document[other.document].append(other)
    return [[other for other in by_document[one.document] if _overlaps(one, other)] for one in annotations]


def _overlaps(one: Annotation, other: Annotation) -> bool:
    if not one.span.overlap(other.span):
        return False
    if not one.source or not other.source:
        return True
    return one.source == other.source and one.source_span.overlap(other.source_span) > 0


def _intersection(one: Annotation, other: Annotation) -> Annotation:
    def shared(span: Span, other_span: Span) -> Span:
        start = max(span.start, other_span.start)
        return Span(start, start + span.overlap(other_span))

    return Annotation(
        one.document, shared(one.span, other.span), one.source, shared(one.source_span, other.source_span)
    )


def _mean_coverage(annotations: Sequence[Annotation], overlapping: Sequence[Sequence[Annotation]]) -> float:
    return sum(
        _characters(_intersection(one, other) for other in others)
        / (one.span.length + one.source_span.length)
        for one, others in zip(annotations, overlapping, strict=True)
        if others
    ) / len(annotations)


def _characters(annotations: Iterable[Annotation]) -> int:
    """How many characters, of documents and of sources, lie in at least one annotation."""
    spans = defaultdict(list)
    for annotation in annotations:
        spans["document", annotation.document].append(annotation.span)
        spans["source", annotation.source].append(annotation.source_span)
    total = 0
    for file_spans in spans.values():
        reached = 0
        for start, end in sorted(file_spans):
            total += max(0, end - max(start, reached))
            reached = max(reached, end)
    return total
