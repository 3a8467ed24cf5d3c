"""Trying the promising parts of a long source before reading all of it.

Most candidates only share a topic, and analysing them whole would be most of a check's work.
"""

from collections.abc import Sequence

from naql.core.document import Document

_REACH = 1200


def excerpt(source: Document, offsets: Sequence[int]) -> Document | None:
    """The text around those offsets, with offsets of its own. None where that saves little."""
    spans: list[list[int]] = []
    for offset in sorted(offsets):
        start, end = max(offset - _REACH, 0), min(offset + _REACH, len(source.text))
        if spans and start <= spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    if not spans or 2 * sum(end - start for start, end in spans) > len(source.text):
        return None
    return Document(source.name, "\n\n".join(source.text[start:end] for start, end in spans))
