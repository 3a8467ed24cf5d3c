"""How much of each file in the `documents` corpus is read right. Needs NAQL_DATA."""

import os
from collections import defaultdict
from difflib import SequenceMatcher
from pathlib import Path

from naql.intake.collect import read_documents
from naql.lab.table import Table
from naql.text.analysis import analyse


def kind_of(name: str) -> str:
    if not name.endswith(".pdf"):
        return "DOCX, ODT, EPUB, HTML"
    script = "Nastaliq " if "nastaliq" in name else ""
    if name.endswith("-scan.pdf"):
        return f"{script}scan, by OCR"
    return "PDF with garbled text, by OCR" if "noactualtext" in name else f"{script}PDF"


def main() -> None:
    documents = {each.name: each for each in read_documents([Path(os.environ["NAQL_DATA"]) / "documents"])}
    results = defaultdict(list)
    for name, document in documents.items():
        if not name.endswith(".txt"):
            words = (analyse(side).folded_words() for side in (documents[f"{name[:2]}.txt"], document))
            agreement = SequenceMatcher(None, *words, autojunk=False).ratio()
            results[kind_of(name)].append((agreement, document.status == "checked"))
    rows = [
        (kind, len(found), sum(is_whole for _, is_whole in found), min(found)[0])
        for kind, found in sorted(results.items())
    ]
    header = ("kind", "files", "reported as fully read", "worst agreement")
    print(Table("Words that agree, in order, with the text that was saved", header, rows, 3).as_text())


if __name__ == "__main__":
    main()
