"""`naql setup`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from naql.cli.console import FINISHED, add_command


def register(subparsers: Any) -> None:
    parser = add_command(
        subparsers,
        "setup",
        "fetch and prepare the meaning model now, so that nothing later needs the network or waits for it",
        "naql setup",
        "naql setup --from /media/stick/LaBSE",
    )
    parser.add_argument(
        "--from",
        dest="source",
        type=Path,
        metavar="FOLDER",
        help="use a copy of sentence-transformers/LaBSE, or of another machine's naql cache",
    )
    parser.set_defaults(run=_setup)


def _setup(arguments: Namespace) -> int:
    from naql.api.warming import compile_kernels
    from naql.semantic.install import model_folder
    from naql.semantic.model import setup

    setup(arguments.source)
    compile_kernels()
    print(f"The model is ready, in {model_folder()}. From here on naql needs no network.")
    return FINISHED
