"""An analysis on disk: its tables, a spreadsheet with every case, and plots."""

import csv
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from naql.core.errors import import_extra
from naql.detect.edits import EDITS
from naql.lab.corpus.analysis import MEASURES, NGRAM_SIZES, UNLABELLED, Analysis, mean_overlap
from naql.lab.corpus.write import check_destination, write_folder
from naql.lab.table import one_line
from naql.render.gradebook import as_text

MOST_GROUPS = 20
PLOTS = {
    "level": "Overlap by level and n",
    "size": "Overlap by size",
    "domain": f"Overlap by domain, for up to {MOST_GROUPS}",
    "document": f"Overlap by source document, for up to {MOST_GROUPS}",
    "edits": "Edit operations",
}
_LONGEST_LABEL = 28
# Text stays text, so that the viewer shapes Arabic and Indic labels; the salt keeps the bytes the same.
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "naql",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}

Series = Mapping[str, Sequence[float]]


def check_can_write(out: Path) -> None:
    check_destination(out)
    import_extra("matplotlib", "corpus")


def write_analysis(analysis: Analysis, out: str | Path) -> None:
    """Write analysis.md, documents.csv and an SVG file for each of PLOTS into the new folder `out`."""
    check_can_write(Path(out))
    tables = [("analysis.md", f"{analysis}\n"), ("documents.csv", _spreadsheet(analysis))]
    write_folder(Path(out), [*tables, *_plots(analysis)])


def _spreadsheet(analysis: Analysis) -> str:
    table, sheet = analysis.by_document(), io.StringIO()
    rows = (
        [as_text(cell) if isinstance(cell, str) else round(cell, 4) if cell else cell for cell in row]
        for row in table.rows
    )
    csv.writer(sheet).writerows([table.header, *rows])
    return f"\ufeff{sheet.getvalue()}"


def _plots(analysis: Analysis) -> Iterator[tuple[str, str]]:
    levels = {level: mean_overlap(group) for (level,), group in analysis.groups("level").items()}
    yield _plot("level", MEASURES, levels, "mean overlap")
    for name, label in (("size", "size"), ("domain", "domain"), ("document", "source")):
        if analysis.is_labelled(label):
            yield _plot(name, *_by_level(analysis, label, list(levels)), "mean containment, n = 1 to 5")
    shares = {
        level: [fmean(case[edit] > 0 for case in cases) for edit in EDITS]
        for level, cases in analysis.edit_counts().items()
    }
    if shares:
        yield _plot("edits", EDITS, shares, "share of the cases")


def _by_level(analysis: Analysis, label: str, levels: Sequence[str]) -> tuple[list[str], Series]:
    """The largest groups, with a series for each level."""
    groups = {key: group for key, group in analysis.groups(label).items() if key != (UNLABELLED,)}
    largest = set(sorted(groups, key=lambda key: -len(groups[key]))[:MOST_GROUPS])
    names = [key[0] for key in groups if key in largest]
    means = {
        key: fmean(mean_overlap(group)[: len(NGRAM_SIZES)])
        for key, group in analysis.groups(label, "level").items()
    }
    return names, {level: [means.get((name, level), np.nan) for name in names] for level in levels}


def _plot(name: str, groups: Sequence[str], series: Series, measure: str) -> tuple[str, str]:
    matplotlib = import_extra("matplotlib", "corpus")
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure = import_extra("matplotlib.figure", "corpus").Figure(figsize=(9, 4.2), layout="constrained")
        axes = figure.subplots()
        _bars(axes, groups, series)
        axes.set(title=PLOTS[name], ylabel=measure, ylim=(0, 1.02))
        figure.legend(loc="outside right upper", frameon=False)
        drawing = io.StringIO()
        figure.savefig(drawing, format="svg", metadata={"Date": None, "Creator": None})
    return f"{name}.svg", drawing.getvalue()


def _bars(axes: Any, groups: Sequence[str], series: Series) -> None:
    width = 0.8 / len(series)
    places = np.arange(len(groups))
    for index, (level, values) in enumerate(series.items()):
        axes.bar(places - 0.4 + (index + 0.5) * width, values, width, label=one_line(level)[:_LONGEST_LABEL])
    labels = [one_line(group).removeprefix("source-document")[:_LONGEST_LABEL] for group in groups]
    slanted = {"rotation": 40, "ha": "right"} if sum(map(len, labels)) > 60 else {}
    axes.set_xticks(places, labels, **slanted)
    axes.set_axisbelow(True)
    axes.grid(axis="y", alpha=0.3)
