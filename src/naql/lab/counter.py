"""COUNTER (Sharjeel, Nawab and Rayson): Urdu newspaper stories, each with an agency's report."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from naql.core.document import Document

DERIVATIONS = ("ND", "PD", "WD")
"""Not, partly and wholly derived."""


class Story(NamedTuple):
    story: Document
    report: Document
    derivation: int
    """An index into DERIVATIONS."""


def read_counter(folder: Path) -> Iterator[Story]:
    files = {path.name.lower(): path.read_text(encoding="utf-8-sig") for path in sorted(folder.glob("*.xml"))}
    for name, content in files.items():
        if name.endswith("p.xml"):
            story, report = (
                re.sub(r"<[^>]*>", "\n", one).strip() for one in (content, files[name.replace("p.", ".")])
            )
            label = re.findall(r'classification="(\w+)"', content)[0]
            yield Story(Document("story", story), Document("report", report), DERIVATIONS.index(label))
