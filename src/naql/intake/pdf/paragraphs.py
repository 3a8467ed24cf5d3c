"""Joins lines into paragraphs, across columns and pages."""

import re
from itertools import pairwise
from typing import NamedTuple

from naql.core.document import Document
from naql.intake.draft import QUOTE_INDENT_POINTS, Draft
from naql.intake.pdf.lines import Line, Page, is_right_to_left

_SENTENCE_END = re.compile(r"[.!?:…۔؟।॥。][\"'”’“»«)\]\d ]{0,6}$")
_LIST_MARK = re.compile(r"[•◦▪‣●■\uf000-\uf0ff]|(?:[-–*]|\(?(?:\d{1,3}|[a-z])[.)]|\[\d+\]) ")
_WIDEST_INDENT = 110.0


class _Placed(NamedTuple):
    """A line, with its place in its column. `indent` is on the side where reading starts."""

    line: Line
    page: int
    indent: float
    slack: float
    pitch: float


def compose(pages: list[Page]) -> Document:
    draft = Draft()
    placed = [line for number, page in enumerate(pages) for line in _place(page, number)]
    paragraph: list[_Placed] = []
    for current in placed:
        if paragraph and _parts(paragraph, current):
            draft.end_paragraph(indent=_indent(paragraph))
            paragraph = []
        elif paragraph:
            # The text layer rejoins a word that is hyphenated at a line's end.
            draft.write("\n" if paragraph[-1].line.text.endswith(("-", "‐", "\xad")) else " ")
        draft.turn_to_page(current.page)
        draft.write(current.line.text)
        draft.write(current.line.hidden, "white")
        paragraph.append(current)
    if paragraph:
        draft.end_paragraph(indent=_indent(paragraph))
    return draft.document()


def _place(page: Page, number: int) -> list[_Placed]:
    lines = page.lines
    steps = sorted(
        (upper.y - lower.y) / upper.size
        for upper, lower in pairwise(lines)
        if upper.y - lower.y > upper.size / 2
    )
    pitch = steps[len(steps) // 3] if len(steps) > 2 else 2.0
    rtl = is_right_to_left(page.text)
    extents = [(-line.right, -line.left) if rtl else (line.left, line.right) for line in lines]
    ends: dict[int, float] = {}
    for start, end in extents:
        ends[round(start)] = max(end, ends.get(round(start), end))
    columns = {
        start: [other for other in range(start - int(_WIDEST_INDENT), start + 40) if other in ends]
        for start in ends
    }
    return [
        _Placed(line, number, start - column[0], max(ends[other] for other in column) - end, pitch)
        for line, (start, end) in zip(lines, extents, strict=True)
        for column in [columns[round(start)]]
    ]


def _parts(paragraph: list[_Placed], current: _Placed) -> bool:
    previous = paragraph[-1]
    above, below = previous.line, current.line
    if not 0.87 < above.size / below.size < 1.15:
        return True
    step = (above.y - below.y) / above.size
    same_column = previous.page == current.page and step > 0
    if same_column and step > previous.pitch + 0.35:
        return True
    next_word = len(below.text.partition(" ")[0]) * (below.right - below.left) / max(1, len(below.text))
    has_room = previous.slack > 1.3 * next_word + 2 * above.size
    if not _SENTENCE_END.search(above.text):
        return has_room and previous.slack > 0.5 * (above.right - above.left) and not below.text[:1].islower()
    shift = (current.indent - previous.indent) / below.size
    is_shifted = shift > 0.8 or (shift < -0.8 and len(paragraph) > 1)
    return has_room or is_shifted or bool(_LIST_MARK.match(below.text))


def _indent(paragraph: list[_Placed]) -> float:
    """The margin of a block of lines. A lone line, a list item or centred text is no quotation."""
    indents = [placed.indent for placed in paragraph]
    is_block = len(indents) > 1 and max(indents) - min(indents) < QUOTE_INDENT_POINTS / 4
    return min(indents) if is_block and not _LIST_MARK.match(paragraph[0].line.text) else 0.0
