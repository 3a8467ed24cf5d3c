"""The texts of a corpus's folder, each analysed once."""

import os
from collections import Counter, OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake.entry import Entry
from naql.intake.limits import CHARACTERS
from naql.text.analysis import Text, analyse

KEPT_WORDS = 5_000_000
"""Texts wait in memory for their next pair up to this many words, which is about 250 MB."""

Folder = str | os.PathLike[str]
Warn = Callable[[str], None]


class Shelf:
    """Hands out a folder's texts. Each is analysed once and kept until its last use, while there is room."""

    def __init__(self, folder: Folder, uses: Sequence[str], warn: Warn) -> None:
        self._folder = Path(folder)
        if not self._folder.is_dir():
            raise InputError(f"{folder}: no such folder")
        self._uses_left = Counter(uses)
        self._warn = warn
        self._warned: set[str] = set()
        self._kept: OrderedDict[str, Text] = OrderedDict()
        self._words = 0

    def take(self, name: str) -> Text | None:
        """None for a file that cannot be read."""
        self._uses_left[name] -= 1
        text = self._drop(name) if name in self._kept else self._read(name)
        if text is not None and self._uses_left[name] > 0:
            while self._kept and self._words + len(text) > KEPT_WORDS:
                self._drop(next(iter(self._kept)))
            self._kept[name] = text
            self._words += len(text)
        return text

    def _drop(self, name: str) -> Text:
        text = self._kept.pop(name)
        self._words -= len(text)
        return text

    def _read(self, name: str) -> Text | None:
        path = self._folder / name
        document = _as_pan_wrote_it(name, path) or Entry(name, str(path), path).read()
        if document.status != "checked" and name not in self._warned:
            self._warned.add(name)
            self._warn(f"{path}: {' '.join(document.warnings)}")
        return None if document.status == "unreadable" else analyse(document)


def _as_pan_wrote_it(name: str, path: Path) -> Document | None:
    """PAN's texts are UTF-8, some full of control codes, and its offsets count all of them but the BOM."""
    with suppress(OSError, ValueError):
        if path.suffix == ".txt" and path.is_file() and path.stat().st_size <= CHARACTERS:
            text = path.read_bytes().decode("utf-8-sig")
            is_utf16 = 5 * text.count("\0") > len(text)
            if not is_utf16 and any(map(str.isalnum, text)):
                return Document(name, text, origin=str(path))
    return None
