"""Sources as a check sees them: a library on disk, or loose documents indexed in memory."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Protocol

from naql.core.document import Document
from naql.core.progress import track
from naql.core.workers import Workers
from naql.store.catalogue import transaction
from naql.store.errors import DamagedShardError, LibraryError
from naql.store.holding import author_key, is_same_document, key_of
from naql.store.shard import Shard, build_shard, in_batches
from naql.store.shard_file import ShardFile, open_shard
from naql.store.writer import is_fit, writing


class Collection(Protocol):
    def totals(self) -> tuple[int, int]:
        """How many documents and characters it holds."""

    def names(self) -> list[str]: ...

    def names_of(self, keys: Iterable[int]) -> list[str]:
        """Of those keys that it holds."""

    def document(self, name: str) -> Document | None: ...

    def own_work(self, document: Document) -> set[str]:
        """The names of this very document, and of others by its author."""

    def prepare(self, lexical: bool, pool: Workers) -> None:
        """Make ready for `shards`."""

    def shards(self, lexical: bool) -> Iterable[Shard]: ...


class Loose:
    def __init__(self, documents: Iterable[Document]) -> None:
        self._documents = {document.name: document for document in documents}
        self._names = {key_of(name): name for name in self._documents}
        self._by_origin = {held.origin: held for held in self._documents.values() if held.origin}
        self._by_author = defaultdict(set)
        for name, held in self._documents.items():
            if author := author_key(held.author):
                self._by_author[author].add(name)
        self._characters = sum(len(held.text) for held in self._documents.values())
        self._shards: list[Shard] = []

    def totals(self) -> tuple[int, int]:
        return len(self._documents), self._characters

    def names(self) -> list[str]:
        return list(self._documents)

    def names_of(self, keys: Iterable[int]) -> list[str]:
        return [self._names[key] for key in keys if key in self._names]

    def document(self, name: str) -> Document | None:
        return self._documents.get(name)

    def own_work(self, document: Document) -> set[str]:
        alike = [self._documents.get(document.name), self._by_origin.get(document.origin or "")]
        return _same(document, alike) | self._by_author.get(author_key(document.author) or "", set())

    def prepare(self, lexical: bool, pool: Workers) -> None:
        batches = list(in_batches(self._documents.values()))
        built = pool.map(partial(build_shard, lexical=lexical), batches)
        self._shards = [shard for shard, _ in track(built, "Indexing", len(batches))]

    def shards(self, lexical: bool) -> Iterable[Shard]:
        return self._shards


class Stored:
    """A library. It holds nothing open, so a writer may change the library between any two calls."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._rebuilt: dict[ShardFile, Shard] = {}

    def totals(self) -> tuple[int, int]:
        with transaction(self.folder) as catalogue:
            return catalogue.totals()

    def names(self) -> list[str]:
        with transaction(self.folder) as catalogue:
            return catalogue.names()

    def names_of(self, keys: Iterable[int]) -> list[str]:
        with transaction(self.folder) as catalogue:
            return [name for name in map(catalogue.name_of, keys) if name is not None]

    def document(self, name: str) -> Document | None:
        with transaction(self.folder) as catalogue:
            return catalogue.document(name)

    def own_work(self, document: Document) -> set[str]:
        with transaction(self.folder) as catalogue:
            names = {document.name, *(held.name for held in catalogue.from_origin(document.origin))}
            same = _same(document, map(catalogue.document, names))
            return same | {held.name for held in catalogue.by_author(document.author)}

    def stamp(self) -> str:
        """Changes whenever the documents do."""
        return hashlib.sha256(" ".join(file.name for file in self.files()).encode()).hexdigest()

    def prepare(self, lexical: bool, pool: Workers) -> None:
        """Rebuild what is damaged or stale. If the library is busy or read-only, `shards` does it."""
        if not all(pool.locally().map(lambda file: is_fit(self.folder, file, lexical), self.files())):
            with suppress(LibraryError), writing(self.folder, wait=0) as writer:
                writer.repair(lambda file: lexical, pool)

    def shards(self, lexical: bool) -> Iterator[Shard]:
        """If a writer replaces a shard meanwhile, its successor follows, so a source may come twice."""
        seen: set[ShardFile] = set()
        replaced = True
        while replaced:
            replaced = False
            for file in set(self.files()) - seen:
                seen.add(file)
                if shard := self._open(file, lexical):
                    yield shard
                else:
                    replaced = True

    def files(self) -> list[ShardFile]:
        with transaction(self.folder) as catalogue:
            return catalogue.shards()

    def _open(self, file: ShardFile, lexical: bool) -> Shard | None:
        if file.serves(lexical):
            with suppress(DamagedShardError):
                return open_shard(self.folder, file)
        if file not in self._rebuilt:
            with transaction(self.folder) as catalogue:
                documents = catalogue.documents_in(file.name)
            if not documents:
                return None
            self._rebuilt[file] = build_shard(documents, lexical)[0]
        return self._rebuilt[file]


def _same(document: Document, alike: Iterable[Document | None]) -> set[str]:
    return {held.name for held in alike if held and is_same_document(document, held)}
