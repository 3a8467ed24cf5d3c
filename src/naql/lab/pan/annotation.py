"""What PAN's files say: a stretch of a document, tied to a stretch of a source."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from naql.core.document import Span
from naql.core.passage import Passage


@dataclass(frozen=True, slots=True)
class Annotation:
    """A true case or a detection. One without a source has an empty `source` and `source_span`."""

    document: str
    span: Span
    source: str
    source_span: Span
    attributes: Mapping[str, str] = field(default_factory=dict, compare=False)

    @classmethod
    def of_passage(cls, document: str, passage: Passage) -> "Annotation":
        return cls(document, passage.span, passage.source, passage.source_span)

    @property
    def pair(self) -> "Pair":
        return Pair(self.document, self.source)

    @property
    def obfuscation(self) -> str:
        """PAN-13's translated cases have only a `type`."""
        return self.attributes.get("obfuscation") or self.attributes.get("type") or "unlabelled"


class Pair(NamedTuple):
    """The file names of a suspicious document and a source."""

    document: str
    source: str

    @property
    def file_name(self) -> str:
        return f"{PurePosixPath(self.document).stem}-{PurePosixPath(self.source).stem}.xml"


@dataclass(frozen=True)
class AnnotatedFile:
    """One XML file: all that is said of a pair or, in the other layout, of a document."""

    name: str
    folder: str
    document: str
    about: Mapping[str, str]
    annotations: tuple[Annotation, ...]

    @property
    def is_of_pair(self) -> bool:
        return self.name.startswith(f"{PurePosixPath(self.document).stem}-")
