"""The `naql` command: its subcommands, and how each of them ends."""

import atexit
import gc
import io
import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from naql.cli.console import FAILED, INTERRUPTED, progress_bars, say
from naql.core.errors import NaqlError
from naql.core.version import __version__

_COMMANDS = ("check", "collude", "library", "serve", "setup", "doctor", "pan", "corpus", "siamese")
_EPILOG = """example:
  naql check essays/ --against sources/

`naql COMMAND --help` explains each command."""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        say(f"{self.prog}: {message} (see {self.prog} --help)")
        self.exit(FAILED)


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="naql",
        description="Find copied, rewritten and translated passages, on your own machine.",
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"naql {__version__}")
    subparsers = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for command in _COMMANDS:
        import_module(f"naql.cli.{command}").register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Importing numba and explaining passages make many objects, and hardly any garbage.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    parser = build_parser()
    arguments = parser.parse_args(argv)
    if arguments.command is None:
        parser.print_help(sys.stderr)
        return FAILED
    try:
        return _run(arguments)
    except NaqlError as error:
        say(f"naql: {error}")
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"naql: {error.filename}: {error.strerror}" if error.filename else f"naql: {error}")
    except MemoryError:
        say("naql: out of memory. Give it fewer documents at once, or put the sources in a library")
    except KeyboardInterrupt:
        _stop()
    return FAILED


def _run(arguments: Namespace) -> int:
    with progress_bars():
        status = arguments.run(arguments)
    sys.stdout.flush()
    return status


def _stop() -> NoReturn:
    """Leave at once: Python would otherwise wait for each thread to finish its document."""
    with suppress(OSError):
        say("naql: stopped")
        sys.stdout.flush()
    os._exit(INTERRUPTED)
