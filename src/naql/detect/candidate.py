"""A stretch of a document that may come from a stretch of a source, before it is judged."""

from dataclasses import dataclass, replace

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.document import Span
from naql.lexical.features import WORD_FEATURES
from naql.lexical.regions import Region
from naql.text.analysis import Text

MEANING_FEATURES = (
    "total log-odds of sentences",
    "mean log-odds of sentences",
    "best log-odds of sentences",
    "second best log-odds of sentences",
    "mean cosine",
    "mean static margin",
    "mean coverage",
    "mean share of same words",
    "share aligned",
    "share of source aligned",
)
FEATURES = ("words", "shortening", "is summary", "is by meaning", *WORD_FEATURES, *MEANING_FEATURES)
_LONGEST_TOLD_APART = 1000


@dataclass(frozen=True, eq=False)
class Candidate:
    source: Text
    words: Span
    source_words: Span
    features: Floats
    partners: Ints | None = None
    """From the word channel: each word's place in the source, or -1."""
    sentence_pairs: Ints | None = None
    """From the meaning channel."""

    @classmethod
    def by_words(cls, source: Text, region: Region) -> "Candidate":
        head = (*_sizes(region.words, region.source_words), region.is_summary, False)
        features = np.concatenate((head, region.features, np.zeros(len(MEANING_FEATURES))))
        return cls(source, region.words, region.source_words, features, partners=region.partners)

    @classmethod
    def by_meaning(
        cls, source: Text, words: Span, source_words: Span, pairs: Ints, evidence: Floats
    ) -> "Candidate":
        features = np.concatenate(
            ((*_sizes(words, source_words), False, True), np.zeros(len(WORD_FEATURES)), evidence)
        )
        return cls(source, words, source_words, features, sentence_pairs=pairs)

    @classmethod
    def of_copy(cls, source: Text, words: Span, source_start: int) -> "Candidate":
        features = np.array([name in ("share linked", "share in runs of four") for name in FEATURES], float)
        source_words = Span(source_start, source_start + words.length)
        return cls(source, words, source_words, features, partners=np.arange(*source_words, dtype=np.int32))

    def moved(self, text: Text, first: int) -> "Candidate":
        """From the section that begins with the sentence `first`, to its place in the whole text."""
        shift, pairs = int(text.sentence_bounds[first]), self.sentence_pairs
        words = Span(self.words.start + shift, self.words.end + shift)
        return replace(
            self, words=words, sentence_pairs=None if pairs is None else pairs + np.array([first, 0])
        )

    @property
    def is_close_copy(self) -> bool:
        return self.feature("share in runs of four") > 0.9

    def feature(self, name: str) -> float:
        return float(self.features[FEATURES.index(name)])


def _sizes(words: Span, source_words: Span) -> tuple[float, float]:
    return np.log(min(words.length, _LONGEST_TOLD_APART)), np.log(source_words.length / words.length)
