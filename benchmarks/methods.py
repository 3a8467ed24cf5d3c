"""Every method side by side, for accuracy and time, on pan13-train, pan11-sample and the translated corpora.

By default it takes a seeded sample of each corpus; --pairs 0 takes everything.
"""

import os
import random
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

import naql
from naql.core.settings import PAN_MIN_WORDS, Settings
from naql.lab.pan.align import find_in_pairs
from naql.lab.pan.annotation import Annotation
from naql.lab.pan.evaluate import evaluate, read_truth
from naql.lab.pan.files import read_pairs
from naql.lab.table import Table

TRANSLATED = ("news", "medical", "amateur", "same-language", "library")
CORPORA = ("pan13-train", "pan11-sample", *(f"translated/{name}" for name in TRANSLATED))
METHODS = ("naql", "vsm", "tfidf", "tfidf,measure=jaccard", "translate", "translate,measure=lcs")
PAIRS_PER_BOOK = 30


def settings_of(method):
    name, *options = method.split(",")
    return Settings(name, min_words=PAN_MIN_WORDS, options=dict(option.split("=", 1) for option in options))


def sample(items, count, seed):
    return items if not 0 < count < len(items) else sorted(random.Random(seed).sample(items, count))


def pairs_job(folder, arguments):
    """The truth, and a function from settings to detections, as `pan align` makes them."""
    truth = [
        file for file in read_truth(folder) if arguments.language in (None, file.about.get("source_language"))
    ]
    known = {file.name for file in truth}
    pairs = [pair for pair in read_pairs(folder / "pairs") if pair.file_name in known]
    pairs = sample(pairs, arguments.pairs, arguments.seed)
    names = {pair.file_name for pair in pairs}

    def detect(settings):
        found = find_in_pairs(pairs, folder / "src", folder / "susp", settings, lambda _: None)
        return [
            Annotation.of_passage(pair.document, one) for pair, passages in found for one in passages or ()
        ]

    return [file for file in truth if file.name in names], detect


def books_job(folder, arguments):
    """There are no pairs: each document is checked against every source."""
    count = -(-arguments.pairs // PAIRS_PER_BOOK)
    truth = read_truth(folder / "suspicious")
    # Half of the books have no case, so a small sample of them all could have none.
    with_cases = sorted(folder / "suspicious" / file.document for file in truth if file.annotations)
    everything = sorted((folder / "suspicious").glob("*.txt"))
    documents = sample(with_cases if count <= len(with_cases) else everything, count, arguments.seed)
    sources = sorted((folder / "source").glob("*.txt"))
    names = {path.name for path in documents}

    def detect(settings):
        choices = {"method": settings.method, "options": settings.options, "min_words": settings.min_words}
        report = naql.check(documents, against=sources, **choices)
        return [
            Annotation.of_passage(checked.name, one)
            for checked in report.documents
            for one in checked.passages
        ]

    return [file for file in truth if file.document in names], detect


def warm_up(methods):
    """Compile the kernels and load the model, which would otherwise count against the first corpus."""
    essay = (
        "The water in the old well of the city is cold, and it is the best that we have in the long summer. "
        * 4
    )
    sources = [
        naql.Document("same", essay + "It is."),
        naql.Document("other", "El agua del pozo de la ciudad es fría."),
    ]
    for settings in map(settings_of, methods):
        naql.check(
            naql.Document("essay", essay), against=sources, method=settings.method, options=settings.options
        )


def measure(truth, detect, method):
    started = time.process_time()
    detections = detect(settings_of(method))
    seconds = time.process_time() - started
    result = evaluate(truth, detections)
    macro = result.overall.macro
    return [
        macro.plagdet,
        macro.precision,
        macro.recall,
        macro.granularity,
        result.clean_flagged_share,
        seconds,
    ]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    parser.add_argument("--methods", nargs="+", default=METHODS, metavar="METHOD[,OPTION=VALUE]")
    parser.add_argument("--pairs", type=int, default=150, help=f"of each corpus; a book is {PAIRS_PER_BOOK}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--language", help="only the pairs whose source is in this language")
    arguments = parser.parse_args()
    warm_up(arguments.methods)
    rows = []
    for corpus in arguments.corpora:
        folder = Path(os.environ["NAQL_DATA"], corpus)
        truth, detect = (pairs_job if (folder / "pairs").exists() else books_job)(folder, arguments)
        for method in arguments.methods:
            rows.append([corpus, len(truth), method, *measure(truth, detect, method)])
            print(f"{corpus}, {method}: {rows[-1][3]:.3f}", file=sys.stderr, flush=True)
    header = [
        "Corpus",
        "Size",
        "Method",
        "Plagdet",
        "Precision",
        "Recall",
        "Granularity",
        "Clean flagged",
        "CPU s",
    ]
    print(Table("Macro scores. Size counts pairs, or books", header, rows, 3).as_text())


if __name__ == "__main__":
    main()
