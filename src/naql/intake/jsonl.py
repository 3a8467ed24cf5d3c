"""JSON Lines: one document a line, with `id` and `text`, and perhaps `title`, `author` and `categories`."""

import io
import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO, Any

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake import limits
from naql.intake.causes import EMPTY
from naql.intake.entry import unreadable, well_formed
from naql.intake.plain import encoding_of

_SAMPLE_BYTES = 1_000_000
_LINES_TO_TELL = 20


def read_records(stream: IO[bytes], name: str, limit: int) -> Iterator[Document]:
    """A bad line becomes an unreadable document named for its place, and the other lines go on."""
    documents = (_record(line, f"{name}, line {number}") for number, line in _lines(stream, limit))
    start = list(islice(documents, _LINES_TO_TELL))
    if not start:
        raise InputError(EMPTY)
    if len(start) > 1 and all(document.status == "unreadable" for document in start):
        raise InputError(f'not JSON Lines with an "id" and a "text" in each line: {start[0].warnings[0]}')
    yield from start
    yield from documents


def _lines(stream: IO[bytes], limit: int) -> Iterator[tuple[int, str]]:
    encoding = encoding_of(stream.read(_SAMPLE_BYTES))
    stream.seek(0)
    characters = 0
    with io.TextIOWrapper(stream, encoding, errors="replace") as text:
        for number, line in enumerate(iter(lambda: text.readline(limits.FILE_BYTES + 1), ""), 1):
            characters += len(line)
            limits.refuse_above(len(line), limits.FILE_BYTES, "characters in a line")
            limits.refuse_above(characters, limit, "bytes once expanded")
            if not line.isspace():
                yield number, line


def _record(line: str, place: str) -> Document:
    try:
        return _document(line)
    except InputError as error:
        return replace(unreadable(str(error)), name=place)


def _document(line: str) -> Document:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON ({getattr(error, 'msg', 'too deep or too long')})") from error
    if not isinstance(record, dict):
        raise InputError('not a JSON object with "id" and "text"')
    name = _label(record.get("id"))
    if name is None:
        raise InputError('its "id" is missing')
    if not isinstance(record.get("text"), str):
        raise InputError('its "text" is missing, or is not a string')
    categories = record.get("categories")
    listed = categories if isinstance(categories, list) else [categories]
    return Document(
        name,
        record["text"],
        title=_label(record.get("title")),
        author=_label(record.get("author")),
        categories=tuple(filter(None, map(_label, listed))),
    )


def _label(value: Any) -> str | None:
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return None if value in (None, "") else well_formed(str(value))
