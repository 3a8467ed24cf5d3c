"""Running a detector over the pairs of a PAN corpus."""

import os
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from naql.core.errors import InputError
from naql.core.passage import Passage
from naql.core.progress import track
from naql.core.settings import Settings
from naql.intake.entry import Entry
from naql.lab.pan.annotation import Pair
from naql.lab.pan.files import read_pairs
from naql.methods.registry import prepare, resolve
from naql.render.pan import detections_xml
from naql.render.write import write_file
from naql.text.analysis import Text, analyse

KEPT_WORDS = 5_000_000
"""Sources wait in memory for their next pair up to this many words, which is about 250 MB."""

Folder = str | os.PathLike[str]
Warn = Callable[[str], None]


class Alignment(NamedTuple):
    pairs: int
    unread_pairs: int
    passages: int
    warnings: tuple[str, ...]
    """A line for each file that could not be read in full."""


def align(pairs_file: Folder, src: Folder, susp: Folder, out: Folder, settings: Settings) -> Alignment:
    """Write one XML file per pair. That of a pair which cannot be read is empty, as scorers expect them all."""
    pairs = read_pairs(pairs_file)
    if len({pair.file_name for pair in pairs}) < len(pairs):
        name = Counter(pair.file_name for pair in pairs).most_common(1)[0][0]
        raise InputError(f"{pairs_file}: two pairs would both be written to {name}. Rename one's files")
    warnings: list[str] = []
    unread = []
    checked = found = 0
    for pair, passages in find_in_pairs(pairs, src, susp, settings, warnings.append):
        if passages is not None:
            write_file(Path(out, pair.file_name), detections_xml(pair.document, passages))
            checked += 1
            found += len(passages)
        else:
            unread.append(pair)
    if not checked:
        raise InputError(f"no pair could be read (the folder of sources comes first): {warnings[0]}")
    for pair in unread:
        write_file(Path(out, pair.file_name), detections_xml(pair.document, ()))
    return Alignment(len(pairs), len(unread), found, tuple(warnings))


def find_in_pairs(
    pairs: Sequence[Pair], src: Folder, susp: Folder, settings: Settings, warn: Warn
) -> Iterator[tuple[Pair, list[Passage] | None]]:
    """Each pair's passages, or None if a file cannot be read. One suspicious document's pairs come together."""
    method = prepare(resolve(settings))
    by_document = defaultdict(list)
    for pair in pairs:
        by_document[pair.document].append(pair)
    documents = Shelf(susp, [pair.document for pair in pairs], warn)
    sources = Shelf(src, [pair.source for pair in pairs], warn)
    for pair in track((pair for group in by_document.values() for pair in group), "Aligning", len(pairs)):
        text, source = documents.take(pair.document), sources.take(pair.source)
        yield pair, None if text is None or source is None else method({pair.source: source})(text)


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
        document = Entry(name, str(path), path).read()
        if document.status != "checked" and name not in self._warned:
            self._warned.add(name)
            self._warn(f"{path}: {' '.join(document.warnings)}")
        return None if document.status == "unreadable" else analyse(document)
