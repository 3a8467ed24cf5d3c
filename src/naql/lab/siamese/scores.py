"""The paper's measures: precision, recall and F1 of both classes, weighted by the size of each."""

from typing import NamedTuple

import numpy as np

from naql.core.arrays import Bools, Floats
from naql.core.errors import import_extra

metrics = import_extra("sklearn.metrics", "siamese")

_SHARES = np.linspace(0.02, 0.98, 49)
_SMOOTHING = np.bartlett(9)


class Scores(NamedTuple):
    pairs: int
    weighted_precision: float
    weighted_recall: float
    weighted_f1: float


def score(truth: Bools, answers: Bools) -> Scores:
    measured = metrics.precision_recall_fscore_support(truth, answers, average="weighted", zero_division=0)
    return Scores(len(truth), *map(float, measured[:3]))


def ranking_quality(truth: Bools, values: Floats) -> float:
    """The area under the ROC curve. It is steadier from epoch to epoch than F1, and needs no threshold."""
    return float(metrics.roc_auc_score(truth, values))


def best_threshold(truth: Bools, values: Floats) -> float:
    """Where weighted F1 peaks, smoothed, since a few hundred pairs give it many false summits."""
    thresholds = np.quantile(values, _SHARES)
    f1 = [score(truth, values > threshold).weighted_f1 for threshold in thresholds]
    return float(thresholds[np.convolve(f1, _SMOOTHING, "same").argmax()])
