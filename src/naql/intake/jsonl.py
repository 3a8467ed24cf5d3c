"""JSON Lines: one document a line, with `id` and `text`, and perhaps `title`, `author` and `categories`."""

import io
import json
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake import limits
from naql.intake.causes import EMPTY
from naql.intake.entry import unreadable, well_formed
from naql.intake.plain import encoding_of

_SAMPLE_BYTES = 1_000_000
_BAD_LINES_AT_START = 20


def read_records(stream: IO[bytes], name: str, limit: int) -> Iterator[Document]:
    """A bad line becomes an unreadable document named for its place, and the other lines go on."""
    good = bad = characters = 0
    for number, line in enumerate(_lines(stream), 1):
        characters += len(line)
        limits.refuse_above(characters, limit, "bytes once expanded")
        if line.isspace():
            continue
        try:
            yield _document(line)
            good += 1
        except InputError as error:
            bad += 1
            if bad >= _BAD_LINES_AT_START and not good:
                raise InputError(
                    'not JSON Lines: each line must be an object with "id" and "text"'
                ) from error
            yield replace(unreadable(str(error)), name=f"{name}, line {number}")
    if not good + bad:
        raise InputError(EMPTY)


def _lines(stream: IO[bytes]) -> Iterator[str]:
    encoding = encoding_of(stream.read(_SAMPLE_BYTES))
    stream.seek(0)
    with io.TextIOWrapper(stream, encoding, errors="replace") as text:
        while line := text.readline(limits.FILE_BYTES + 1):
            limits.refuse_above(len(line), limits.FILE_BYTES, "characters in a line")
            yield line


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
