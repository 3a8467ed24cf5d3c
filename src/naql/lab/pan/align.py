"""Running a detector over the pairs of a PAN corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from naql.core.blas import one_blas_thread
from naql.core.errors import InputError
from naql.core.passage import Passage
from naql.core.progress import track
from naql.core.settings import Settings
from naql.lab.pan.annotation import Pair
from naql.lab.pan.files import read_pairs
from naql.lab.pan.shelf import Folder, Shelf, Warn
from naql.methods.registry import prepare, resolve
from naql.render.pan import detections_xml
from naql.render.write import write_file


class Alignment(NamedTuple):
    pairs: int
    unread_pairs: int
    passages: int
    warnings: tuple[str, ...]
    """A line for each file that could not be read in full."""


@one_blas_thread()
def align(pairs_file: Folder, src: Folder, susp: Folder, out: Folder, settings: Settings) -> Alignment:
    """Write one XML file per pair. An unreadable pair's is empty, as scorers expect them all."""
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
    """Each pair's passages, or None if a file cannot be read. A document's pairs come together."""
    method = prepare(resolve(settings))
    by_document = defaultdict(list)
    for pair in pairs:
        by_document[pair.document].append(pair)
    documents = Shelf(susp, [pair.document for pair in pairs], warn)
    sources = Shelf(src, [pair.source for pair in pairs], warn)
    for pair in track((pair for group in by_document.values() for pair in group), "Aligning", len(pairs)):
        text, source = documents.take(pair.document), sources.take(pair.source)
        yield pair, None if text is None or source is None else method({pair.source: source})(text)
