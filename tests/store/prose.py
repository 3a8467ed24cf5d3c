"""Seeded English-looking prose, so that a test knows exactly what two texts share."""

import json
import random
from functools import cache

from wordfreq import top_n_list

from naql import Document

_STOP_WORDS = ["the", "of", "and", "to", "in", "a", "that", "with", "for", "was", "is", "by"]


@cache
def _vocabulary():
    return [
        word for word in top_n_list("en", 20_000, wordlist="small")[1000:] if word.isalpha() and len(word) > 3
    ]


def sentence(seed, length=16):
    chance = random.Random(f"sentence {seed}")
    words = (chance.choice(_vocabulary() if place % 3 else _STOP_WORDS) for place in range(length))
    return " ".join(words).capitalize() + "."


def prose(seed, sentences=10):
    return " ".join(sentence((seed, number)) for number in range(sentences))


def shelf(count, sentences=10, prefix="book"):
    return [Document(f"{prefix}{number}", prose((prefix, number), sentences)) for number in range(count)]


def essay_copying(*passages, name="essay", **labels):
    parts = [part for number, passage in enumerate(passages) for part in (prose((name, number), 4), passage)]
    return Document(name, "\n\n".join([*parts, prose(name, 4)]), **labels)


def write_files(folder, documents):
    folder.mkdir(parents=True, exist_ok=True)
    for document in documents:
        (folder / f"{document.name}.txt").write_text(document.text, "utf-8")
    return folder


def write_lines(path, documents):
    records = ({"id": each.name, "text": each.text, "author": each.author} for each in documents)
    path.write_text("\n".join(map(json.dumps, records)), "utf-8")
    return path


def sources_of(report):
    return {source.name for source in report.documents[0].sources}
