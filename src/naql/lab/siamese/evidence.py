"""The same task judged by naql's own evidence about two sentences, weighed by a logistic regression.

To the engine's features it adds what matters when two sentences are known to be close: which of their words
find no counterpart, and whether those words stand together.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from naql.core.arrays import Floats
from naql.core.document import Document, Span
from naql.core.errors import InputError
from naql.core.progress import track
from naql.detect.sentence_evidence import Reading, own_features, read
from naql.lab.siamese.design import Design
from naql.lab.siamese.pairs import Pair, labels_of, language_of
from naql.semantic.model import load_model
from naql.text.analysis import Text, analyse

_COUNTERPART = 0.35
_CUTS = (0.25, 0.4, 0.6)
_BUCKETS = 2**16
_WORD_SCALE = 0.7
_FREEDOM = 0.05
"""scikit-learn's C."""
_PAIRS_AT_ONCE = 64


def fit(
    _design: Design, training: Sequence[Pair], _validation: Sequence[Pair], _device: str
) -> dict[str, Floats]:
    measures, words = _features(training)
    scaler = StandardScaler().fit(measures)
    features = sparse.hstack([scaler.transform(measures), _WORD_SCALE * words], format="csr")
    model = LogisticRegression(C=_FREEDOM, max_iter=1000).fit(features, labels_of(training))
    weights = model.coef_[0, :-_BUCKETS] / scaler.scale_
    return {
        "measures": weights,
        "words": _WORD_SCALE * model.coef_[0, -_BUCKETS:],
        "bias": model.intercept_ - weights @ scaler.mean_,
    }


def log_odds(_design: Design, weights: dict[str, Floats], pairs: Sequence[Pair], _device: str) -> Floats:
    measures, words = _features(pairs)
    try:
        return measures @ weights["measures"] + words @ weights["words"] + weights["bias"]
    except (KeyError, ValueError) as error:
        raise InputError(
            "the model was trained on other evidence than this naql's: train it again"
        ) from error


def _features(pairs: Sequence[Pair]) -> tuple[Floats, Any]:
    """A dense matrix of measures, and a sparse one of words with and without a counterpart."""
    measures, words = [], []
    for texts, (first, second) in _read_pairs(pairs):
        cosines = first.words @ second.words.T
        sides = list(zip(texts, (cosines.max(axis=1), cosines.max(axis=0)), strict=True))
        lengths = [len(text.document.text) for text in texts]
        own = [*own_features(first, second), abs(np.log(lengths[0] / lengths[1]))]
        measures.append(own + [measure for side in sides for measure in _side_measures(*side)])
        words.append(sorted({word for side in sides for word in _marked_words(*side)}))
    return np.array(measures), FeatureHasher(_BUCKETS, input_type="string").transform(words)


def _read_pairs(pairs: Sequence[Pair]) -> Iterator[tuple[list[Text], list[Reading]]]:
    languages = [language_of([pair[:2][side] for pair in pairs]) for side in (0, 1)]
    for start in track(range(0, len(pairs), _PAIRS_AT_ONCE), "Reading pairs"):
        texts = [
            _text(sentence, language)
            for pair in pairs[start : start + _PAIRS_AT_ONCE]
            for sentence, language in zip(pair[:2], languages, strict=True)
        ]
        readings = read(load_model(), [(text, Span(0, len(text))) for text in texts])
        yield from ((texts[at : at + 2], readings[at : at + 2]) for at in range(0, len(texts), 2))


def _text(sentence: str, language: str) -> Text:
    text = analyse(Document("", sentence), language)
    return text if len(text) else analyse(Document("", "0"), language)


def _side_measures(text: Text, best: Floats) -> list[Any]:
    """`best` holds each word's cosine to its nearest word on the other side."""
    content = best[~text.is_stop]
    edges = np.flatnonzero(np.diff(content < _COUNTERPART, prepend=False, append=False))
    gaps = edges[1::2] - edges[::2]
    shortfall = np.cumsum(np.append(0, _CUTS[1] - np.minimum(content, 0.7)))
    is_name = np.array([word[0].isupper() for word in text.written_words()])[1:]
    return [
        *np.log1p([len(text.document.text), len(text), len(content)]),
        *(np.sqrt(np.count_nonzero(content < cut)) for cut in _CUTS),
        *(np.count_nonzero(content > cut) / max(len(content), 1) for cut in _CUTS),
        gaps.max(initial=0),
        np.count_nonzero(gaps > 1),
        (shortfall - np.minimum.accumulate(shortfall)).max(),
        min(np.count_nonzero(is_name & (best[1:] < _COUNTERPART)), 4),
        min(np.count_nonzero(is_name & (best[1:] >= _COUNTERPART)), 6),
    ]


def _marked_words(text: Text, best: Floats) -> list[str]:
    marks = np.where(best < _COUNTERPART, "-", "+")
    punctuation = [character for character in text.document.text if character in '"(),:;?-$%']
    return [*(mark + word for mark, word in zip(marks, text.folded_words(), strict=True)), *punctuation]
