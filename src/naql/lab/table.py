"""A titled table of figures. As text it is Markdown whose columns line up in a terminal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | int | float | None
Row = Sequence[Cell]

_NOT_IN_LABELS = re.compile("[|\x00-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Row]
    decimals: int = 2

    def cells(self) -> list[list[str]]:
        return [[self._written(cell) for cell in row] for row in self.rows]

    def numeric_columns(self) -> list[bool]:
        return [not any(isinstance(row[at], str) for row in self.rows) for at in range(len(self.header))]

    def as_text(self) -> str:
        lines = [[one_line(cell) for cell in row] for row in (self.header, *self.cells())]
        widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
        columns = list(zip(widths, self.numeric_columns(), strict=True))
        lines.insert(1, ["-" * (width - 1) + (":" if numeric else "-") for width, numeric in columns])
        padded = (
            (
                cell.rjust(w) if numeric else cell.ljust(w)
                for cell, (w, numeric) in zip(line, columns, strict=True)
            )
            for line in lines
        )
        return "\n".join([self.title, "", *(f"| {' | '.join(line)} |" for line in padded)])

    def _written(self, cell: Cell) -> str:
        if isinstance(cell, float):
            return f"{cell:.{self.decimals}f}"
        return f"{cell:,}" if isinstance(cell, int) else cell or ""


def one_line(label: str) -> str:
    """Labels come from users' files, and must not break a row, steer a terminal or spoil XML."""
    return _NOT_IN_LABELS.sub(" ", label)
