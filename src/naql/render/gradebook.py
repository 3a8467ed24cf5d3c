"""A Report as CSV: a row for each document."""

import csv
import io

from naql.core.report import DocumentReport, Report
from naql.render.wording import KINDS

COLUMNS = (
    "name",
    "status",
    "similarity",
    *KINDS,
    "words",
    "passages",
    "language",
    "top_source",
    "top_source_share",
    "disguises",
    "warnings",
)
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def report_csv(report: Report) -> str:
    table = io.StringIO()
    csv.writer(table).writerow(COLUMNS)
    # Quoting every cell keeps a name whole in spreadsheets that also split at semicolons.
    writer = csv.DictWriter(table, COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(_row(document, report) for document in report.documents)
    return table.getvalue()


def _row(document: DocumentReport, report: Report) -> dict[str, str | float]:
    row: dict[str, str | float] = {
        "name": as_text(document.name),
        "status": document.status,
        "warnings": as_text(" | ".join(document.warnings + report.warnings)),
    }
    if document.similarity is None:
        return row
    passages = [passage for passage in document.passages if passage.counts]
    row |= {
        "similarity": round(document.similarity, 4),
        "words": document.words,
        "passages": len(passages),
        "language": document.language,
        "disguises": len(document.disguises),
    }
    for kind in KINDS:
        row[kind] = round(document.share_of(kind), 4)
    if passages:
        top = document.sources[0]
        row |= {"top_source": as_text(top.name), "top_source_share": round(top.share, 4)}
    return row


def as_text(cell: str) -> str:
    """Stop a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) or cell[:1] in ("\t", "\r") else cell
