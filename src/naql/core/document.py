"""A document owns its untouched text. Everything else is code-point offsets into it."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Status = Literal["checked", "partly-read", "unreadable"]
DisguiseKind = Literal["look-alike letters", "invisible characters", "hidden text"]


class Span(NamedTuple):
    """The half-open range from `start` to `end`."""

    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start

    def overlap(self, other: "Span") -> int:
        return max(0, min(self.end, other.end) - max(self.start, other.start))

    def of(self, text: str) -> str:
        return text[self.start : self.end]


@dataclass(frozen=True)
class Disguise:
    """A trick that would hide a copy from a checker. Hidden text has a place but no length."""

    kind: DisguiseKind
    start: int
    end: int
    detail: str
    page: int | None = None


@dataclass(frozen=True)
class Document:
    """A named text, as a reader sees it. In text taken from a word processor, blank lines part paragraphs."""

    name: str
    text: str = field(repr=False)
    title: str | None = None
    author: str | None = None
    categories: tuple[str, ...] = ()
    origin: str | None = None
    """Where it was read from: the resolved path, with the member or id of an archive or JSON Lines file."""
    status: Status = "checked"
    warnings: tuple[str, ...] = ()
    """What could not be read, why, and the remedy."""
    page_starts: tuple[int, ...] = field(default=(), repr=False)
    block_quotes: tuple[Span, ...] = field(default=(), repr=False)
    disguises: tuple[Disguise, ...] = field(default=(), repr=False)
    """Those that only the file's markup shows."""

    def page_at(self, offset: int) -> int | None:
        """The page, counted from 1, that holds `offset`; None where the format has no pages."""
        return bisect_right(self.page_starts, offset) or None
