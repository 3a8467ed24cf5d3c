"""`naql check`, and the options and ending that `naql collude` shares with it."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from naql.cli.console import FAILED, FINISHED, NOT_ALL_READ, TOO_SIMILAR, add_cluster_option, add_command, say
from naql.core.report import FORMATS, Report
from naql.core.settings import DEFAULT_MIN_WORDS, METHODS


def register(subparsers: Any) -> None:
    parser = add_command(
        subparsers,
        "check",
        "show each passage of the documents that comes from one of the sources",
        "naql check essay.docx --against sources/",
        "naql check essays.zip --against theses.naql --format html --out reports/",
    )
    parser.add_argument(
        "--against",
        action="append",
        required=True,
        metavar="SOURCE",
        help="a file, folder, zip archive, JSON Lines file or library; may be repeated",
    )
    parser.add_argument(
        "--author", metavar="NAME", help="whose the documents are: their own work is left out"
    )
    add_shared_options(parser)
    parser.set_defaults(run=_check)


def add_shared_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("documents", nargs="+", metavar="DOCUMENT", help="a file, folder, zip archive or JSON Lines file")
    add("--format", choices=FORMATS, default="text", help="default: text")
    add("--out", type=Path, metavar="PATH", help="a file, or for html and pan a folder")
    add("--lexical", action="store_true", help="compare words only: needs no model, finds no translations")
    add(
        "--min-words",
        type=int,
        default=DEFAULT_MIN_WORDS,
        metavar="N",
        help="the shortest passage reported (default: %(default)s)",
    )
    add("--template", action="append", default=[], metavar="FILE", help="text that everyone was given")
    add("--method", choices=METHODS, default="naql", help="naql (the default), or a published method")
    add(
        "--option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a published method's own parameter, such as translator=gloss",
    )
    add("--fail-above", type=_percent, metavar="PERCENT", help="exit 1 when a similarity is higher")
    add("--anonymous", action="store_true", help="leave other people's names out of each report")
    add_cluster_option(parser)


def shared_choices(arguments: Namespace) -> dict[str, Any]:
    """The arguments that `check` and `collude` have in common. Refuses a bad --out before the work."""
    from naql.methods.registry import parse_options
    from naql.render.write import check_destination

    check_destination(arguments.format, arguments.out)
    names = ("against", "lexical", "min_words", "template", "method", "cluster")
    return {name: getattr(arguments, name) for name in names} | {"options": parse_options(arguments.option)}


def finish(report: Report, arguments: Namespace) -> int:
    """Write the report, and give the exit status."""
    from naql.render.write import write_report

    written = write_report(report, arguments.format, arguments.out, arguments.anonymous)
    similarities = [document.similarity for document in report.documents if document.similarity is not None]
    if written or arguments.format != "text" or not similarities:
        _name_what_was_not_read(report)
    if written:
        say(f"Wrote {written[0]}" + (f" and {len(written) - 1} more" if written[1:] else ""))
    if not similarities:
        return FAILED
    if arguments.fail_above is not None and max(similarities) > arguments.fail_above / 100:
        return TOO_SIMILAR
    return FINISHED if report.fully_read else NOT_ALL_READ


def _name_what_was_not_read(report: Report) -> None:
    for document in report.documents:
        if document.status != "checked":
            say(f"naql: {document.name}: {'; '.join(document.warnings)}")
    if report.unread_sources:
        for warning in report.warnings:
            say(f"naql: {warning}")


def _percent(value: str) -> float:
    try:
        if 0 <= (percent := float(value.removesuffix("%"))) <= 100:
            return percent
    except ValueError:
        pass
    raise ArgumentTypeError(f"'{value}' is not a number from 0 to 100")


def _check(arguments: Namespace) -> int:
    from naql.api.checking import check

    return finish(check(arguments.documents, author=arguments.author, **shared_choices(arguments)), arguments)
