"""Progress of long work. It is silent until an interface asks to watch."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Watcher = Callable[[str, int, int | None], None]
"""Called with what is being done, how many steps are finished, and how many there are if that is known."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def announce(label: str, done: int, total: int | None) -> None:
    if watcher := _watcher.get():
        watcher(label, done, total)


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, announcing each one that the caller has finished."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    done = 0
    announce(label, done, total)
    for done, item in enumerate(items, 1):
        yield item
        announce(label, done, total)
    if total is None:
        announce(label, done, done)
