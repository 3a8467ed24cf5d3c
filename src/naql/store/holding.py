"""What a library knows of a document besides its text, and when two documents are the same work."""

import hashlib
import unicodedata
from dataclasses import dataclass
from os.path import isabs, isfile
from pathlib import PurePath

from naql.core.document import Document, Status


@dataclass(frozen=True)
class Holding:
    name: str
    digest: str
    """SHA-256 of the file or record that it was read from."""
    added: str
    """ISO 8601, in UTC."""
    words: int
    characters: int
    language: str
    title: str | None
    author: str | None
    collection: str | None
    origin: str | None
    status: Status
    warnings: tuple[str, ...]


def key_of(name: str) -> int:
    """Shards know a document by this, which no order of insertion can change."""
    return int.from_bytes(hashlib.blake2b(name.encode(errors="surrogatepass"), digest_size=8).digest()) >> 1


def author_key(author: str | None) -> str | None:
    """An author's name, whatever its capitals and spacing."""
    return " ".join(unicodedata.normalize("NFKC", author or "").casefold().split()) or None


def authors_differ(one: str | None, other: str | None) -> bool:
    return len({author_key(one), author_key(other)} - {None}) == 2


def is_same_document(document: Document, held: Document) -> bool:
    """The same file, perhaps edited since; or the same name and text, unless they are plainly two files."""
    if authors_differ(document.author, held.author):
        return False
    if document.origin and document.origin == held.origin:
        return True
    two_files = is_on_disk(document.origin) and is_on_disk(held.origin)
    return document.name == held.name and document.text == held.text and not two_files


def is_on_disk(origin: str | None) -> bool:
    """Whether the file, archive or JSON Lines file that a document came from is still there."""
    if not origin or not isabs(origin):  # noqa: PTH117
        return False
    return any(map(isfile, [origin, origin.rpartition("#")[0], *map(str, PurePath(origin).parents)]))
