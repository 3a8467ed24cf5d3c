"""One stretch of a document beside the stretch of a source that it matches."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from naql.core.document import Span

Kind = Literal["verbatim", "paraphrase", "translation"]
Attribution = Literal["none", "quoted", "cited", "bibliography", "template"]
Strength = Literal["strong", "moderate", "weak"]

COUNTED_ATTRIBUTIONS: tuple[Attribution, ...] = ("none", "cited")


class Link(NamedTuple):
    """A word or sentence and its counterpart, as offsets into the whole document and the whole source."""

    start: int
    end: int
    source_start: int
    source_end: int


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    text: str
    source: str
    source_start: int
    source_end: int
    source_text: str
    kind: Kind
    attribution: Attribution = "none"
    words: int = 0
    """How many of the document's words lie in the passage."""
    strength: Strength = "strong"
    """How clear the match is. It says nothing of intent."""
    language: str = "und"
    source_language: str = "und"
    page: int | None = None
    source_page: int | None = None
    also_in: tuple[str, ...] = ()
    """Other sources that hold the passage, best first."""
    edits: tuple[str, ...] = ()
    """What was done to the source's wording, such as "words reordered"."""
    source_before: str = field(default="", repr=False)
    source_after: str = field(default="", repr=False)
    sentences: tuple[Link, ...] = field(default=(), repr=False)
    links: tuple[Link, ...] = field(default=(), repr=False)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def source_span(self) -> Span:
        return Span(self.source_start, self.source_end)

    @property
    def counts(self) -> bool:
        """Whether the passage adds to the document's similarity."""
        return self.attribution in COUNTED_ATTRIBUTIONS
