"""From what a caller passes to documents that have been read."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from naql.core.document import Document
from naql.core.errors import InputError
from naql.core.progress import track
from naql.core.workers import Workers
from naql.intake.collect import Input, Names, list_entries
from naql.intake.entry import Entry
from naql.store.catalogue import is_library

Inputs = Input | Iterable[Input]


def listed(inputs: Any) -> Iterable[Input]:
    """One input or many, as many."""
    if inputs is None:
        return ()
    many = isinstance(inputs, Iterable) and not isinstance(inputs, str | bytes | os.PathLike)
    return map(_checked, inputs if many else [inputs])


def library_at(given: Input) -> Path | None:
    if isinstance(given, str | os.PathLike) and os.fspath(given) and is_library(Path(given)):
        return Path(given).absolute()
    return None


def entries_of(inputs: Inputs | None, names: Names | None = None) -> Iterator[Entry]:
    return list_entries(map(_not_a_library, listed(inputs)), names)


def read_entries(entries: Iterable[Entry], pool: Workers) -> Iterator[Document]:
    """Read in order, parsing files on the workers."""
    for is_parsed, run in groupby(entries, lambda entry: isinstance(entry.content, Document)):
        yield from (map if is_parsed else pool.map)(Entry.read, map(_anywhere, run))


def read_all(inputs: Inputs | None, names: Names, pool: Workers, label: str) -> list[Document]:
    given = list(listed(inputs))
    return list(track(read_entries(entries_of(map(_placed, given), names), pool), label))


def _checked(given: object) -> Input:
    if not isinstance(given, str | os.PathLike | Document | Entry):
        raise InputError(f"expected a path or a naql.Document, not {type(given).__name__}")
    return given


def _not_a_library(given: Input) -> Input:
    if library_at(given):
        raise InputError(f"{given}: is a library, which can only be checked against")
    return given


def _placed(given: Input) -> Input:
    """An object passed both as a document and as a source is one document, as a file would be."""
    if isinstance(given, Document) and given.origin is None:
        return replace(given, origin=f"memory:{id(given):x}:{hash(given):x}")
    return given


def _anywhere(entry: Entry) -> Entry:
    """A cluster's workers have another working folder."""
    return replace(entry, content=entry.content.absolute()) if isinstance(entry.content, Path) else entry
