"""Writing a Report to the terminal, a file or a folder."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from naql.core.errors import InputError
from naql.core.report import FORMATS, Format, Report
from naql.render.anonymous import anonymised
from naql.render.data import report_json
from naql.render.filenames import file_names
from naql.render.gradebook import COLUMNS, report_csv
from naql.render.html.pages import html_files, report_html
from naql.render.html.pages import notebook_html as notebook_html
from naql.render.pan import detections_xml
from naql.render.terminal import HEADING, report_text

FOLDER_FORMATS = ("html", "pan")
_ONE_FILE: dict[Format, Callable[[Report], str]] = {
    "text": report_text,
    "json": report_json,
    "csv": report_csv,
    "html": report_html,
}
_OUR_OPENING = re.compile(
    rf'{HEADING}\n|\{{"schema": \d+, "settings"|\ufeff?{",".join(COLUMNS)}\r\n|.*\n<!-- Written by naql '
)


def write_report(report: Report, format: Format, out: Path | None, anonymous: bool = False) -> list[Path]:
    """Write to `out`, or else to standard output. Returns the files written, the one to open first."""
    check_destination(format, out)
    if out is None:
        shown = _anonymised_whole(report) if anonymous else report
        _print(_for_terminal(shown) if format == "text" else render(shown, format))
        return []
    if format not in FOLDER_FORMATS:
        write_file(out, file_content(report, format, anonymous))
        return [out]
    paths = []
    for name, content in folder_files(report, format, anonymous):
        paths.append(out / name)
        write_file(paths[-1], content)
    return paths


def file_content(report: Report, format: Format, anonymous: bool) -> str:
    content = render(_anonymised_whole(report) if anonymous else report, format)
    # Excel reads a CSV file as UTF-8 only after a byte order mark.
    return f"\ufeff{content}" if format == "csv" and not content.isascii() else content


def folder_files(report: Report, format: Format, anonymous: bool) -> Iterator[tuple[str, str]]:
    """Each file's name and content."""
    return (html_files if format == "html" else _pan_files)(report, anonymous)


def render(report: Report, format: Format) -> str:
    """The report in one of the formats that make a single file."""
    return _ONE_FILE[format](report)


def check_destination(format: Format, out: Path | None) -> None:
    """Refuse what `write_report` would refuse, so that a caller can ask before a long check."""
    if format not in FORMATS:
        raise InputError(f"unknown format '{format}': choose from {', '.join(FORMATS)}")
    if format not in FOLDER_FORMATS:
        if out:
            _check_replaceable(out)
    elif out is None:
        raise InputError(f"the {format} format writes a file for each document: name a folder with --out")
    elif out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file, but the {format} format needs a folder")


def write_file(path: Path, content: str) -> None:
    """Write a report's file. It replaces only a file that naql wrote."""
    _check_replaceable(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encoded(content))
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error


def encoded(content: str) -> bytes:
    """UTF-8, though a file name from the system may hold lone surrogates."""
    return content.encode(errors="backslashreplace")


def _check_replaceable(path: Path) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path}: is a folder, but a file is to be written there")
        if not path.is_file():
            return
        with path.open("rb") as file:
            opening = file.read(500).decode(errors="replace")
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
    if opening and not _OUR_OPENING.match(opening):
        raise InputError(f"{path}: exists and is not a naql report, so it was kept: choose another --out")


def _pan_files(report: Report, anonymous: bool) -> Iterator[tuple[str, str]]:
    # An empty file would say that nothing was found in a document that was never read.
    documents = [document for document in report.documents if document.status != "unreadable"]
    stems = (re.sub(r"\.[A-Za-z]{2,4}$", "", document.name) for document in documents)
    for name, document in zip(file_names(stems, ".xml"), documents, strict=True):
        shown = anonymised(report, document).documents[0] if anonymous else document
        yield name, detections_xml(shown.name, shown.passages)


def _anonymised_whole(report: Report) -> Report:
    if len(report.documents) != 1:
        raise InputError(
            "one file on several documents cannot be anonymous: --format html writes one for each"
        )
    return anonymised(report, report.documents[0])


def _for_terminal(report: Report) -> str:
    if not sys.stdout.isatty():
        return report_text(report)
    # Windows' older console prints colour codes as they stand.
    understands = os.environ.get("TERM", "dumb") != "dumb" or "WT_SESSION" in os.environ
    width = min(shutil.get_terminal_size().columns - 1, 110)
    return report_text(report, width, colour=understands and not os.environ.get("NO_COLOR"))


def _print(content: str) -> None:
    """Write UTF-8 whatever the locale. A notebook's output takes only text."""
    if buffer := getattr(sys.stdout, "buffer", None):
        sys.stdout.flush()
        buffer.write(encoded(content))
    else:
        sys.stdout.write(content)
    sys.stdout.flush()
