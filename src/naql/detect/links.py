"""The explanation of a match: which word answers to which, and which sentence to which."""

from collections import Counter

import numpy as np

from naql.core.arrays import Ints
from naql.core.document import Span
from naql.core.passage import Link
from naql.semantic.model import Model
from naql.text.analysis import Text

_LEAST_COSINE = 0.36
_LEAST_COSINE_OF_SYNONYMS = 0.45
_LEAST_SURPRISAL = 6.3
_LINKS_THAT_PAIR_SENTENCES = 3


def pair_sentences(text: Text, source: Text, words: Span, partners: Ints) -> Ints:
    """Each sentence with the one that most of its links go to, and any other that several go to."""
    linked = np.flatnonzero(partners >= 0)
    here = text.sentence_bounds.searchsorted(linked + words.start, side="right") - 1
    there = source.sentence_bounds.searchsorted(partners[linked], side="right") - 1
    pairs: list[tuple[int, int]] = []
    most: dict[int, int] = {}
    for (sentence, other), count in Counter(zip(here.tolist(), there.tolist(), strict=True)).most_common():
        if sentence not in most or count >= max(_LINKS_THAT_PAIR_SENTENCES, most[sentence] / 4):
            most.setdefault(sentence, count)
            pairs.append((sentence, other))
    return np.array(sorted(pairs), np.int32).reshape(-1, 2)


def link_by_meaning(
    model: Model, text: Text, source: Text, spans: tuple[Span, Span], pairs: Ints, partners: Ints
) -> Ints:
    """Add to `partners` the words of paired sentences that are each other's nearest."""
    partners = partners.copy()
    words, source_words = spans
    taken = np.zeros(source_words.length, bool)
    taken[partners[partners >= 0] - source_words.start] = True
    for sentence, other in pairs.tolist():
        here, there = _part(text, sentence, words), _part(source, other, source_words)
        is_free = partners[here.start - words.start : here.end - words.start] < 0
        is_source_free = ~taken[there.start - source_words.start : there.end - source_words.start]
        rows = np.flatnonzero(is_free & (text.surprisal[slice(*here)] > _LEAST_SURPRISAL))
        columns = np.flatnonzero(is_source_free & (source.surprisal[slice(*there)] > _LEAST_SURPRISAL))
        if not len(rows) or not len(columns):
            continue
        cosines = model.vectors_in(text, here)[rows] @ model.vectors_in(source, there)[columns].T
        is_one_language = text.sentence_languages[sentence] == source.sentence_languages[other]
        best, indexes = cosines.argmax(axis=1), np.arange(len(rows))
        is_sure = cosines[indexes, best] > (_LEAST_COSINE_OF_SYNONYMS if is_one_language else _LEAST_COSINE)
        is_sure &= cosines.argmax(axis=0)[best] == indexes
        found = there.start + columns[best[is_sure]]
        partners[here.start - words.start + rows[is_sure]] = found
        taken[found - source_words.start] = True
    return partners


def _part(text: Text, sentence: int, within: Span) -> Span:
    start, end = text.words_of(sentence)
    return Span(max(start, within.start), min(end, within.end))


def word_links(text: Text, source: Text, words: Span, partners: Ints) -> tuple[Link, ...]:
    linked = np.flatnonzero(partners >= 0)
    here, there = linked + words.start, partners[linked]
    columns = text.starts[here], text.ends[here], source.starts[there], source.ends[there]
    return tuple(map(Link, *(column.tolist() for column in columns)))


def sentence_links(text: Text, source: Text, spans: tuple[Span, Span], pairs: Ints) -> tuple[Link, ...]:
    """Paired sentences, cut to the passage's own characters."""
    (start, end), (source_start, source_end) = spans
    both = zip(
        text.sentence_spans[pairs[:, 0]].tolist(), source.sentence_spans[pairs[:, 1]].tolist(), strict=True
    )
    return tuple(
        Link(max(own[0], start), min(own[1], end), max(other[0], source_start), min(other[1], source_end))
        for own, other in both
    )
