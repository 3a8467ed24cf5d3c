"""A library's only truth: one SQLite file with the documents, their text and the list of live shards.

It keeps a rollback journal, since write-ahead logging does not work on a network share.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from naql.core.document import Document
from naql.core.errors import InputError
from naql.store.errors import LibraryBusyError, LibraryError
from naql.store.holding import Holding, author_key, key_of
from naql.store.shard_file import ShardFile

FILE_NAME = "catalogue.sqlite"
FORMAT_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"naql")
_WAIT_SECONDS = 120
_PAGE_BYTES = 1024
_HOLDING = ", ".join(field.name for field in fields(Holding))
# SQLite leaves stale copies of a row's first page when it rebalances a tree, even under secure_delete. The
# padding fills that page, so the text lies only in overflow pages, which secure_delete does overwrite.
_SCHEMA = f"""
PRAGMA page_size = {_PAGE_BYTES};
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE, shard TEXT NOT NULL, author_key TEXT,
    name TEXT NOT NULL UNIQUE, digest TEXT NOT NULL, added TEXT NOT NULL, words INTEGER NOT NULL,
    characters INTEGER NOT NULL, language TEXT NOT NULL, title TEXT, author TEXT, collection TEXT,
    origin TEXT, status TEXT NOT NULL, warnings TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS texts (
    id INTEGER PRIMARY KEY, checksum INTEGER, padding BLOB, details TEXT, text TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS shards (
    name TEXT PRIMARY KEY, size INTEGER, checksum INTEGER, word_stamp TEXT, model_stamp TEXT
);
CREATE INDEX IF NOT EXISTS by_shard ON documents (shard, words, characters);
CREATE INDEX IF NOT EXISTS by_origin ON documents (origin);
CREATE INDEX IF NOT EXISTS by_author ON documents (author_key);
CREATE INDEX IF NOT EXISTS partly_read ON documents (name) WHERE status != 'checked';
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_FILTER = """(:collection IS NULL OR collection = :collection) AND (:search IS NULL
    OR holds(name, :search) OR holds(title, :search) OR holds(author, :search)
    OR holds((SELECT text FROM texts WHERE texts.id = documents.id), :search))"""


def is_library(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def create_catalogue(folder: Path) -> None:
    with _connected(folder, creating=True) as connection:
        connection.executescript(_SCHEMA)


def format_version(folder: Path) -> int:
    """0 for a catalogue whose making was cut short."""
    with _connected(folder) as connection:
        application, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise LibraryError(f"{folder}: not a library: its {FILE_NAME} belongs to another program")
    return version


@contextmanager
def transaction(folder: Path, writing: bool = False) -> Iterator["Catalogue"]:
    """Everything read within is of one moment, and everything written is kept whole or not at all."""
    with _connected(folder) as connection:
        connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        yield Catalogue(connection)
        connection.execute("COMMIT")


@contextmanager
def browsing(folder: Path) -> Iterator["Catalogue"]:
    """For the writer's many small look-ups. It holds no lock between them."""
    with _connected(folder) as connection:
        yield Catalogue(connection)


def vacuum(folder: Path) -> None:
    with _connected(folder) as connection:
        connection.execute("VACUUM")


@contextmanager
def _connected(folder: Path, creating: bool = False) -> Iterator[sqlite3.Connection]:
    if not creating and not is_library(folder):
        raise LibraryError(f"{folder}: there is no library there. `naql library add` makes one")
    try:
        with closing(sqlite3.connect(folder / FILE_NAME, _WAIT_SECONDS, isolation_level=None)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.create_function("holds", 2, _holds, deterministic=True)
            connection.create_function("crc32", 1, zlib.crc32, deterministic=True)
            yield connection
    except sqlite3.DatabaseError as error:
        raise _explained(folder, error) from error
    except UnicodeEncodeError as error:
        raise InputError(f"{error.object[:80]!a}: is not valid text in this terminal's encoding") from error


def _holds(text: str | None, search: str) -> bool:
    return search.casefold() in (text or "").casefold()


def _explained(folder: Path, error: sqlite3.DatabaseError) -> LibraryError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_BUSY:
        return LibraryBusyError(f"{folder}: another program has kept the catalogue locked. Try again later")
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
        return cannot_write(folder, str(error))
    return LibraryError(f"{folder}: the catalogue is damaged ({error}). Restore {FILE_NAME} from a backup")


def cannot_write(folder: Path, cause: str | None) -> LibraryError:
    return LibraryError(
        f"{folder}: cannot be written ({cause}). It still holds all that it held: "
        "see to the disk's space or permissions, then run the command again"
    )


class Catalogue:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute

    def totals(self) -> tuple[int, int]:
        """How many documents and characters it holds."""
        return self._run("SELECT count(*), coalesce(sum(characters), 0) FROM documents").fetchone()

    def count(self, search: str | None, collection: str | None) -> int:
        values = {"search": search, "collection": collection}
        return self._run(f"SELECT count(*) FROM documents WHERE {_FILTER}", values).fetchone()[0]

    def holdings(self, search: str | None, collection: str | None, limit: int, offset: int) -> list[Holding]:
        values = {"search": search, "collection": collection, "limit": limit, "offset": offset}
        return self._holdings(f"{_FILTER} ORDER BY name LIMIT :limit OFFSET :offset", values)

    def named(self, name: str) -> Holding | None:
        return next(iter(self._holdings("key = ?", [key_of(name)])), None)

    def from_origin(self, origin: str | None) -> list[Holding]:
        return self._holdings("origin = ? ORDER BY name", [origin])

    def by_author(self, author: str | None) -> list[Holding]:
        return self._holdings("author_key = ?", [author_key(author)])

    def partly_read(self) -> list[Holding]:
        return self._holdings("status != 'checked' ORDER BY name", [])

    def names(self) -> list[str]:
        return self._column("SELECT name FROM documents ORDER BY name")

    def name_of(self, key: int) -> str | None:
        return next(iter(self._column("SELECT name FROM documents WHERE key = ?", key)), None)

    def collections(self) -> list[str]:
        return self._column("SELECT DISTINCT collection FROM documents WHERE collection NOT NULL ORDER BY 1")

    def document(self, name: str) -> Document | None:
        return next(iter(self._documents("key = ?", key_of(name))), None)

    def documents_in(self, shard: str) -> list[Document]:
        return self._documents("shard = ?", shard)

    def shard_sizes(self) -> dict[str, tuple[int, int]]:
        """How many documents and words each shard holds."""
        rows = self._run("SELECT shard, count(*), sum(words) FROM documents GROUP BY shard")
        return {shard: (documents, words) for shard, documents, words in rows}

    def shards(self) -> list[ShardFile]:
        return [ShardFile(*row) for row in self._run("SELECT * FROM shards ORDER BY name")]

    def shard_of(self, name: str) -> ShardFile | None:
        query = "SELECT shards.* FROM shards JOIN documents ON shard = shards.name WHERE key = ?"
        row = self._run(query, [key_of(name)]).fetchone()
        return ShardFile(*row) if row else None

    def faults(self) -> list[str]:
        found = [line for line in self._column("PRAGMA integrity_check") if line != "ok"]
        return found + self._column(
            "SELECT 'the text of ' || name || ' is not what was stored' FROM documents "
            "LEFT JOIN texts USING (id) WHERE text IS NULL OR checksum != crc32(CAST(text AS BLOB))"
        )

    def insert(self, holding: Holding, document: Document, shard: str) -> None:
        *values, warnings = astuple(holding)
        row = (key_of(holding.name), shard, author_key(holding.author), *values, json.dumps(warnings))
        marks = ", ".join("?" * len(row))
        added = self._run(f"INSERT INTO documents (key, shard, author_key, {_HOLDING}) VALUES ({marks})", row)
        details = json.dumps([document.page_starts, document.categories])
        self._run(
            "INSERT INTO texts VALUES (?, ?, zeroblob(?), ?, ?)",
            (added.lastrowid, zlib.crc32(document.text.encode()), _PAGE_BYTES, details, document.text),
        )

    def relabel(self, holding: Holding) -> None:
        self._run(
            "UPDATE documents SET author = ?, author_key = ?, collection = ?, origin = ? WHERE key = ?",
            (
                holding.author,
                author_key(holding.author),
                holding.collection,
                holding.origin,
                key_of(holding.name),
            ),
        )

    def delete(self, name: str) -> None:
        self._run("DELETE FROM texts WHERE id IN (SELECT id FROM documents WHERE key = ?)", [key_of(name)])
        self._run("DELETE FROM documents WHERE key = ?", [key_of(name)])

    def swap_shards(self, old: Sequence[ShardFile], new: ShardFile | None) -> None:
        """The documents of the `old` shards are now in `new`."""
        for file in old:
            self._run("DELETE FROM shards WHERE name = ?", [file.name])
            if new:
                self._run("UPDATE documents SET shard = ? WHERE shard = ?", (new.name, file.name))
        if new:
            self._run("INSERT INTO shards VALUES (?, ?, ?, ?, ?)", new)

    def _column(self, query: str, *values: Any) -> list[Any]:
        return [value for (value,) in self._run(query, values)]

    def _holdings(self, condition: str, values: Any) -> list[Holding]:
        rows = self._run(f"SELECT {_HOLDING} FROM documents WHERE {condition}", values)
        return [Holding(*row[:-1], tuple(json.loads(row[-1]))) for row in rows]  # type: ignore[call-arg]

    def _documents(self, condition: str, value: Any) -> list[Document]:
        columns = "name, text, title, author, origin, status, details"
        rows = self._run(f"SELECT {columns} FROM documents JOIN texts USING (id) WHERE {condition}", [value])
        return [
            Document(name, text, title, author, tuple(categories), origin, status, page_starts=tuple(pages))
            for name, text, title, author, origin, status, details in rows
            for pages, categories in [json.loads(details)]
        ]
