"""The paper's grid search over optimiser, LSTM units and filters, and its figures 5 to 7."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from naql.core.errors import import_extra
from naql.core.progress import track
from naql.lab.siamese.design import Design
from naql.lab.siamese.judge import Judge, train
from naql.lab.siamese.pairs import Row
from naql.lab.table import Table

_AXES = {"optimiser": "Optimiser", "units": "LSTM units", "filters": "Filters"}


class Search(NamedTuple):
    trials: list[Judge]
    """Best on validation first."""

    def as_table(self) -> Table:
        rows = [
            [*(getattr(trial.design, axis) for axis in _AXES), trial.validation.weighted_f1]
            for trial in self.trials
        ]
        header = [*_AXES.values(), "Weighted F1"]
        return Table(f"{self.trials[0].design.model} on validation, best first", header, rows, 3)

    def plot(self, path: Path) -> None:
        """For each value of each parameter: every trial as a dot, and the best as a line."""
        figure = import_extra("matplotlib.figure", "siamese").Figure(figsize=(11, 3.4), layout="constrained")
        panels = figure.subplots(1, len(_AXES), sharey=True)
        for panel, (axis, label) in zip(panels, _AXES.items(), strict=True):
            trials = sorted((getattr(each.design, axis), each.validation.weighted_f1) for each in self.trials)
            best = {str(value): f1 for value, f1 in trials}
            panel.plot(list(best), list(best.values()), marker="o", label="best")
            panel.plot([str(value) for value, _ in trials], [f1 for _, f1 in trials], ".", color="grey")
            panel.set_xlabel(label)
            panel.margins(x=0.15)
        panels[0].set_ylabel("Weighted F1 on validation")
        figure.suptitle(f"{self.trials[0].design.model}: each trial, and a line through the best")
        figure.savefig(path, dpi=150)


def search(
    rows: Sequence[Row],
    grid: Mapping[str, Sequence[Any]],
    base: Design,
    device: str = "cpu",
    translator: str | None = None,
) -> Search:
    """`grid` gives the values to try for fields of Design. Every combination is trained."""
    designs = [replace(base, **dict(zip(grid, values, strict=True))) for values in product(*grid.values())]
    trials = [train(rows, design, device, translator) for design in track(designs, "Searching")]
    return Search(sorted(trials, key=lambda trial: -trial.validation.weighted_f1))
