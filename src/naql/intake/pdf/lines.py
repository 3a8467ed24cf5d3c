"""Pieces of text, in the order that they were drawn, become lines in the order that they are read."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from naql.intake.draft import raised

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
WHITE = 0.93
"""A colour is white if every channel is above this."""
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"\w")


class Piece(NamedTuple):
    """A glyph, a cluster of glyphs or a run of them. Distances are in points, and `y` grows upwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    font: str = ""
    hidden: str = ""
    """What is drawn here but cannot be seen."""


class Line(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    size: float
    hidden: str = ""


Box = tuple[float, float, float, float]
"""Left, bottom, width and height."""


class Picture(NamedTuple):
    png: bytes
    bottom: float


class Page(NamedTuple):
    lines: list[Line]
    height: float
    pictured: float = 0.0
    """The share of the page under images; 1 where it has drawings but no text."""
    is_broken: bool = False
    boxes: tuple[Box, ...] = ()
    """Where it has images that are large enough to hold a paragraph, with no typed text over them."""

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def is_picture(self) -> bool:
        """Mostly image, with at most a caption or a scanner's stamp for text."""
        letters = len(_LETTER.findall(self.text)) if self.pictured else 0
        return self.pictured > (0.5 if letters > 20 else 0.1) and letters < 300


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and 3 * len(RIGHT_TO_LEFT.findall(text)) > len(_LETTER.findall(text))


def assemble(pieces: list[Piece], spaces_are_drawn: bool = False) -> list[Line]:
    """Where the page draws its spaces, only a wide gap adds one: Nastaliq leaves gaps inside words."""
    widest_gap = 0.9 if spaces_are_drawn else 0.13
    page_rtl = is_right_to_left("".join(piece.text for piece in pieces))
    lines = []
    for drawn in _rows(pieces):
        inked = [piece for piece in drawn if (piece.text + piece.hidden).strip()]
        if not inked:
            continue
        main = max(inked, key=lambda piece: (len(piece.text), piece.size))
        rtl = any(RIGHT_TO_LEFT.search(piece.text) for piece in inked)
        row = [_as_note_mark(piece, main) for piece in drawn]
        parts = list(_spaced(_left_to_right(row), widest_gap))
        if rtl:
            parts = _reading_order(parts, page_rtl or is_right_to_left("".join(parts)))
        left, right = min(piece.left for piece in inked), max(piece.right for piece in inked)
        y = sorted(piece.y for piece in row)[len(row) // 3] if rtl else main.y
        hidden = "".join(piece.hidden or " " for piece in row).strip()
        lines.append(Line(" ".join("".join(parts).split()), left, right, y, main.size, hidden))
    return lines


def _as_note_mark(piece: Piece, main: Piece) -> Piece:
    is_raised = piece.size < 0.85 * main.size and piece.y > main.y + 0.2 * main.size
    return piece._replace(text=raised(piece.text)) if is_raised else piece


def _rows(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    row: list[Piece] = []
    base: Piece | None = None
    edge = 0.0
    for piece in pieces:
        if piece.right > piece.left:
            if base and _leaves_line(piece, base, edge):
                # The dots of a line's first letter may be drawn before it.
                end = len(row)
                while row[end - 1].right <= row[end - 1].left and _is_nearer(row[end - 1], piece, edge):
                    end -= 1
                yield row[:end]
                row, base = row[end:], None
            if base is None or piece.y < base.y:
                base = piece
            edge = piece.right
        row.append(piece)
    yield row


def _is_nearer(mark: Piece, letter: Piece, edge: float) -> bool:
    return abs(mark.left - letter.left) < abs(mark.left - edge)


def _leaves_line(piece: Piece, base: Piece, edge: float) -> bool:
    """A Nastaliq word climbs far above its baseline, but each letter touches the last."""
    size = max(piece.size, base.size)
    rise = (piece.y - base.y) / size
    return rise < -0.75 or rise > 3 or (rise > 0.75 and abs(piece.left - edge) > 1.5 * size)


def _left_to_right(row: list[Piece]) -> list[Piece]:
    """Within a run of one font the drawing order holds, since Nastaliq's letters overlap.

    Runs are merged by position: some programs draw them from the right, or letters of a second font last.
    """
    runs: dict[str, tuple[float, float]] = {}
    places = []
    for piece in row:
        start, reached = runs.get(piece.font, (math.inf, piece.left))
        middle = (piece.left + piece.right) / 2
        if piece.right > piece.left:
            is_new_run = middle < start or middle < reached - 3 * piece.size
            start, reached = (piece.left, middle) if is_new_run else (start, max(reached, middle))
            runs[piece.font] = start, reached
        places.append(reached)
    return [row[index] for index in sorted(range(len(row)), key=places.__getitem__)]


def doubles_back(pieces: list[Piece]) -> bool:
    """Whether letters are drawn into gaps that were left earlier in the line."""
    return any(
        abs(after.y - before.y) < 1
        and after.right < before.right - before.size
        and _LETTER.search(after.text)
        for before, after in pairwise(pieces)
        if after.left > before.left
    )


def _spaced(row: list[Piece], widest_gap: float) -> Iterator[str]:
    edge = None
    for piece in row:
        if piece.right > piece.left:
            if edge is not None and not -3 * piece.size < piece.left - edge < widest_gap * piece.size:
                yield " "
                edge = None
            edge = piece.right if edge is None else max(edge, piece.right)
        yield piece.text


def _reading_order(parts: list[str], rtl: bool) -> list[str]:
    """Undo the bidirectional algorithm, for one level of embedding."""
    kinds = "".join(map(_direction, parts))
    number = r"D(?:S?D)*"
    if rtl:
        return _reverse_matches(parts, kinds, rf"D*L(?:[LDSNB]*L)?(?:[DSN]*D)?|{number}")[::-1]
    for run in re.finditer(r"R(?:[RDSNB]*R)?", kinds):
        parts[run.start() : run.end()] = _reading_order(parts[run.start() : run.end()], rtl=True)
    return parts


def _direction(part: str) -> str:
    """Right to left, Left to right, Digit, Bracket, Separator of digits, or Neutral."""
    if RIGHT_TO_LEFT.search(part):
        return "R"
    if _WORD.search(part):
        return "L" if _LETTER.search(part) else "D"
    if part in ("(", ")", "[", "]"):
        return "B"
    return "S" if part in (".", ",", ":", "/", "٫", "٬") else "N"


def _reverse_matches(parts: list[str], kinds: str, pattern: str) -> list[str]:
    for run in re.finditer(pattern, kinds):
        parts[run.start() : run.end()] = parts[run.start() : run.end()][::-1]
    return parts
