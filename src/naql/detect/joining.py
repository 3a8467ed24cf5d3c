"""Neighbouring passages that go on with the same stretch of one source are one passage."""

from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

from naql.core.document import Span
from naql.core.passage import Passage, Strength
from naql.text.analysis import Text

_WIDEST_GAP = 8
_WIDEST_SOURCE_GAP = 120
_SHARE_OF_A_LONG_PASSAGE = 0.04


def join_neighbours(text: Text, passages: list[Passage], sources: Mapping[str, Text]) -> list[Passage]:
    """Verbatim passages stay as they are: their ends are exact."""
    joined: list[Passage] = []
    for passage in passages:
        if joined and _continues(text, sources[passage.source], joined[-1], passage):
            joined[-1] = _join(text, sources[passage.source], joined[-1], passage)
        else:
            joined.append(passage)
    return joined


def _continues(text: Text, source: Text, first: Passage, second: Passage) -> bool:
    if (first.source, first.kind) != (second.source, second.kind) or first.kind == "verbatim":
        return False
    between = Span(min(first.source_end, second.source_end), max(first.source_start, second.source_start))
    gap, source_gap = text.words_in(Span(first.end, second.start)).length, source.words_in(between).length
    # In pages of reuse, a stretch with as much text opposite it was only rewritten more heavily.
    is_opposed = gap <= min(2 * source_gap, _SHARE_OF_A_LONG_PASSAGE * (first.words + second.words))
    return (gap <= _WIDEST_GAP or is_opposed) and source_gap <= _WIDEST_SOURCE_GAP + gap


def _join(text: Text, source: Text, first: Passage, second: Passage) -> Passage:
    opening = min(first, second, key=lambda passage: passage.source_start)
    closing = max(first, second, key=lambda passage: passage.source_end)
    span = Span(first.start, second.end)
    return replace(
        first,
        end=span.end,
        text=span.of(text.document.text),
        words=text.words_in(span).length,
        strength=min(first.strength, second.strength, key=get_args(Strength).index),
        source_start=opening.source_start,
        source_end=closing.source_end,
        source_text=source.document.text[opening.source_start : closing.source_end],
        source_page=opening.source_page,
        source_before=opening.source_before,
        source_after=closing.source_after,
        also_in=tuple(dict.fromkeys(first.also_in + second.also_in)),
        sentences=first.sentences + second.sentences,
        links=first.links + second.links,
    )
