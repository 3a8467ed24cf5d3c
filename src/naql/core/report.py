"""The one result that every view shows."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from naql.core.document import Disguise, Status
from naql.core.passage import Passage
from naql.core.settings import Settings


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
