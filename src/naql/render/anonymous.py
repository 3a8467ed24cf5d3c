"""A copy of a report that is fit to hand to the author of one document."""

import re
from collections.abc import Mapping
from dataclasses import replace

from naql.core.report import DocumentReport, Report
from naql.render.wording import counted


def anonymised(report: Report, document: DocumentReport) -> Report:
    """`document` alone, with its sources numbered and cut down to the matched passages.

    Any source may be another student's work, so none keeps its name.
    """
    numbered = {source.name: f"Source {number}" for number, source in enumerate(document.sources, 1)}
    passages = tuple(
        replace(passage, source=numbered[passage.source], also_in=(), source_before="", source_after="")
        for passage in document.passages
    )
    others = {
        *document.left_out,
        *document.set_aside,
        *report.unread_sources,
        *(other.name for other in report.documents),
        *(name for passage in document.passages for name in passage.also_in),
    }
    aliases = dict.fromkeys(others, "another document") | numbered | {document.name: document.name}
    warnings = tuple(without_names(warning, aliases) for warning in document.warnings)
    # The report's own warnings speak of other files, by name and by path.
    unread = len(report.unread_sources)
    return Report(
        report.settings,
        (replace(document, passages=passages, left_out=(), set_aside=(), warnings=warnings),),
        warnings=(f"{counted(unread, 'source')} could not be read in full.",) if unread else (),
    )


def without_names(warning: str, aliases: Mapping[str, str]) -> str:
    present = sorted((name for name in aliases if name in warning), key=len, reverse=True)
    if not present:
        return warning
    return re.sub(
        rf"(?<!\w)(?:{'|'.join(map(re.escape, present))})(?!\w)", lambda name: aliases[name[0]], warning
    )
