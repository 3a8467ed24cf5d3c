"""Ahnaf et al.'s experiment: 400 Bangla passages, copied, partly copied or original, against one collection.

The corpus builder makes both from the Bangla news in builder/parallel. A report is right when it names
exactly the true sources, and its total is within five points of the true share.
"""

import os
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from pathlib import Path

import naql
from naql.lab.corpus.build import build_corpus
from naql.lab.corpus.settings import OBFUSCATIONS, CorpusSettings
from naql.lab.pan.evaluate import read_truth
from naql.lab.table import Table
from naql.methods.overlap import ngrams
from naql.text.analysis import analyse

PASSAGES = 400
SENTENCES_IN_A_PIECE = 3
REPEATED_RUN = 8
TOLERANCE = 0.05
KINDS = ("copied", "partly copied", "original")
METHODS = {
    "tfidf": {"method": "tfidf", "min_words": 1},
    "tfidf, Jaccard": {"method": "tfidf", "min_words": 1, "options": {"measure": "jaccard"}},
    "naql --lexical": {"lexical": True},
    "naql": {},
}


def pieces(folder):
    """Articles cut into short documents, without repeated lines, which would make the truth incomplete."""
    lines, articles = (
        (folder / name).read_text(encoding="utf-8").strip().split("\n") for name in ("bn.txt", "docs.tsv")
    )
    kept, seen = defaultdict(list), set()
    for line, article in zip(lines, articles, strict=True):
        runs = set(ngrams(analyse(naql.Document("", line), "bn").forms, REPEATED_RUN).tolist())
        if seen.isdisjoint(runs):
            kept[article].append(line)
        seen |= runs
    return [
        naql.Document(f"{article}-{at}", " ".join(own[at : at + SENTENCES_IN_A_PIECE]), categories=(article,))
        for article, own in kept.items()
        for at in range(0, len(own), SENTENCES_IN_A_PIECE)
    ]


def build(documents, out, seed):
    settings = CorpusSettings(
        seed=seed,
        source_percent=100 * (1 - (PASSAGES + 2) / len(documents)),
        plagiarised_percent=200 / 3,
        fragment_weights={"medium": 0, "long": 0},
        reuse_percent={"very_much": (100, 100)},
        reuse_weights={"little": 0, "medium": 1, "much": 1, "very_much": 2},
        obfuscation_weights=dict.fromkeys(OBFUSCATIONS[1:], 0),
    )
    build_corpus(documents, out, settings)
    cases = defaultdict(list)
    for file in read_truth(out):
        cases[file.document] += file.annotations
    return sorted((out / "susp").iterdir())[:PASSAGES], cases


def verdict(report, cases):
    """The kind of a passage, and whether its report is right."""
    text = analyse(naql.Document(report.name, report.text))
    share = sum(text.words_in(case.span).length for case in cases) / len(text)
    # News is full of quotations, which `similarity` leaves out and the truth does not.
    found = sum(passage.words for passage in report.passages) / report.words
    has_true_sources = {source.name for source in report.sources} == {case.source for case in cases}
    kind = "original" if not cases else "copied" if share == 1 else "partly copied"
    return kind, has_true_sources and abs(found - share) <= TOLERANCE


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    documents, rows = pieces(Path(os.environ["NAQL_DATA"], "builder", "parallel")), []
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        passages, cases = build(documents, corpus, parser.parse_args().seed)
        for name, choices in METHODS.items():
            started = time.process_time()
            reports = naql.check(passages, against=corpus / "src", **choices).documents
            seconds = time.process_time() - started
            counts = Counter(verdict(report, cases[report.name]) for report in reports)
            by_kind = (
                f"{counts[kind, True]} of {counts[kind, True] + counts[kind, False]}" for kind in KINDS
            )
            rows.append([name, sum(counts[kind, True] for kind in KINDS), *by_kind, seconds])
        sources = len(list((corpus / "src").iterdir()))
    title = f"Right reports on {len(passages)} passages, against {sources} sources"
    print(Table(title, ["Method", "Right", *map(str.capitalize, KINDS), "CPU s"], rows, 1).as_text())


if __name__ == "__main__":
    main()
