"""Changing a library. One writer at a time writes new shards, commits, and only then deletes the old ones.

So a kill leaves at worst a file that the catalogue does not list, which the next writer deletes.
"""

import shutil
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from naql.core.document import Document
from naql.core.progress import track
from naql.core.workers import Workers
from naql.store.catalogue import cannot_write, transaction
from naql.store.errors import LibraryBusyError, LibraryError
from naql.store.folder import KEPT
from naql.store.holding import Holding, key_of
from naql.store.scan import BLOCK_WORDS
from naql.store.shard import Indexed, build_shard, merge_shards, model_stamp
from naql.store.shard_file import ShardFile, delete_shards, is_sound, open_shard, shard_names, write_shard

WAIT_SECONDS = 30

_LARGEST_SHARD_WORDS = 4_000_000
_SMALL_SHARD_WORDS = 200_000
_MOST_SMALL_SHARDS = 12


class Written(NamedTuple):
    file: ShardFile
    indexed: list[Indexed]


def index_documents(folder: Path, lexical: bool, documents: Sequence[Document]) -> Written:
    """A worker's task. It only adds a file with a new name, so it can safely run twice."""
    shard, indexed = build_shard(documents, lexical)
    if not folder.is_dir():
        raise LibraryError(
            f"{folder}: not there for a worker. A cluster needs the library on a shared folder"
        )
    return Written(write_shard(folder, shard, None if lexical else model_stamp()), indexed)


@contextmanager
def writing(folder: Path, wait: float | None = None) -> Iterator["Writer"]:
    """The system frees the lock when its holder dies, so none is ever stale."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / "writer.lock", timeout=WAIT_SECONDS if wait is None else wait):
            _sweep(folder)
            try:
                yield Writer(folder)
            finally:
                with suppress(LibraryError):
                    _sweep(folder)
    except Timeout as error:
        raise LibraryBusyError(
            f"{folder}: another command is writing to this library. Run this one when that has finished"
        ) from error
    except OSError as error:
        raise cannot_write(folder, error.strerror) from error


def _sweep(folder: Path) -> None:
    with transaction(folder) as catalogue:
        listed = {file.name for file in catalogue.shards()}
    delete_shards(folder, shard_names(folder) - listed)


class Writer:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def insert(self, file: ShardFile, arrivals: Sequence[tuple[Holding, Document]]) -> None:
        """Commit a new shard with its documents, in place of any that have their names."""
        self._change([holding.name for holding, _ in arrivals], file, arrivals)

    def remove(self, names: Sequence[str]) -> None:
        self._change(names, None, ())

    def relabel(self, holdings: Iterable[Holding]) -> None:
        with transaction(self._folder, writing=True) as catalogue:
            for holding in holdings:
                catalogue.relabel(holding)

    def repair(self, lexical: Callable[[ShardFile], bool], pool: Workers) -> list[ShardFile]:
        """Rebuild and return the damaged or stale shards. `lexical` says which need no vectors."""
        with transaction(self._folder) as catalogue:
            files = catalogue.shards()
        unfit = [(file, lexical(file)) for file in files if not is_fit(self._folder, file, lexical(file))]
        rebuilt = track(pool.map(partial(_rebuild, self._folder), unfit), "Indexing again", len(unfit))
        for new, (old, _) in zip(rebuilt, unfit, strict=True):
            self._swap([old], new)
        return [file for file, _ in unfit]

    def merge(self, only_small: bool) -> None:
        """Join shards, which must be sound. Daily additions leave many small ones, which slow a check."""
        with transaction(self._folder) as catalogue:
            files, sizes = catalogue.shards(), catalogue.shard_sizes()
        words = {name: words + 3 * BLOCK_WORDS * documents for name, (documents, words) in sizes.items()}
        if only_small:
            files = [file for file in files if words[file.name] < _SMALL_SHARD_WORDS]
            if len(files) <= _MOST_SMALL_SHARDS:
                return
        for group in track(_groups(files, words), "Merging shards"):
            self._swap(group, self._merged(group))

    def _change(
        self, leaving: Sequence[str], file: ShardFile | None, arrivals: Sequence[tuple[Holding, Document]]
    ) -> None:
        with transaction(self._folder) as catalogue:
            touched = {shard for shard in map(catalogue.shard_of, leaving) if shard}
        rewritten = {old: self._without(old, set(leaving)) for old in touched}
        if touched and (self._folder / KEPT).exists():
            shutil.rmtree(self._folder / KEPT)
        with transaction(self._folder, writing=True) as catalogue:
            for name in leaving:
                catalogue.delete(name)
            for old, new in rewritten.items():
                catalogue.swap_shards([old], new)
            if file:
                catalogue.swap_shards([], file)
                for holding, document in arrivals:
                    catalogue.insert(holding, document, file.name)
        delete_shards(self._folder, (old.name for old in touched))

    def _without(self, file: ShardFile, names: set[str]) -> ShardFile | None:
        if not is_fit(self._folder, file, lexical=True):
            file = _rebuild(self._folder, (file, True))
        return self._merged([file], set(map(key_of, names)))

    def _merged(self, files: Sequence[ShardFile], without: Collection[int] = ()) -> ShardFile | None:
        shard = merge_shards((open_shard(self._folder, file) for file in files), without)
        return write_shard(self._folder, shard, files[0].model_stamp) if shard else None

    def _swap(self, old: Sequence[ShardFile], new: ShardFile | None) -> None:
        with transaction(self._folder, writing=True) as catalogue:
            catalogue.swap_shards(old, new)
        delete_shards(self._folder, (file.name for file in old))


def is_fit(folder: Path, file: ShardFile, lexical: bool) -> bool:
    return file.serves(lexical) and is_sound(folder, file)


def _rebuild(folder: Path, task: tuple[ShardFile, bool]) -> ShardFile:
    file, lexical = task
    with transaction(folder) as catalogue:
        documents = catalogue.documents_in(file.name)
    return index_documents(folder, lexical, documents).file


def _groups(files: Sequence[ShardFile], words: dict[str, int]) -> list[list[ShardFile]]:
    """Shards of one model, smallest first, as many to a group as fit."""
    groups: defaultdict[str | None, list[list[ShardFile]]] = defaultdict(lambda: [[]])
    filled: defaultdict[str | None, int] = defaultdict(int)
    for file in sorted(files, key=lambda file: words[file.name]):
        model = file.model_stamp
        if filled[model] + words[file.name] > _LARGEST_SHARD_WORDS:
            groups[model].append([])
            filled[model] = 0
        groups[model][-1].append(file)
        filled[model] += words[file.name]
    return [group for of_model in groups.values() for group in of_model if len(group) > 1]
