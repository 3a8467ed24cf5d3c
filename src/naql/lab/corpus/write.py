"""Writing a corpus in PAN's pairs layout."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from naql.core.errors import InputError
from naql.lab.corpus.corpus import Corpus, CorpusPair, CorpusText
from naql.lab.pan.annotation import Pair
from naql.lab.pan.files import CASE
from naql.lab.table import one_line

TRANSLATIONS = "translations"
TRANSLATOR_FILE = "translator"


def check_destination(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out}: already exists and is not an empty folder, so it was kept: choose another")


def write_corpus(corpus: Corpus, out: Path, seed: int, records: Mapping[str, str]) -> None:
    """`records` are further files, by name."""
    write_folder(out, chain(_files(corpus, Random(seed)), records.items()))


def write_folder(out: Path, files: Iterable[tuple[str, str]]) -> None:
    """Files appear only once all are written, so an interrupted run leaves no part of a corpus."""
    check_destination(out)
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".naql-", dir=out) as draft:
            for name, content in files:
                path = Path(draft, name)
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(content.encode())
            # The list of pairs comes last: it is what makes the folder a corpus.
            for entry in sorted(Path(draft).iterdir(), key=lambda path: path.name == "pairs"):
                entry.rename(out / entry.name)
    except OSError as error:
        raise InputError(f"{out}: cannot be written: {error.strerror}") from error


def _files(corpus: Corpus, random: Random) -> Iterator[tuple[str, str]]:
    sources, suspicious = (
        _named(corpus.sources, "source", random),
        _named(corpus.suspicious, "suspicious", random),
    )
    origins = []
    for folder, names in (("src", sources), ("susp", suspicious)):
        for text, name in names.items():
            yield f"{folder}/{name}", text.text
            origins.append(json.dumps({"file": name} | text.origin, ensure_ascii=False) + "\n")
            if text.translation:
                yield f"{TRANSLATIONS}/{name}", text.translation
    yield "documents.jsonl", "".join(origins)
    named = {Pair(suspicious[pair.suspicious], sources[pair.source]): pair for pair in corpus.pairs}
    lines = defaultdict(list)
    for names_of_pair, pair in sorted(named.items()):
        folder = f"{corpus.kinds.index(pair.kind) + 1:02}-{pair.kind}"
        yield f"{folder}/{names_of_pair.file_name}", _truth(names_of_pair, pair)
        for listing in ("pairs", f"{folder}/pairs"):
            lines[listing].append(" ".join(names_of_pair) + "\n")
    for listing, listed in lines.items():
        yield listing, "".join(listed)


def _named(texts: Sequence[CorpusText], role: str, random: Random) -> dict[CorpusText, str]:
    """Numbered at random, so that a name gives nothing away."""
    shuffled = random.sample(texts, len(texts))
    return {text: f"{role}-document{number:05}.txt" for number, text in enumerate(shuffled, 1)}


def _truth(names: Pair, pair: CorpusPair) -> str:
    root = Element("document", reference=names.document)
    this, source = pair.suspicious.language, pair.source.language
    features = [{"name": "about", "language": this, "source_language": source} | pair.about]
    for span, source_span, labels in pair.cases:
        here = {"this_language": this, "this_offset": str(span.start), "this_length": str(span.length)}
        there = {
            "source_reference": names.source,
            "source_language": source,
            "source_offset": str(source_span.start),
            "source_length": str(source_span.length),
        }
        features.append({"name": CASE} | labels | here | there)
    for attributes in features:
        SubElement(root, "feature", {name: one_line(value) for name, value in attributes.items()})
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
