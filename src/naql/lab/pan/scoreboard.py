"""An evaluation as a table and as plain data."""

from typing import Any

from naql.lab.pan.evaluate import Evaluation
from naql.lab.pan.measures import Measures, Scores
from naql.lab.table import Row, Table

MEASURES = ("plagdet", "precision", "recall", "granularity")


def as_text(evaluation: Evaluation) -> str:
    overall = evaluation.overall
    averages: list[Row] = [("macro", *_values(overall.macro)), ("micro", *_values(overall.micro))]
    title = f"{overall.cases:,} cases, {overall.detections:,} detections"
    tables = [Table(title, ("average", *MEASURES), averages, decimals=4)]
    header = ("cases", *MEASURES, "micro plagdet", "micro precision", "micro recall")
    for name, groups in _breakdowns(evaluation).items():
        rows: list[Row] = [
            (key, s.cases, *_values(s.macro), *_values(s.micro)[:3]) for key, s in groups.items()
        ]
        if set(groups) - {"unlabelled"}:
            tables.append(Table(f"By {name}", (name, *header), rows, decimals=4))
    parts = [table.as_text() for table in tables]
    if evaluation.clean:
        parts.append(
            f"Flagged though clean: {evaluation.clean_flagged:,} of {evaluation.clean:,} "
            f"({evaluation.clean_flagged_share:.4f})"
        )
    return "\n\n".join([*parts, *evaluation.notes])


def as_data(evaluation: Evaluation) -> dict[str, Any]:
    def plain(scores: Scores) -> dict[str, Any]:
        return scores._asdict() | {
            "macro": dict(zip(MEASURES, _values(scores.macro), strict=True)),
            "micro": dict(zip(MEASURES, _values(scores.micro), strict=True)),
        }

    breakdowns = {
        f"by_{name.replace(' ', '_')}": {key: plain(scores) for key, scores in groups.items()}
        for name, groups in _breakdowns(evaluation).items()
    }
    clean = {"clean": evaluation.clean, "clean_flagged": evaluation.clean_flagged}
    return plain(evaluation.overall) | breakdowns | clean | {"notes": list(evaluation.notes)}


def _values(measures: Measures) -> tuple[float, ...]:
    return (measures.plagdet, *measures)


def _breakdowns(evaluation: Evaluation) -> dict[str, dict[str, Scores]]:
    return {
        "obfuscation": evaluation.by_obfuscation,
        "language pair": evaluation.by_language_pair,
        "case length": evaluation.by_length,
    }
