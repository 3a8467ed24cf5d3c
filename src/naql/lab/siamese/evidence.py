"""The same task judged by naql's own evidence about two sentences, weighed by a logistic regression."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from naql.core.arrays import Floats
from naql.lab.siamese.design import Design
from naql.lab.siamese.pairs import Pair, labels_of


def fit(
    _design: Design, training: Sequence[Pair], _validation: Sequence[Pair], _device: str
) -> dict[str, Floats]:
    features = _features(training)
    scaler = StandardScaler().fit(features)
    model = LogisticRegression(max_iter=1000).fit(scaler.transform(features), labels_of(training))
    weights = model.coef_[0] / scaler.scale_
    return {"weights": weights, "bias": model.intercept_ - weights @ scaler.mean_}


def log_odds(_design: Design, weights: dict[str, Floats], pairs: Sequence[Pair], _device: str) -> Floats:
    return _features(pairs) @ weights["weights"] + weights["bias"]


def _features(pairs: Sequence[Pair]) -> Floats:
    from naql.detect.sentence_evidence import sentence_features

    return np.asarray(
        sentence_features([pair.first for pair in pairs], [pair.second for pair in pairs]), np.float64
    )
