"""`naql.Library`."""

import builtins
import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Self

from naql.api.adding import Added, Addition
from naql.api.inputs import Inputs, entries_of, listed
from naql.api.run import fetch_model
from naql.core.document import Document
from naql.core.errors import InputError
from naql.core.workers import workers
from naql.store.catalogue import FILE_NAME, browsing, transaction, vacuum
from naql.store.collection import Stored
from naql.store.errors import LibraryError
from naql.store.folder import open_library
from naql.store.holding import Holding
from naql.store.shard_file import ShardFile, forget_checksums
from naql.store.writer import is_fit, writing


class Library:
    """A folder of indexed sources. It holds nothing open, so threads and processes can share one."""

    def __init__(self, path: str | os.PathLike[str], create: bool = True) -> None:
        self.path = Path(path).resolve()
        open_library(Path(path), create)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    def __len__(self) -> int:
        return self.count()

    def __contains__(self, name: str) -> bool:
        with transaction(self.path) as catalogue:
            return catalogue.named(name) is not None

    def add(
        self,
        *inputs: Inputs,
        author: str | None = None,
        collection: str | None = None,
        lexical: bool = False,
        cluster: str | None = None,
    ) -> Added:
        """Add what is new, replace what has changed, and skip the rest.

        With `lexical` no model is needed. The first addition or check without it then makes the vectors.
        """
        entries = entries_of(chain.from_iterable(map(listed, inputs)))
        with writing(self.path) as writer, workers(cluster) as pool, browsing(self.path) as catalogue:
            if not lexical:
                fetch_model(pool)
            writer.repair(lambda file: lexical, pool)
            added = Addition(self.path, catalogue, author, collection).run(entries, lexical, writer, pool)
            writer.merge(only_small=True)
        return added

    def remove(self, *names: str | Iterable[str]) -> None:
        """Erase the documents from every file of the library. If a name is unknown, nothing is removed."""
        leaving = [name for given in names for name in ([given] if isinstance(given, str) else given)]
        with writing(self.path) as writer:
            for name in leaving:
                if name not in self:
                    raise self._unknown(name)
            writer.remove(leaving)

    def list(
        self,
        search: str | None = None,
        *,
        collection: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> builtins.list[Holding]:
        """In order of name. `search` looks in the name, title, author and text, whatever the capitals."""
        with transaction(self.path) as catalogue:
            return catalogue.holdings(search or None, collection, -1 if limit is None else limit, offset)

    def count(self, search: str | None = None, *, collection: str | None = None) -> int:
        with transaction(self.path) as catalogue:
            return catalogue.count(search or None, collection)

    def collections(self) -> builtins.list[str]:
        with transaction(self.path) as catalogue:
            return catalogue.collections()

    def document(self, name: str) -> Document:
        with transaction(self.path) as catalogue:
            document = catalogue.document(name)
        if document is None:
            raise self._unknown(name)
        return document

    def verify(self) -> builtins.list[str]:
        """Read everything, rebuild the shards that need it, and name them. A damaged catalogue raises."""
        with transaction(self.path) as catalogue:
            if faults := catalogue.faults():
                raise LibraryError(
                    f"{self.path}: the catalogue is damaged ({faults[0]}). Restore {FILE_NAME} from a backup"
                )
        forget_checksums()
        if all(is_fit(self.path, file, _goes_without_vectors(file)) for file in Stored(self.path).files()):
            return []
        with writing(self.path) as writer, workers() as pool:
            rebuilt = writer.repair(_goes_without_vectors, pool)
        return [f"shard {file.name} was damaged or out of date, and has been rebuilt" for file in rebuilt]

    def compact(self) -> None:
        """Merge the shards and give free space back to the disk. No report changes."""
        with writing(self.path) as writer, workers() as pool:
            writer.repair(_goes_without_vectors, pool)
            writer.merge(only_small=False)
            vacuum(self.path)

    def _unknown(self, name: str) -> InputError:
        return InputError(
            f"{name}: no document of that name is in {self.path.name}. `naql library list` names them"
        )


def _goes_without_vectors(file: ShardFile) -> bool:
    """Upkeep never starts a download."""
    from naql.semantic.model import is_ready

    return file.model_stamp is None or not is_ready()
