"""The set of pages that make up a report."""

from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from naql.core.report import DocumentReport, Report
from naql.render.anonymous import anonymised
from naql.render.filenames import file_names
from naql.render.html.evidence import evidence_page
from naql.render.html.overview import overview_page
from naql.render.wording import ranked, score

_OVERVIEW = "index.html"
_MOST_IN_NOTEBOOK = 20


def html_files(report: Report, anonymous: bool) -> Iterator[tuple[str, str]]:
    """Each file's name and content. An overview names everyone, so an anonymous report has none."""
    names = [document.name for document in report.documents]
    files = dict(zip(names, file_names(names, ".html", reserved=[_OVERVIEW]), strict=True))
    has_overview = len(names) != 1 and not anonymous
    if has_overview:
        yield _OVERVIEW, overview_page(report, {name: quote(file) for name, file in files.items()})
    for document in report.documents:
        if anonymous:
            yield files[document.name], report_html(anonymised(report, document))
        else:
            yield files[document.name], evidence_page(report, document, _OVERVIEW if has_overview else None)


def report_html(report: Report) -> str:
    if len(report.documents) == 1:
        return evidence_page(report, report.documents[0])
    return overview_page(report, {})


def notebook_html(report: Report) -> str:
    """Frames keep the pages' styles and keys apart from the notebook's."""
    parts = [_frame(report_html(report))]
    if len(report.documents) > 1:
        found = [document for document in ranked(report.documents) if document.passages]
        parts += [_folded(report, document) for document in found[:_MOST_IN_NOTEBOOK]]
        if len(found) > _MOST_IN_NOTEBOOK:
            parts.append("<p>For the other documents, call <code>report.write('html', folder)</code>.</p>")
    return "\n".join(parts)


def _folded(report: Report, document: DocumentReport) -> str:
    summary = f"<summary><bdi>{escape(document.name)}</bdi>: {escape(score(document))}</summary>"
    return f"<details>{summary}{_frame(evidence_page(report, document))}</details>"


def _frame(page: str) -> str:
    return (
        '<iframe title="naql report" sandbox="allow-scripts allow-modals" loading="lazy" '
        f'style="width:100%;height:640px;border:1px solid #8884" srcdoc="{escape(page)}"></iframe>'
    )
