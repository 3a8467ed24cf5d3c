"""The paper's eight networks, and naql's own evidence, on the 1,725 test pairs of msrp-hindi.

Everything takes about 20 CPU minutes. For a quick look: --models SiaCNN-BiLSTM --seeds 1
"""

import os
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from naql.lab.siamese.design import MODELS, Design
from naql.lab.siamese.judge import train
from naql.lab.siamese.pairs import doubled, labels_of, read_rows, split_rows, undoubled
from naql.lab.siamese.scores import best_threshold, score
from naql.lab.table import Table
from naql.semantic.model import load_model


def trained(model, training, test, seed):
    judge = train(training, Design(model, seed=seed))
    return judge.validation, lambda: judge.evaluate(test)


def always_paraphrase(_model, training, test, seed):
    def scores(pairs):
        return score(labels_of(pairs), np.ones(len(pairs), bool))

    return scores(validation_pairs(training, seed)), lambda: scores(undoubled(test))


def labse_threshold(_model, training, test, seed):
    def cosines(pairs):
        first, second, _ = zip(*pairs, strict=True)
        return (load_model().encode(first) * load_model().encode(second)).sum(axis=1)

    def scores(pairs):
        return score(labels_of(pairs), cosines(pairs) > threshold)

    validation = validation_pairs(training, seed)
    threshold = best_threshold(labels_of(validation), cosines(validation))
    return scores(validation), lambda: scores(undoubled(test))


def validation_pairs(rows, seed):
    return doubled(split_rows(rows, Design.validation_share, seed)[1])


RUNS = {"always": always_paraphrase, "labse": labse_threshold} | dict.fromkeys(MODELS, trained)


def measure(model, training, test, seed):
    started = time.process_time()
    validation, run_test = RUNS[model](model, training, test, seed)
    seconds = time.process_time() - started
    scores = run_test()
    print(f"{model}, seed {seed}: {scores.weighted_f1:.4f}", file=sys.stderr, flush=True)
    return [validation.weighted_f1, *scores[1:], seconds]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=RUNS, default=list(RUNS))
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    folder = Path(os.environ["NAQL_DATA"], "msrp-hindi")
    training, test = read_rows(folder / "train.tsv"), read_rows(folder / "test.tsv")
    rows = []
    for model in arguments.models:
        runs = np.array([measure(model, training, test, seed) for seed in range(arguments.seeds)])
        spread = f"{runs[:, 3].min():.3f} to {runs[:, 3].max():.3f}"
        rows.append([model, *runs[:, :4].mean(axis=0).tolist(), spread, round(runs[:, 4].max())])
    header = ["Model", "Validation F1", "Precision", "Recall", "F1", "F1 by seed", "Longest training, CPU s"]
    print(
        Table(
            f"Weighted scores on the test pairs, mean of {arguments.seeds} seeds", header, rows, 3
        ).as_text()
    )


if __name__ == "__main__":
    main()
