"""Finds running headers, footers and page numbers, which are no part of the text."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from naql.intake.pdf.lines import Line, Page

_MARGIN = 0.13
_DEEPEST = 3
_NEIGHBOURS = (-2, -1, 1, 2)
_PAGE_NUMBER = re.compile(
    r"[-–—(\[| ]*(?:(?:page|p\.|seite|página|pág\.|صفحہ|صفحه|पृष्ठ|পৃষ্ঠা) ?)?"
    r"(?:\d{1,4}|(?=[ivxl])l?x{0,3}(?:ix|iv|v?i{0,3}))(?: ?(?:of|von|de|از|/) ?\d{1,4})?[-–—)\]| ]*",
    re.IGNORECASE,
)
_EDGE_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")

Mark = tuple[str, float]
"""Something that a running line shares with its twins on nearby pages, and its height on the page."""


def without_running_lines(pages: list[Page]) -> list[Page]:
    edges = [[_outermost(page, top) for top in (True, False)] for page in pages]
    marks = [
        [mark for edge in sides for line in edge for mark in _marks(line, number, pages[number])]
        for number, sides in enumerate(edges)
    ]
    kept = []
    for number, page in enumerate(pages):
        nearby = [
            mark for step in _NEIGHBOURS if 0 <= number + step < len(pages) for mark in marks[number + step]
        ]
        running = {line for edge in edges[number] for line in _running(edge, number, page, nearby)}
        body = [line for line in page.lines if line not in running or line.hidden]
        kept.append(page._replace(lines=body))
    return kept


def _outermost(page: Page, top: bool) -> list[Line]:
    """The lines in a margin, from the edge inwards, as far as white space parts them from the body."""
    lines = sorted(page.lines, key=lambda line: line.y, reverse=top)
    steps = [abs(line.y - inner.y) for line, inner in pairwise(lines)]
    pitch = sorted(steps)[len(steps) // 2] if len(steps) > 2 else 0.0
    size = median(line.size for line in lines) if lines else 0.0
    count = 0
    for index, line in enumerate(lines[:_DEEPEST]):
        if (page.height - line.y if top else line.y) > _MARGIN * page.height:
            break
        is_set_off = index == len(steps) or steps[index] > 1.15 * pitch or line.size < 0.9 * size
        if is_set_off or line.right - line.left < 0.5 * max(other.right - other.left for other in lines):
            count = index + 1
    return lines[:count]


def _marks(line: Line, number: int, page: Page) -> Iterator[Mark]:
    yield re.sub(r"\d+|\s", "", line.text), line.y
    # A header may name the section, but its page number keeps in step.
    if line.y > page.height / 2 and (found := _EDGE_NUMBER.search(line.text)):
        yield f"page {int(found[0]) - number}", line.y


def _running(edge: list[Line], number: int, page: Page, nearby: list[Mark]) -> Iterator[Line]:
    for line in edge:
        recurs = any(
            text == twin and abs(y - twin_y) < 0.5 * line.size
            for text, y in _marks(line, number, page)
            for twin, twin_y in nearby
        )
        if recurs or _PAGE_NUMBER.fullmatch(line.text):
            yield line
