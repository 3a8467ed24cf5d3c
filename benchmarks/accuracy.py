"""Plagdet and false alarms of naql's own method, and how well its similarity grades real Urdu news.

    python benchmarks/accuracy.py [CORPUS...]

Every other pair of each corpus was used in fitting, so the rest are also scored alone.
"""

import argparse
import os
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

import naql
from naql.core.settings import PAN_MIN_WORDS, Settings
from naql.lab.counter import read_counter
from naql.lab.pan.align import find_in_pairs
from naql.lab.pan.annotation import Annotation
from naql.lab.pan.evaluate import evaluate, read_truth
from naql.lab.pan.files import read_pairs
from naql.lab.table import Table
from naql.methods.overlap import containment
from naql.text.analysis import analyse

RUNS = {
    "pan13-train": ("pan13-train", False),
    "pan13-train-lexical": ("pan13-train", True),
    "news": ("translated/news", False),
    "medical": ("translated/medical", False),
    "amateur": ("translated/amateur", False),
    "same-language": ("translated/same-language", False),
}


def score_corpus(folder, lexical):
    pairs, truth = read_pairs(folder / "pairs"), read_truth(folder)
    settings = Settings(lexical=lexical, min_words=PAN_MIN_WORDS)
    found = [
        Annotation.of_passage(pair.document, passage)
        for pair, passages in find_in_pairs(pairs, folder / "src", folder / "susp", settings, print)
        for passage in passages or ()
    ]
    unfitted = {pair.file_name for pair in pairs[1::2]}
    held_out = evaluate(
        [file for file in truth if file.name in unfitted],
        [one for one in found if one.pair.file_name in unfitted],
    )
    return evaluate(truth, found), held_out


def print_plagdet(data, names):
    rows, parts = [], []
    for name in names:
        whole, held_out = score_corpus(data / RUNS[name][0], RUNS[name][1])
        macro = whole.overall.macro
        flagged = f"{whole.clean_flagged} of {whole.clean} ({whole.clean_flagged_share:.1%})"
        rows.append(
            (
                name,
                macro.plagdet,
                held_out.overall.macro.plagdet,
                macro.precision,
                macro.recall,
                macro.granularity,
                flagged,
            )
        )
        groups = whole.by_obfuscation if name.startswith("pan13") else whole.by_language_pair
        parts.append(
            (name, ", ".join(f"{group} {scores.macro.plagdet:.3f}" for group, scores in groups.items()))
        )
    header = (
        "corpus",
        "plagdet",
        "on unfitted pairs",
        "precision",
        "recall",
        "granularity",
        "clean pairs flagged",
    )
    print(Table("Plagdet (macro)", header, rows, 4).as_text(), end="\n\n")
    print(Table("By obfuscation or language pair", ("corpus", "plagdet"), parts, 3).as_text(), end="\n\n")


def cross_validated_f1(scores, labels, folds=10):
    """Weighted F1 of two cuts on one score, each fold graded by the cuts that suit the other folds best."""
    fold_of = np.random.default_rng(0).permutation(len(labels)) % folds
    cuts = list(combinations(np.unique(np.quantile(scores, np.linspace(0, 1, 41))), 2))
    grades = np.array([np.digitize(scores, pair, right=True) for pair in cuts])
    predicted = np.empty_like(labels)
    for fold in range(folds):
        rest = fold_of != fold
        best = max(grades, key=lambda one, rest=rest: f1_score(labels[rest], one[rest], average="weighted"))
        predicted[~rest] = best[~rest]
    return f1_score(labels, predicted, average="weighted"), f1_score(labels, predicted, average="macro")


def print_counter(data):
    pairs = list(read_counter(data / "counter"))
    labels = np.array([label for *_, label in pairs])
    measures = {
        "naql's similarity": lambda text, source: naql.check(text, against=source).documents[0].similarity,
        "word-unigram containment": lambda text, source: containment(
            analyse(text).forms, analyse(source).forms, 1
        ),
    }
    rows = []
    for name, measure in measures.items():
        scores = np.array([measure(text, source) for text, source, _ in pairs])
        rows.append(
            (name, *cross_validated_f1(scores, labels), *(scores[labels == one].mean() for one in range(3)))
        )
    header = ("score", "weighted F1", "macro F1", "mean, not derived", "partly", "wholly")
    print(Table(f"COUNTER, {len(pairs)} pairs in three classes", header, rows, 3).as_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", metavar="CORPUS", help=", ".join([*RUNS, "counter"]))
    chosen = parser.parse_args().corpora or [*RUNS, "counter"]
    data = Path(os.environ["NAQL_DATA"])
    if names := [name for name in chosen if name != "counter"]:
        print_plagdet(data, names)
    if "counter" in chosen:
        print_counter(data)


if __name__ == "__main__":
    main()
