"""One document that has been found but not yet read."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake import limits
from naql.intake.formats import parse
from naql.intake.plain import read_bytes

_WORD = re.compile(r"[^\W_]")


@dataclass(frozen=True)
class Entry:
    """It can be pickled, so that a worker does the reading."""

    name: str
    origin: str | None
    content: Path | bytes | Document = field(repr=False)
    """A file, an archive member's bytes, or a document that needs no parsing."""

    def digest(self) -> str:
        """A hash of the content, made without parsing it. Empty for a file that cannot be opened."""
        if isinstance(self.content, Document):
            found = self.content
            labels = repr((found.title, found.author, found.categories, found.warnings))
            return hashlib.sha256((labels + found.text).encode(errors="surrogatepass")).hexdigest()
        try:
            return hashlib.sha256(self._bytes(self.content)).hexdigest()
        except InputError:
            return ""

    def read(self) -> Document:
        """Never raises for bad content: the Document is then unreadable, and its warning gives the cause."""
        try:
            document = self._document()
        except InputError as error:
            document = unreadable(str(error))
        return replace(document, name=self.name, origin=self.origin)

    @property
    def _file_name(self) -> str:
        """The name without the number that tells it from a namesake."""
        return re.sub(r" \(\d+\)$", "", self.name)

    def _document(self) -> Document:
        if isinstance(self.content, Document):
            document = self.content
        else:
            document = parse(self._file_name, self._bytes(self.content))
        limits.refuse_above(len(document.text), limits.CHARACTERS, "characters")
        if document.status != "unreadable" and not _WORD.search(document.text):
            if document.status == "partly-read":
                raise InputError(document.warnings[0])
            raise InputError("all of its text is hidden" if document.disguises else "it holds no words")
        return replace(document, text=well_formed(document.text))

    @staticmethod
    def _bytes(content: Path | bytes) -> bytes:
        return read_bytes(content) if isinstance(content, Path) else content


def unreadable(cause: str) -> Document:
    return Document("", "", status="unreadable", warnings=(cause,))


def well_formed(text: str) -> str:
    """Replace lone surrogates, which JSON and file names can hold but no report can, keeping offsets."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text
