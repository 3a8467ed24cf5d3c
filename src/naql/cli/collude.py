"""`naql collude`."""

from argparse import Namespace
from typing import Any

from naql.cli.check import add_shared_options, finish, shared_choices
from naql.cli.console import add_command


def register(subparsers: Any) -> None:
    parser = add_command(
        subparsers,
        "collude",
        "compare the documents with each other, and group those that share text",
        "naql collude essays/ --template assignment.txt --against readings/",
    )
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="SOURCE",
        help="set aside what both documents took from this source or library; may be repeated",
    )
    add_shared_options(parser)
    parser.set_defaults(run=_collude)


def _collude(arguments: Namespace) -> int:
    from naql.api.collusion import collude

    return finish(collude(arguments.documents, **shared_choices(arguments)), arguments)
