"""What the commands share: exit statuses, help with an example, messages and progress bars."""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from naql.core.progress import watched_by

FINISHED, TOO_SIMILAR, FAILED, NOT_ALL_READ, INTERRUPTED = 0, 1, 2, 3, 130

_QUIET_SECONDS = 0.5
_CONTROL_CODES = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F)], "\ufffd")


def add_command(subparsers: Any, name: str, summary: str, *examples: str) -> ArgumentParser:
    return subparsers.add_parser(
        name,
        help=summary,
        description=summary,
        epilog="\n  ".join(["example:", *examples]),
        formatter_class=RawDescriptionHelpFormatter,
    )


def add_cluster_option(parser: ArgumentParser) -> None:
    parser.add_argument("--cluster", metavar="ADDRESS", help="run on the Dask scheduler at this address")


def printable(line: str) -> str:
    """A file's name must not move the cursor or start a line of its own."""
    return line.translate(_CONTROL_CODES)


def say(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


class _Bars:
    """One bar for each kind of work under way. Work that ends quickly never shows one."""

    def __init__(self) -> None:
        self._open: dict[str, Any] = {}

    def __call__(self, label: str, done: int, total: int | None) -> None:
        from tqdm import tqdm

        if label not in self._open:
            self._open[label] = tqdm(
                desc=printable(label),
                total=total,
                unit="",
                unit_scale=(total or 0) > 100_000,
                leave=False,
                delay=_QUIET_SECONDS,
                dynamic_ncols=True,
            )
        bar = self._open[label]
        bar.update(done - bar.n)
        if total is not None and done >= total:
            self._open.pop(label).close()

    def close(self) -> None:
        for bar in self._open.values():
            bar.close()


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show progress on a terminal, and nothing in a pipe."""
    if not sys.stderr.isatty():
        yield
        return
    bars = _Bars()
    try:
        with watched_by(bars):
            yield
    finally:
        bars.close()
