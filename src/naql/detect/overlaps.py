"""Where several passages claim the same words, the best keeps them and the others' sources are listed."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import replace

from naql.core.document import Span
from naql.core.passage import Passage
from naql.detect.passages import cut
from naql.text.analysis import Text

_MOST_LISTED = 20


def resolve(text: Text, passages: Iterable[Passage], min_words: int) -> list[Passage]:
    """From passages, best first, to passages in order that do not overlap."""
    spans: list[Span] = []
    kept: dict[Span, Passage] = {}
    for passage in passages:
        first = bisect_left(spans, passage.start + 1, key=lambda span: span.end)
        rivals = spans[first : bisect_left(spans, passage.end, key=lambda span: span.start)]
        for rival in rivals:
            if 2 * rival.overlap(passage.span) >= rival.length:
                kept[rival] = _also_in(kept[rival], passage)
        for part in remainders(text, passage, rivals, min_words) if rivals else [passage]:
            insort(spans, part.span)
            kept[part.span] = part
    return [kept[span] for span in spans]


def _also_in(best: Passage, other: Passage) -> Passage:
    if len(best.also_in) >= _MOST_LISTED:
        return best
    names = dict.fromkeys((best.source, *best.also_in, other.source, *other.also_in))
    return replace(best, also_in=tuple(names)[1 : _MOST_LISTED + 1])


def remainders(text: Text, passage: Passage, rivals: list[Span], min_words: int) -> list[Passage]:
    """What is left of a passage between better ones, where it is long enough and has links of its own."""
    parts = []
    starts, ends = (
        [passage.start, *(rival.end for rival in rivals)],
        [*(rival.start for rival in rivals), passage.end],
    )
    for start, end in zip(starts, ends, strict=True):
        words = text.words_in(Span(start, end))
        if words.length >= min_words:
            around = text.characters_of(words)
            part = cut(text, passage, Span(max(around.start, start), min(around.end, end)))
            if len(part.links) / part.words >= 0.6 * len(passage.links) / passage.words:
                parts.append(part)
    return parts
