"""The measured cases of a corpus, and the tables that Haneef et al. make of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from naql.core.arrays import Ints
from naql.detect.edits import EDITS
from naql.lab.corpus.corpus import CLEAN
from naql.lab.corpus.rewrites import LEVELS
from naql.lab.corpus.settings import OBFUSCATIONS
from naql.lab.corpus.written import INDEPENDENT
from naql.lab.table import Row, Table, one_line
from naql.methods.overlap import containment, normalised_lcs

NGRAM_SIZES = (1, 2, 3, 4, 5)
MEASURES = (*(f"{n}-gram" for n in NGRAM_SIZES), "LCS")
UNLABELLED = "unlabelled"

_ORDER = (*OBFUSCATIONS, *LEVELS[:-1], "small", "short", "low", "medium", "large", "long", "high")
_NOT_REUSE = (INDEPENDENT, CLEAN)


class Comparison(NamedTuple):
    """A case beside its stretch of the source or, for a pair without cases, the two whole documents."""

    document: str
    offset: int
    source: str
    level: str
    degree: str
    size: str
    domain: str
    overlap: tuple[float, ...]
    edits: Counter[str] | None
    """None where nothing was reused."""


Label = Callable[[Comparison], str]


@dataclass(frozen=True)
class Analysis:
    comparisons: tuple[Comparison, ...]
    notes: tuple[str, ...]
    unread: tuple[str, ...]

    def __str__(self) -> str:
        return "\n\n".join([*(table.as_text() for table in self.tables()), *map(one_line, self.notes)])

    def tables(self) -> list[Table]:
        labelled = [name for name in ("degree", "size", "domain") if self.is_labelled(name)]
        return [self.by_level(), *(self.by(name) for name in labelled), self.edits()]

    def is_labelled(self, label: str) -> bool:
        return any(getattr(comparison, label) != UNLABELLED for comparison in self.comparisons)

    def groups(self, *labels: str) -> dict[tuple[str, ...], list[Comparison]]:
        """By the values of some of Comparison's fields, from the least rewritten to the most."""
        groups = defaultdict(list)
        for comparison in self.comparisons:
            groups[tuple(getattr(comparison, label) for label in labels)].append(comparison)
        return dict(sorted(groups.items(), key=lambda group: [_rank(value) for value in group[0]]))

    def by_level(self) -> Table:
        """The paper's Table 7."""
        levels = self.groups("level")
        columns = [(len(group), *mean_overlap(group)) for group in levels.values()]
        rows = list(zip(("compared", *MEASURES), *columns, strict=True))
        return Table("Mean overlap by level", ("measure", *(level for (level,) in levels)), rows)

    def by(self, label: str) -> Table:
        labels = ("level", label) if label == "degree" else (label, "level")
        groups = self.groups(*labels)
        rows: list[Row] = [
            (*key, len(group), *mean_overlap(group)) for key, group in groups.items() if UNLABELLED not in key
        ]
        return Table(f"Mean overlap by {label}", (*labels, "compared", *MEASURES), rows)

    def by_document(self) -> Table:
        """The paper's Tables 3 to 6. A source's rewrites stand together."""
        rows = [
            (
                *one[:7],
                *one.overlap,
                fmean(one.overlap[: len(NGRAM_SIZES)]),
                *(one.edits[e] if one.edits is not None else None for e in EDITS),
            )
            for one in sorted(self.comparisons, key=lambda one: (one.source, _rank(one.level), one[:2]))
        ]
        return Table("Each document", (*Comparison._fields[:7], *MEASURES, "mean n-gram", *EDITS), rows, 3)

    def edit_counts(self) -> dict[str, list[Counter[str]]]:
        by_level = {
            level: [one.edits for one in group if one.edits is not None]
            for (level,), group in self.groups("level").items()
        }
        return {level: cases for level, cases in by_level.items() if cases}

    def edits(self) -> Table:
        levels = self.edit_counts()

        def counted(edit: str, cases: Sequence[Counter[str]]) -> str:
            total = sum(case[edit] for case in cases)
            return f"{total:,} in {sum(case[edit] > 0 for case in cases):,}" if total else "0"

        rows = [(edit, *(counted(edit, cases) for cases in levels.values())) for edit in EDITS]
        return Table("Edit operations: how many, in how many cases", ("edit", *levels), rows)


def overlap_of(source: Ints, suspicious: Ints) -> tuple[float, ...]:
    """One figure for each of MEASURES."""
    return (*(containment(source, suspicious, n) for n in NGRAM_SIZES), normalised_lcs(source, suspicious))


def mean_overlap(comparisons: Sequence[Comparison]) -> list[float]:
    return [fmean(column) for column in zip(*(one.overlap for one in comparisons), strict=True)]


def _rank(label: str) -> tuple[bool, int, str]:
    return (label in _NOT_REUSE, _ORDER.index(label) if label in _ORDER else len(_ORDER), label)
