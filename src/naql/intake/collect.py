"""Finds the documents in files, folders, zip archives and JSON Lines, and gives each its own name."""

import bz2
import gzip
import io
import lzma
import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake import limits
from naql.intake.causes import DAMAGED
from naql.intake.entry import Entry, unreadable, well_formed
from naql.intake.jsonl import read_records
from naql.intake.plain import cause_of

Input = str | os.PathLike[str] | Document | Entry

_JUNK = frozenset({"__macosx", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin", "@eadir"})
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, ValueError)
_LOCKED_FLAG = 0x1
_UTF8_FLAG = 0x800


class Names:
    """Hands out names. Share one between calls so that no two of their documents get the same."""

    def __init__(self, taken: Container[str] = ()) -> None:
        """`taken` holds names that are in use elsewhere, as in a library."""
        self._elsewhere = taken
        self._given: dict[str, str] = {}
        self._taken: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def give(self, entry: Entry) -> str:
        """Its own name if free; else that name behind enough of its folders, or with a number."""
        if entry.origin in self._given:
            return self._given[entry.origin]
        free = (name for name in self._choices(entry) if name not in self._taken)
        name = next(name for name in free if name not in self._elsewhere)
        self._taken.add(name)
        if entry.origin:
            self._given[entry.origin] = name
        return name

    def _choices(self, entry: Entry) -> Iterator[str]:
        yield entry.name
        if entry.origin and not isinstance(entry.content, Document):
            parts = PurePath(entry.origin).parts[1:]
            for count in range(len(PurePosixPath(entry.name).parts) + 1, len(parts) + 1):
                yield "/".join(parts[-count:])
        while True:
            self._repeats[entry.name] += 1
            yield f"{entry.name} ({self._repeats[entry.name] + 1})"


def read_documents(inputs: Iterable[Input], names: Names | None = None) -> Iterator[Document]:
    """Read lazily. What cannot be read, or is not there, yields an unreadable Document with the cause."""
    return (entry.read() for entry in list_entries(inputs, names))


def list_entries(inputs: Iterable[Input], names: Names | None = None) -> Iterator[Entry]:
    """The same documents, not yet parsed. A file that is reached twice is listed once."""
    names = names or Names()
    seen: set[str | None] = set()
    for given in inputs:
        for entry in _entries(given):
            if entry.origin is None or entry.origin not in seen:
                seen.add(entry.origin)
                yield replace(entry, name=names.give(entry))


def _entries(given: Input) -> Iterator[Entry]:
    if isinstance(given, Document):
        yield Entry(given.name, given.origin, given)
    elif not isinstance(given, Entry):
        yield from _path(given)
    elif not isinstance(given.content, Document) and _is_container(given.name):
        yield from _unpacked(given, given.content)
    else:
        yield given


def _unpacked(given: Entry, content: Path | bytes) -> Iterator[Entry]:
    origin = given.origin or f"sha256:{given.digest()}"
    with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as stream:
        yield from _container(stream, given.name, origin, "", _Budget(stream), depth=1)


def _path(given: str | os.PathLike[str]) -> Iterator[Entry]:
    path = Path(given)
    name = well_formed(path.name or str(path))
    try:
        if not os.fspath(given):
            raise InputError("the path is empty")
        if path.is_dir():
            yield from _at_least_one(_folder(path, "", {path.resolve()}), "folder")
        else:
            path.stat()
            yield from _file(path, name, prefix="")
    except (InputError, OSError, ValueError) as error:
        yield _failed(well_formed(os.fspath(given)) or '""', _origin(path), error)


def _origin(path: Path) -> str:
    return well_formed(os.path.abspath(path) if "\0" in str(path) else os.path.realpath(path))  # noqa: PTH100


def _failed(name: str, origin: str, error: Exception) -> Entry:
    if isinstance(error, InputError):
        cause = str(error)
    elif isinstance(error, OSError) and error.strerror:
        cause = cause_of(error)
    else:
        cause = DAMAGED
    return Entry(name, origin, unreadable(cause))


def _at_least_one(entries: Iterator[Entry], container: str) -> Iterator[Entry]:
    first = next(entries, None)
    if first is None:
        raise InputError(f"the {container} holds no documents")
    yield first
    yield from entries


def _is_junk(name: str) -> bool:
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name.lower() in _JUNK


def _folder(folder: Path, prefix: str, visited: set[Path]) -> Iterator[Entry]:
    for path in sorted(folder.iterdir()):
        if _is_junk(path.name):
            continue
        name = prefix + well_formed(path.name)
        try:
            if not path.is_dir():
                path.stat()
                if not path.is_file():
                    raise InputError("not an ordinary file")
                yield from _file(path, name, prefix=f"{name}/")
            elif (real := path.resolve()) not in visited:
                visited.add(real)
                yield from _folder(path, f"{name}/", visited)
        except (InputError, OSError) as error:
            yield _failed(name, _origin(path), error)


def _is_container(name: str) -> bool:
    path = PurePosixPath(name.lower())
    inner = path.with_suffix("") if path.suffix in _DECOMPRESSORS else path
    return path.suffix == ".zip" or inner.suffix in (".jsonl", ".ndjson")


def _file(path: Path, name: str, prefix: str) -> Iterator[Entry]:
    if _is_container(name):
        with path.open("rb") as stream:
            yield from _container(stream, name, _origin(path), prefix, _Budget(stream), depth=1)
    else:
        yield Entry(name, _origin(path), path)


class _Budget:
    """What an archive, with the archives inside it, may still expand to."""

    def __init__(self, archive: IO[bytes]) -> None:
        self.limit = max(limits.FILE_BYTES, archive.seek(0, os.SEEK_END) * limits.ARCHIVE_EXPANSION)
        archive.seek(0)
        self._bytes = self._members = 0

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        self._members += len(members)
        self._bytes += sum(member.file_size for member in members)
        limits.refuse_above(self._members, limits.ARCHIVE_MEMBERS, "files")
        limits.refuse_above(self._bytes, self.limit, "bytes once expanded")


def _container(
    stream: IO[bytes], name: str, origin: str, prefix: str, budget: _Budget, depth: int
) -> Iterator[Entry]:
    suffix = PurePosixPath(name).suffix.lower()
    try:
        if suffix == ".zip":
            limits.refuse_above(depth, limits.ARCHIVE_DEPTH, "archives inside one another")
            yield from _at_least_one(_archive(stream, origin, prefix, budget, depth), "archive")
        else:
            yield from _records(
                _DECOMPRESSORS.get(suffix, lambda plain: plain)(stream), name, origin, budget.limit
            )
    except (InputError, OSError, *_DAMAGE) as error:
        yield _failed(name, origin, error)


def _numbered(origin: str, seen: Counter[str]) -> str:
    """An id or member name may come twice, and the second is a document too."""
    seen[origin] += 1
    return origin if seen[origin] == 1 else f"{origin} ({seen[origin]})"


def _records(stream: IO[bytes], name: str, origin: str, limit: int) -> Iterator[Entry]:
    seen: Counter[str] = Counter()
    for document in read_records(stream, name, limit):
        yield Entry(document.name, _numbered(f"{origin}#{document.name}", seen), document)


def _archive(stream: IO[bytes], origin: str, prefix: str, budget: _Budget, depth: int) -> Iterator[Entry]:
    seen: Counter[str] = Counter()
    with zipfile.ZipFile(stream) as archive:
        budget.spend(archive.infolist())
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            path = _member_path(member)
            if member.is_dir() or any(map(_is_junk, path.split("/"))):
                continue
            name, inner = prefix + path, _numbered(f"{origin}/{path}", seen)
            try:
                data = _member_bytes(archive, member)
            except (InputError, OSError, *_DAMAGE) as error:
                yield _failed(name, inner, error)
                continue
            if _is_container(name):
                yield from _container(io.BytesIO(data), name, inner, f"{name}/", budget, depth + 1)
            else:
                yield Entry(name, inner, data)


def _member_path(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        # macOS and many zip tools write UTF-8 without saying so, which zipfile then reads as cp437.
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = member.filename
    return "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))


def _member_bytes(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _LOCKED_FLAG:
        raise InputError("the archive is locked with a password. Unpack it first")
    limits.refuse_above(member.file_size, limits.FILE_BYTES, "bytes")
    with archive.open(member) as content:
        return content.read(member.file_size)
