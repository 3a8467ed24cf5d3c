"""The one result that every view shows."""

from collections import Counter
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Literal, NamedTuple, get_args

from naql.core.document import Disguise, Status
from naql.core.passage import Kind, Passage
from naql.core.settings import Settings

Format = Literal["text", "json", "csv", "html", "pan"]
FORMATS: tuple[Format, ...] = get_args(Format)


class SourceShare(NamedTuple):
    name: str
    share: float


@dataclass(frozen=True)
class DocumentReport:
    """What was found in one document. Its passages are in order and never overlap."""

    name: str
    status: Status
    text: str = field(default="", repr=False)
    language: str = "und"
    words: int = 0
    passages: tuple[Passage, ...] = ()
    disguises: tuple[Disguise, ...] = ()
    left_out: tuple[str, ...] = ()
    """Sources passed over because they are this document, or its author's own work."""
    warnings: tuple[str, ...] = ()
    set_aside: tuple[str, ...] = ()
    """From `collude` only: the sources whose text was found here, and is no sign of collusion."""

    @property
    def similarity(self) -> float | None:
        """The share of the words that lie in counted passages; None for a file that could not be read."""
        if self.status == "unreadable":
            return None
        return sum(passage.words for passage in self.passages if passage.counts) / self.words

    @property
    def sources(self) -> tuple[SourceShare, ...]:
        """Each source with a passage, largest share first. The shares add up to `similarity`."""
        words: Counter[str] = Counter()
        for passage in self.passages:
            words[passage.source] += passage.words if passage.counts else 0
        return tuple(SourceShare(name, count / self.words) for name, count in words.most_common())

    def share_of(self, kind: Kind) -> float:
        """The part of `similarity` that passages of one kind make up."""
        words = sum(passage.words for passage in self.passages if passage.counts and passage.kind == kind)
        return words and words / self.words


@dataclass(frozen=True)
class Report:
    settings: Settings
    documents: tuple[DocumentReport, ...]
    warnings: tuple[str, ...] = ()
    unread_sources: tuple[str, ...] = ()
    """Sources that could not be read in full. `warnings` says why."""
    groups: tuple[tuple[str, ...], ...] | None = None
    """From `collude` only: the sets of documents that share text."""

    @property
    def fully_read(self) -> bool:
        return not self.unread_sources and all(document.status == "checked" for document in self.documents)

    def to_text(self) -> str:
        return _views().render(self, "text")

    def to_json(self) -> str:
        return _views().render(self, "json")

    def to_csv(self) -> str:
        return _views().render(self, "csv")

    def to_html(self) -> str:
        """One page: the report on the only document, or else the overview. `write` gives every page."""
        return _views().render(self, "html")

    def write(self, format: Format, out: str | PathLike[str], *, anonymous: bool = False) -> list[Path]:
        """Write as `--format` and `--out` do. Returns the files written, the one to open first."""
        return _views().write_report(self, format, Path(out), anonymous)

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return _views().notebook_html(self)


def _views() -> ModuleType:
    """The one import that runs against the layers: users look for a report's views on the report."""
    from naql.render import write

    return write
