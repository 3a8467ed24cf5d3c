"""A trained model, and the three things done with one: train, evaluate, predict."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Floats
from naql.core.errors import import_extra
from naql.lab.siamese.design import EVIDENCE, Design
from naql.lab.siamese.pairs import (
    Pair,
    Row,
    check_sentence,
    doubled,
    labels_of,
    language_of,
    split_rows,
    undoubled,
)
from naql.lab.siamese.scores import Scores, best_threshold, score


class Verdict(NamedTuple):
    is_paraphrase: bool
    probability: float
    threshold: float


@dataclass(frozen=True)
class Judge:
    design: Design
    weights: dict[str, Floats] = field(repr=False)
    threshold: float
    """The probability above which it answers "paraphrase", chosen on validation."""
    validation: Scores
    languages: tuple[str, ...]
    """Of the first and the second sentences in training."""
    translator: str | None = None
    """What doubled the training pairs, where the file did not."""

    def probabilities(self, pairs: Sequence[Pair], device: str = "cpu") -> Floats:
        return _probabilities(self.design, self.weights, pairs, device)

    def evaluate(self, rows: Sequence[Row], device: str = "cpu") -> Scores:
        pairs = self._in_trained_order(undoubled(rows))
        return score(labels_of(pairs), self.probabilities(pairs, device) > self.threshold)

    def predict(self, first: str, second: str, device: str = "cpu") -> Verdict:
        pairs = self._in_trained_order([Pair(check_sentence(first), check_sentence(second), False)])
        probability = float(self.probabilities(pairs, device)[0])
        return Verdict(probability > self.threshold, probability, self.threshold)

    def _in_trained_order(self, pairs: list[Pair]) -> list[Pair]:
        """Subtraction is not symmetric, and without shared weights each side has learnt one language."""
        if len(set(self.languages)) == 2 and _languages(pairs) == self.languages[::-1]:
            return [Pair(second, first, label) for first, second, label in pairs]
        return pairs


def train(
    rows: Sequence[Row], design: Design | None = None, device: str = "cpu", translator: str | None = None
) -> Judge:
    """Validation is split off before doubling, so that no pair is seen in training from its other side."""
    design = design or Design()
    training, validation = map(doubled, split_rows(rows, design.validation_share, design.seed))
    weights = _family(design).fit(design, training, validation, device)
    truth, probabilities = labels_of(validation), _probabilities(design, weights, validation, device)
    threshold = best_threshold(truth, probabilities)
    scores = score(truth, probabilities > threshold)
    return Judge(design, weights, threshold, scores, _languages(training), translator)


def _probabilities(design: Design, weights: dict[str, Floats], pairs: Sequence[Pair], device: str) -> Floats:
    odds = _family(design).log_odds(design, weights, pairs, device)
    return (1 + np.tanh(odds.astype(np.float64) / 2)) / 2


def _languages(pairs: Sequence[Pair]) -> tuple[str, ...]:
    return language_of([pair.first for pair in pairs]), language_of([pair.second for pair in pairs])


def _family(design: Design) -> ModuleType:
    """The module that has this model's `fit` and `log_odds`."""
    return import_extra(
        f"naql.lab.siamese.{'evidence' if design.model == EVIDENCE else 'fitting'}", "siamese"
    )
