"""A corpus in memory, before its files have names."""

from dataclasses import dataclass, field
from typing import NamedTuple

from naql.core.document import Span
from naql.lab.table import Table

CLEAN = "no-plagiarism"


@dataclass(frozen=True, eq=False)
class CorpusText:
    text: str
    language: str
    origin: dict[str, str | int]
    """Where it came from, so that its authors can be credited."""
    translation: str | None = None
    """A source in the language of the suspicious documents."""


class Case(NamedTuple):
    span: Span
    source_span: Span
    labels: dict[str, str]


class CorpusPair(NamedTuple):
    suspicious: CorpusText
    source: CorpusText
    kind: str
    about: dict[str, str]
    cases: list[Case]


@dataclass
class Corpus:
    kinds: tuple[str, ...]
    """The folders of truth files, in order."""
    sources: list[CorpusText] = field(default_factory=list)
    suspicious: list[CorpusText] = field(default_factory=list)
    pairs: list[CorpusPair] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Where the inputs fell short of the settings."""
