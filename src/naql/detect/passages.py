"""Making a Passage from two ranges of words, and cutting one down."""

from dataclasses import replace

import numpy as np

from naql.core.arrays import Ints
from naql.core.document import Span
from naql.core.passage import Kind, Link, Passage, Strength
from naql.detect.links import link_by_meaning, pair_sentences, sentence_links, word_links
from naql.lexical.regions import link_words
from naql.semantic.model import Model
from naql.text.analysis import Text

_CONTEXT_WORDS = 60
_LONGEST_CONTEXT = 1000
_SHARE_OF_A_COPY = 0.93


def make_passage(
    text: Text, source: Text, span: Span, source_span: Span, strength: Strength = "strong"
) -> Passage:
    """A passage at these offsets, with links between the words that its sides share."""
    words, source_words = text.words_in(span), source.words_in(source_span)
    partners = link_words(text, source, words, source_words)
    return explain(text, source, (words, source_words), partners, strength, characters=(span, source_span))


def explain(
    text: Text,
    source: Text,
    ranges: tuple[Span, Span],
    partners: Ints,
    strength: Strength,
    *,
    characters: tuple[Span, Span] | None = None,
    sentence_pairs: Ints | None = None,
    model: Model | None = None,
) -> Passage:
    """`partners` links the words that are the same. A model adds synonyms and translations."""
    words, source_words = ranges
    span, source_span = characters or (text.characters_of(words), source.characters_of(source_words))
    languages = text.language_of(words), source.language_of(source_words)
    kind = _kind(text, source, ranges, partners, is_one_language=languages[0] == languages[1])
    pairs = pair_sentences(text, source, words, partners) if sentence_pairs is None else sentence_pairs
    if model and kind != "verbatim":
        partners = link_by_meaning(model, text, source, ranges, pairs, partners)
    before, after = _context(source, source_words, source_span)
    return Passage(
        *span,
        span.of(text.document.text),
        source.document.name,
        *source_span,
        source_span.of(source.document.text),
        kind,
        words=words.length,
        strength=strength,
        language=languages[0],
        source_language=languages[1],
        page=text.document.page_at(span.start),
        source_page=source.document.page_at(source_span.start),
        source_before=before,
        source_after=after,
        sentences=sentence_links(text, source, (span, source_span), pairs),
        links=word_links(text, source, words, partners),
    )


def _kind(
    text: Text, source: Text, ranges: tuple[Span, Span], partners: Ints, *, is_one_language: bool
) -> Kind:
    words, source_words = ranges
    is_same = (partners >= 0) & (text.forms[slice(*words)] == source.forms[partners])
    is_in_step = np.append(True, (partners[1:] == partners[:-1] + 1) | (partners[:-1] < 0))
    if np.count_nonzero(is_same & is_in_step) >= _SHARE_OF_A_COPY * max(words.length, source_words.length):
        return "verbatim"
    return "paraphrase" if is_one_language or 2 * np.count_nonzero(is_same) > words.length else "translation"


def _context(source: Text, words: Span, span: Span) -> tuple[str, str]:
    first, last = max(words.start - _CONTEXT_WORDS, 0), min(words.end + _CONTEXT_WORDS, len(source))
    start, end = source.characters_of(Span(first, last))
    raw = source.document.text
    return raw[max(start, span.start - _LONGEST_CONTEXT) : span.start], raw[
        span.end : min(end, span.end + _LONGEST_CONTEXT)
    ]


def cut(text: Text, passage: Passage, span: Span) -> Passage:
    """The part of a passage within `span`, beside the part of the source that its links lead to."""
    if span == passage.span:
        return passage
    links = tuple(link for link in passage.links if span.start <= link.start < span.end)
    guides = links if passage.kind == "verbatim" else ()
    sentences = [link for link in passage.sentences if span.overlap(Span(link.start, link.end))]
    low, high = _source_range(passage, span, guides or tuple(sentences) or links)
    around = passage.source_before + passage.source_text + passage.source_after
    origin = passage.source_start - len(passage.source_before)
    return replace(
        passage,
        start=span.start,
        end=span.end,
        text=span.of(text.document.text),
        words=text.words_in(span).length,
        page=text.document.page_at(span.start),
        source_start=low,
        source_end=high,
        source_text=around[low - origin : high - origin],
        source_before=around[max(low - origin - _LONGEST_CONTEXT, 0) : low - origin],
        source_after=around[high - origin :][:_LONGEST_CONTEXT],
        links=tuple(link for link in links if low <= link.source_start < high),
        sentences=tuple(
            Link(max(start, span.start), min(end, span.end), max(source_start, low), min(source_end, high))
            for start, end, source_start, source_end in sentences
            if source_start < high and source_end > low
        ),
    )


def _source_range(passage: Passage, span: Span, guides: tuple[Link, ...]) -> Span:
    if not guides:
        return passage.source_span
    low, high = min(link.source_start for link in guides), max(link.source_end for link in guides)
    if passage.kind == "verbatim":
        # An end that was not cut keeps its punctuation.
        low = passage.source_start if span.start == passage.start else low
        high = passage.source_end if span.end == passage.end else high
    return Span(low, high)
