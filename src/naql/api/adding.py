"""Adding to a library: what is new, what has changed, and what each is to be called."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from naql.api.inputs import read_entries
from naql.core.document import Document
from naql.core.progress import track
from naql.core.workers import Workers
from naql.intake.collect import Names
from naql.intake.entry import Entry
from naql.store.catalogue import Catalogue
from naql.store.holding import Holding, authors_differ, is_on_disk
from naql.store.shard import Indexed, in_batches
from naql.store.writer import Writer, index_documents


@dataclass(frozen=True)
class Added:
    """What one addition did, by the documents' names in the library."""

    added: tuple[str, ...]
    replaced: tuple[str, ...]
    unchanged: tuple[str, ...]
    unread: tuple[str, ...]
    """Those that could not be read in full. What could be read of them was added."""
    warnings: tuple[str, ...]


class Addition:
    def __init__(
        self, folder: Path, catalogue: Catalogue, author: str | None, collection: str | None
    ) -> None:
        self._folder, self._author, self._collection = folder, author, collection
        self._catalogue = catalogue
        self._now = datetime.now(UTC).isoformat(timespec="seconds")
        self._claimed: set[str] = set()
        self._names = Names(taken=self)
        self._waiting: dict[str, tuple[str, Holding | None]] = {}
        self._relabelled: list[Holding] = []
        self._outcomes: dict[str, list[str]] = {field.name: [] for field in fields(Added)}

    def __contains__(self, name: object) -> bool:
        return name in self._claimed or self._catalogue.named(str(name)) is not None

    def run(self, entries: Iterable[Entry], lexical: bool, writer: Writer, pool: Workers) -> Added:
        """Each batch is committed on its own, so a second run goes on from where a killed one stopped."""
        wanted = filter(None, map(self._to_read, track(entries, "Adding documents")))
        sent: deque[list[Document]] = deque()

        def batches() -> Iterator[list[Document]]:
            for batch in in_batches(filter(self._is_to_store, read_entries(wanted, pool))):
                sent.append(batch)
                yield batch

        indexed = pool.map(partial(index_documents, self._folder, lexical), batches())
        for written in track(indexed, "Shards written"):
            batch = sent.popleft()
            writer.insert(
                written.file, list(zip(map(self._holding, batch, written.indexed), batch, strict=True))
            )
        writer.relabel(self._relabelled)
        return Added(**{outcome: tuple(names) for outcome, names in self._outcomes.items()})

    def _to_read(self, entry: Entry) -> Entry | None:
        """The entry under its name in the library; None if the library holds it as it is."""
        if entry.origin and entry.origin.startswith(f"{self._folder}{os.sep}"):
            return None
        digest = entry.digest()
        earlier = self._earlier(entry, digest)
        name = earlier.name if earlier else self._names.give(entry)
        self._claimed.add(name)
        # OCR may have been installed since a document was partly read.
        if earlier and earlier.digest == digest and earlier.status == "checked":
            self._keep(earlier, entry.origin)
            return None
        if not earlier and name != entry.name:
            self._outcomes["warnings"].append(
                f"{entry.name}: the library holds another document of that name, so this one is {name}"
            )
        self._waiting[name] = digest, earlier
        return replace(entry, name=name)

    def _earlier(self, entry: Entry, digest: str) -> Holding | None:
        """The version that this one succeeds. A name proves nothing: many students hand in essay.docx."""
        author = self._author or (entry.content.author if isinstance(entry.content, Document) else None)
        alike, namesake = self._catalogue.from_origin(entry.origin), self._catalogue.named(entry.name)
        in_memory = isinstance(entry.content, Document) and entry.origin is None
        if namesake and (namesake.digest == digest or (in_memory and namesake.origin is None)):
            alike.append(namesake)
        for held in alike:
            is_correction = held.digest == digest and entry.origin and held.origin == entry.origin
            if held.name not in self._claimed and (is_correction or not authors_differ(author, held.author)):
                return held
        return None

    def _keep(self, held: Holding, origin: str | None) -> None:
        self._outcomes["unchanged"].append(held.name)
        labelled = replace(
            held,
            author=self._author or held.author,
            collection=self._collection or held.collection,
            origin=origin
            if origin and origin != held.origin and not is_on_disk(held.origin)
            else held.origin,
        )
        if labelled != held:
            self._relabelled.append(labelled)

    def _is_to_store(self, document: Document) -> bool:
        if document.status != "checked":
            self._outcomes["unread"].append(document.name)
            self._outcomes["warnings"].append(f"{document.name}: {'; '.join(document.warnings)}")
        digest, earlier = self._waiting[document.name]
        if (
            document.status == "partly-read"
            and earlier
            and (earlier.digest, earlier.warnings) == (digest, document.warnings)
        ):
            self._keep(earlier, document.origin)
            return False
        return document.status != "unreadable"

    def _holding(self, document: Document, indexed: Indexed) -> Holding:
        digest, earlier = self._waiting.pop(document.name)
        self._outcomes["replaced" if earlier else "added"].append(document.name)
        return Holding(
            name=document.name,
            digest=digest,
            added=self._now,
            words=indexed.words,
            characters=len(document.text),
            language=indexed.language,
            title=document.title,
            author=self._author or document.author or (earlier.author if earlier else None),
            collection=self._collection or (earlier.collection if earlier else None),
            origin=document.origin,
            status=document.status,
            warnings=document.warnings,
        )
