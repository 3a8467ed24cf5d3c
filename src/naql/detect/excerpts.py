"""Trying the promising parts of two long texts before comparing all of them.

Most candidates only share a topic, and aligning each whole with a whole thesis would be most of the work.
"""

from collections.abc import Sequence

from naql.core.document import Document, Span
from naql.text.analysis import Text

_REACH_IN_CHARACTERS, _REACH_IN_WORDS = 1200, 300


def excerpt(source: Document, offsets: Sequence[int]) -> Document | None:
    """The text around those offsets, with offsets of its own. None where that saves little."""
    spans = _around(offsets, _REACH_IN_CHARACTERS, len(source.text))
    return Document(source.name, "\n\n".join(span.of(source.text) for span in spans)) if spans else None


def sections(text: Text, places: Sequence[int]) -> list[Span]:
    """The ranges of sentences around those words. Empty where that saves little."""
    spans = _around(places, _REACH_IN_WORDS, len(text))
    return [Span(text.sentence_at(start), text.sentence_at(end - 1) + 1) for start, end in spans]


def _around(places: Sequence[int], reach: int, length: int) -> list[Span]:
    spans: list[Span] = []
    for place in sorted(places):
        start, end = max(place - reach, 0), min(place + reach, length)
        spans.append(Span(spans.pop().start if spans and start <= spans[-1].end else start, end))
    return spans if 2 * sum(span.length for span in spans) <= length else []
