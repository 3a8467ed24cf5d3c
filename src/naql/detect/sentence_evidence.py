"""What speaks for two sentences making the same statement, and not merely sharing a topic."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.document import Span
from naql.detect.proposals import Comparison
from naql.semantic.encoder import unit
from naql.semantic.model import Model
from naql.semantic.pooling import word_weights
from naql.semantic.spelling import respell_passage
from naql.text.analysis import Text

OWN_FEATURES = (
    "cosine",
    "static cosine",
    "lesser coverage",
    "greater coverage",
    "lesser share of words with a close counterpart",
    "greater share of words with a close counterpart",
    "share of same words",
    "order",
    "numbers shared",
    "numbers not shared",
    "length of the shorter",
    "length ratio",
)
"""Each is the same whichever sentence comes first."""
PAIR_FEATURES = (
    *OWN_FEATURES,
    "static margin",
    "lesser lead over rivals",
    "greater lead over rivals",
    "gain from joining a neighbour",
    "lesser static margin of neighbours",
    "greater static margin of neighbours",
)

SOURCE_STEPS = (1, 2, -1)
"""How the source may move from one sentence to the next: straight on, past a dropped one, or swapped."""

_LEAST_COSINE = 0.3
_CLOSE_WORDS, _SAME_MEANING = 0.4, 0.7


class Reading(NamedTuple):
    """One sentence, read closely."""

    vector: Floats
    static: Floats
    words: Floats
    weights: Floats
    stems: list[int]
    numbers: frozenset[int]


def read(model: Model, ranges: Sequence[tuple[Text, Span]]) -> list[Reading]:
    """Read ranges of words, all in one batch."""
    readings = []
    vectors = model.encode([respell_passage(text, words) for text, words in ranges])
    for (text, words), vector in zip(ranges, vectors, strict=True):
        part = slice(*words)
        word_vectors, weights = model.vectors_in(text, words), word_weights(text.surprisal[part])
        numbers = frozenset(text.forms[part][text.is_number[part]].tolist())
        static, stems = unit(weights @ word_vectors), text.stems[part].tolist()
        readings.append(Reading(vector, static, word_vectors, weights / weights.sum(), stems, numbers))
    return readings


def own_features(first: Reading, second: Reading) -> list[float]:
    cosines = first.words @ second.words.T
    best = cosines.max(axis=1), cosines.max(axis=0)
    weights = first.weights, second.weights
    coverage = sorted(float(w @ np.minimum(b, _SAME_MEANING)) for w, b in zip(weights, best, strict=True))
    close = sorted(float(w @ (b > _CLOSE_WORDS)) for w, b in zip(weights, best, strict=True))
    shared = set(first.stems) & set(second.stems)
    same = sum(float(one.weights @ [stem in shared for stem in one.stems]) for one in (first, second)) / 2
    shorter, longer = sorted(cosines.shape)
    return [
        float(first.vector @ second.vector),
        float(first.static @ second.static),
        *coverage,
        *close,
        same,
        _order(cosines),
        min(len(first.numbers & second.numbers), 3),
        min(len(first.numbers ^ second.numbers), 4),
        np.log(shorter),
        np.log(longer / shorter),
    ]


def _order(cosines: Floats) -> float:
    """How often words that stand together have counterparts that stand together."""
    shares = []
    for matrix in (cosines, cosines.T):
        places = matrix.argmax(axis=1)[matrix.max(axis=1) > _CLOSE_WORDS]
        steps = np.abs(places[1:] - places[:-1])
        shares.append(np.count_nonzero((steps > 0) & (steps <= 3)) / (len(steps) + 2))
    return sum(shares) / 2


def pair_features(
    comparison: Comparison, rows: list[Reading], columns: list[Reading], first: tuple[int, int]
) -> tuple[Ints, Floats]:
    """The likely pairs in a block of sentences that begins at `first`, and their PAIR_FEATURES."""
    vectors, source_vectors = (np.array([one.vector for one in side]) for side in (rows, columns))
    cosines = vectors @ source_vectors.T
    ranked = np.sort(np.pad(cosines, ((0, 0), (3, 0)), constant_values=_LEAST_COSINE), axis=1)
    source_ranked = np.sort(np.pad(cosines.T, ((0, 0), (3, 0)), constant_values=_LEAST_COSINE), axis=1)
    is_likely = (cosines >= ranked[:, -2, None]) | (cosines >= source_ranked[:, -2])
    cells = np.argwhere(is_likely & (cosines > _LEAST_COSINE))
    features = []
    for row, column in cells.tolist():
        cosine, here, there = cosines[row, column], first[0] + row, first[1] + column
        leads = (cosine - best[-1 - int(cosine >= best[-1])] for best in (ranked[row], source_ranked[column]))
        joined = max(_joined(rows, row, columns[column]), _joined(columns, column, rows[row]))
        neighbours = (_best_margin(comparison, here, there, step) for step in (-1, 1))
        context = [
            _margin(comparison, here, there),
            *sorted(leads),
            max(joined - cosine, -0.1),
            *sorted(neighbours),
        ]
        features.append(own_features(rows[row], columns[column]) + context)
    return cells + first, np.array(features).reshape(-1, len(PAIR_FEATURES))


def _joined(side: list[Reading], index: int, other: Reading) -> float:
    """The cosine to `other` of a sentence together with the one before or after it."""
    own = side[index].vector * len(side[index].stems)
    neighbours = (side[near] for near in (index - 1, index + 1) if 0 <= near < len(side))
    return max(
        (float(unit(own + one.vector * len(one.stems)) @ other.vector) for one in neighbours), default=0.0
    )


def _margin(comparison: Comparison, here: int, there: int) -> float:
    if not (0 <= here < len(comparison.vectors) and 0 <= there < len(comparison.source_vectors)):
        return -0.1
    background = (comparison.background[here] + comparison.source_background[there]) / 2
    return float(comparison.vectors[here] @ comparison.source_vectors[there] - background)


def _best_margin(comparison: Comparison, here: int, there: int, step: int) -> float:
    """Of the pairs that could come next."""
    return max(_margin(comparison, here + step, there + source_step * step) for source_step in SOURCE_STEPS)
