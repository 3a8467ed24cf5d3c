"""A library of Wikipedia articles, whole and at a tenth: its speed, size and accuracy, as a Markdown table.

    NAQL_DATA=FOLDER python benchmarks/library.py [--only tenth|whole] [--quick] [--hits FILE]

The whole run takes about a quarter of an hour, most of it in pan11-sample, which --quick leaves out. The
baseline needs `pip install sentence-transformers`. Run it on an idle machine, after `naql setup`.
"""

import argparse
import json
import os
import random
import re
import sys
import time
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from speed_meters import by_command, in_python

import naql
from naql.api.warming import compile_kernels
from naql.lab.pan.annotation import Annotation
from naql.lab.pan.evaluate import evaluate, read_truth
from naql.lab.table import Table
from naql.semantic.install import REPOSITORY, REVISION

DATA = Path(os.environ.get("NAQL_DATA") or sys.exit("Set NAQL_DATA to the folder that holds wikipedia.jsonl"))
ARTICLES, HELD_OUT = 4500, 150
TRANSLATED, PAN11 = DATA / "translated" / "library", DATA / "pan11-sample"


def articles(start, stop):
    with (DATA / "wikipedia.jsonl").open(encoding="utf-8") as lines:
        return [
            naql.Document(record["id"], record["text"])
            for record in map(json.loads, islice(lines, start, stop))
        ]


def opening(text, words):
    return "".join(re.findall(r"\S+\s*", text)[:words])


def baseline_words_a_second():
    """sentence-transformers with LaBSE, as installed, on the library's own sentences."""
    if not find_spec("sentence_transformers"):
        return None
    from sentence_transformers import SentenceTransformer

    sentences = [part for each in articles(0, 20) for part in re.split(r"(?<=\.)\s+|\n+", each.text) if part]
    sample = random.Random(0).sample(sentences, 400)
    model = SentenceTransformer(REPOSITORY, revision=REVISION, device="cpu")
    model.encode(sample[:8])
    start = time.perf_counter()
    model.encode(sample)
    return sum(len(sentence.split()) for sentence in sample) / (time.perf_counter() - start)


def command(*arguments):
    cost = by_command(*arguments)
    if cost.failure:
        sys.exit(cost.failure)
    return cost


def indexing(library, held, baseline):
    lines = library.with_suffix(".jsonl")
    records = (json.dumps({"id": each.name, "text": each.text}, ensure_ascii=False) for each in held)
    lines.write_text("\n".join(records), "utf-8")
    cost = command("library", "add", library, lines)
    words = sum(len(each.text.split()) for each in held)
    size = sum(path.stat().st_size for path in library.rglob("*") if path.is_file())
    return {
        "words in the library": words,
        "indexing, words a second": round(words / cost.seconds),
        "indexing, times sentence-transformers": baseline and round(words / cost.seconds / baseline),
        "indexing, MB of memory": cost.megabytes,
        "size on disk, times the text": size / sum(len(each.text.encode()) for each in held),
    }


def timings(library, held, unseen):
    """Each document is unseen articles' text, with a paragraph of the library's in every thousand words."""
    words, chance = iter(re.findall(r"\S+\s*", "\n\n".join(each.text for each in unseen))), random.Random(0)

    def written(thousands):
        parts = (
            f"{''.join(islice(words, 900))}\n\n{opening(chance.choice(held).text, 100)}"
            for _ in range(thousands)
        )
        return naql.Document("essay", "\n\n".join(parts))

    def seconds(document):
        return in_python(lambda: naql.check(document, library)).seconds

    seconds(written(1))
    essay, costs = library.with_suffix(".txt"), []
    for _ in range(3):
        essay.write_text(written(3).text, "utf-8")
        costs.append(command("check", essay, "--against", library))
    return {
        "3,000-word essay, s in a running process": median(seconds(written(3)) for _ in range(5)),
        "3,000-word essay, s as a command": median(cost.seconds for cost in costs),
        "3,000-word essay, MB of memory": max(cost.megabytes for cost in costs),
        "100,000-word thesis, s": seconds(written(100)),
    }


def plagdet(library, documents, sources, truth):
    naql.Library(library).add(sources)
    report = naql.check(sorted(documents.glob("*.txt")), library)
    found = [
        Annotation.of_passage(each.name, passage) for each in report.documents for passage in each.passages
    ]
    return f"{evaluate(read_truth(truth), found).overall.macro.plagdet:.4f}"


def honest(library, unseen, hits):
    """Articles that the library lacks. Wikipedia repeats itself, so a hit may be true: read them."""
    report = naql.check(
        [naql.Document(each.name, opening(each.text, 1000)) for each in unseen[:100]], library
    )
    passages = [
        (each.name, passage) for each in report.documents for passage in each.passages if passage.counts
    ]
    if hits:
        with hits.open("a", encoding="utf-8") as file:
            for name, passage in passages:
                print(library.stem, name, passage.source, passage.kind, sep=" | ", file=file)
                print(f"  {passage.text!r}\n  {passage.source_text!r}", file=file)
    return {
        "passages in 100 unseen articles' first 1,000 words": len(passages),
        "of those, not verbatim": sum(passage.kind != "verbatim" for _, passage in passages),
    }


def measure(library, count, baseline, options):
    """The whole library lacks the last articles, which stand in for new documents."""
    held, unseen = articles(0, min(count, ARTICLES - HELD_OUT)), articles(ARTICLES - HELD_OUT, ARTICLES)
    figures = indexing(library, held, baseline) | timings(library, held, unseen[100:])
    figures |= honest(library, unseen, options.hits)
    figures["translated/library, plagdet"] = plagdet(
        library, TRANSLATED / "susp", TRANSLATED / "src", TRANSLATED
    )
    if not options.quick:
        suspicious = PAN11 / "suspicious"
        figures["pan11-sample, plagdet"] = plagdet(library, suspicious, PAN11 / "source", suspicious)
    return figures


def main():
    sizes = {"tenth": ARTICLES // 10, "whole": ARTICLES}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", choices=sizes)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--hits", type=Path, help="append the honest documents' passages to this file")
    options = parser.parse_args()
    compile_kernels()
    baseline = baseline_words_a_second()
    with TemporaryDirectory() as scratch:
        columns = {
            name: measure(Path(scratch, f"{name}.naql"), count, baseline, options)
            for name, count in sizes.items()
            if options.only in (None, name)
        }
    rows = [
        [label, *(column[label] for column in columns.values())] for label in next(iter(columns.values()))
    ]
    print(Table("The library", ["", *columns], rows).as_text())
    if baseline:
        print(f"\nsentence-transformers encoded {baseline:.0f} words a second.")


if __name__ == "__main__":
    main()
