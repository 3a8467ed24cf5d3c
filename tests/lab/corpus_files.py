"""Reading a built corpus back from disk."""

import json
import re

from naql.lab.pan.evaluate import read_truth


def text_of(corpus, folder, name):
    return (corpus / folder / name).read_bytes().decode()


def cases_of(corpus):
    return [
        (
            case,
            case.span.of(text_of(corpus, "susp", case.document)),
            case.source_span.of(text_of(corpus, "src", case.source)),
        )
        for file in read_truth(corpus)
        for case in file.annotations
    ]


def words(text):
    return re.findall(r"\w+", text.lower())


def origins(corpus):
    return {
        row["file"]: row
        for row in map(json.loads, (corpus / "documents.jsonl").read_text("utf-8").splitlines())
    }


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
