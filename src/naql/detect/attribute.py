"""Says of each passage whether it is quoted, cited, part of a bibliography or the template's text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from naql.core.arrays import Bools, Ints
from naql.core.document import Document, Span
from naql.core.passage import Attribution, Passage
from naql.detect.attribute_quotes import block_quotations, marked_quotations
from naql.detect.attribute_references import bibliography, is_cited
from naql.detect.passages import cut
from naql.text.analysis import Text, analyse

_LABELS: tuple[Attribution, ...] = ("none", "quoted", "bibliography", "template")
_NONE, _QUOTED, _BIBLIOGRAPHY, _TEMPLATE = range(4)

_TEMPLATE_GRAM = 4
_SHORTEST_TEMPLATE_RUN = 8
_SHORTEST_PART = 4
_FEWEST_WORDS_THAT_COUNT = 8
"""Around a quotation, fewer shared words than this are its frame, such as "the minister said on Monday"."""
_UNMATCHED_WORDS_IN_QUOTATION = 25
_LONGEST_QUOTATION_IN_MARKS = 600
_MARKS_OF_A_DIALOGUE = 6


def attribute(text: Text, passages: Sequence[Passage], templates: Sequence[Text] = ()) -> list[Passage]:
    """The passages with their attribution, split where it changes within one."""
    if not passages:
        return []
    labels = np.zeros(len(text), np.int8)
    for block in block_quotations(text):
        labels[slice(*text.words_in(block))] = _QUOTED
    for entry in bibliography(text):
        labels[slice(*entry)] = _BIBLIOGRAPHY
    labels[_in_templates(text, templates)] = _TEMPLATE
    in_marks, in_own_marks = _quoted_words(text, passages)
    attributed = []
    for passage in passages:
        words = slice(*text.words_in(passage.span))
        own = _passage_labels(
            labels[words].copy(), in_marks[words], in_own_marks[words] & ~_is_dialogue(passage)
        )
        if passage.kind == "translation" and _translates_template(passage, templates):
            own[:] = _TEMPLATE
        for part in _split(text, passage, own):
            cited = part.attribution == "none" and part.words and is_cited(part, text)
            attributed.append(replace(part, attribution="cited") if cited else part)
    return attributed


def quotation_warning(text: Text, passages: Sequence[Passage]) -> str | None:
    """Quotations add nothing to the similarity, so a low figure could hide an essay that is little else."""
    share = sum(passage.words for passage in passages if passage.attribution == "quoted") / max(1, len(text))
    if share <= 0.5:
        return None
    return f"it is mostly quotation: {share:.0%} of its words are quoted from sources, and are not counted"


def _quoted_words(text: Text, passages: Sequence[Passage]) -> tuple[Bools, Bools]:
    """The words within any quotation marks, and those within the writer's own."""
    is_matched, is_verbatim, in_marks, in_own_marks = np.zeros((4, len(text)), bool)
    for passage in passages:
        words = text.words_in(passage.span)
        is_matched[slice(*words)], is_verbatim[slice(*words)] = True, passage.kind == "verbatim"
    matched_before = np.concatenate([[0], is_matched.cumsum()])
    for quotation, is_own in marked_quotations(text, passages).items():
        words = text.words_in(quotation)
        if _is_credible(text, words, matched_before[words.end] - matched_before[words.start]):
            in_marks[slice(*words)] = True
            # Translators put marks around names and terms.
            is_term = words.length < _FEWEST_WORDS_THAT_COUNT and not is_verbatim[words.start]
            in_own_marks[slice(*words)] |= is_own and not is_term
    return in_marks, in_own_marks


def _is_credible(text: Text, words: Span, matched: int) -> bool:
    """Two stray marks may happen to pair up around a copy. True ones lie close around what they quote."""
    if words.length > _LONGEST_QUOTATION_IN_MARKS:
        return False
    first, last = text.paragraph_bounds.searchsorted([words.start, words.end - 1], side="right")
    if first != last:
        return matched >= 0.85 * words.length > 0
    return matched > 0 and words.length - matched <= max(matched, _UNMATCHED_WORDS_IN_QUOTATION)


def _is_dialogue(passage: Passage) -> np.bool_:
    """Rewording shifts the many marks of a story's dialogue, until they pass for the writer's own."""
    marks = sum(map(passage.source_text.count, '"“”„«»'))
    return np.bool_(passage.kind != "verbatim" and marks >= _MARKS_OF_A_DIALOGUE)


def _passage_labels(labels: Ints, in_marks: Bools, in_own_marks: Bools) -> Ints:
    is_open = labels == _NONE
    # A speaker's words that the source also quotes are a quotation, unless its narration came with them.
    bare = np.count_nonzero(is_open & ~in_marks)
    is_all_quotation = bare < _FEWEST_WORDS_THAT_COUNT and bare < 0.35 * is_open.sum()
    labels[is_open & (True if is_all_quotation else in_own_marks)] = _QUOTED
    return _without_slivers(labels)


def _runs(labels: Ints | Bools) -> list[Span]:
    bounds = [0, *(np.flatnonzero(labels[1:] != labels[:-1]) + 1).tolist(), len(labels)]
    return [Span(start, end) for start, end in pairwise(bounds) if start < end]


def _without_slivers(labels: Ints) -> Ints:
    """Give a few stray words the label of their neighbours, so that they make no passage of their own."""
    for run in _runs(labels):
        if run.length < min(_SHORTEST_PART, len(labels)) and labels[run.start] != _NONE:
            labels[slice(*run)] = _NONE
    is_negligible = np.count_nonzero(labels == _NONE) < _FEWEST_WORDS_THAT_COUNT
    for run in _runs(labels):
        is_sliver = is_negligible or run.length < _SHORTEST_PART
        if is_sliver and run.length < len(labels) and labels[run.start] == _NONE:
            labels[slice(*run)] = labels[run.start - 1 if run.start else run.end]
    return labels


def _grams(text: Text) -> Ints:
    count = max(0, len(text) - _TEMPLATE_GRAM + 1)
    grams = np.zeros(count, np.int64)
    for offset in range(_TEMPLATE_GRAM):
        grams = grams * 1_000_003 + text.forms[offset : offset + count]
    return grams


def _in_templates(text: Text, templates: Sequence[Text]) -> Bools:
    """Words in a run that a template has too. A blank that the writer filled in does not end the run."""
    inside = np.zeros(len(text), bool)
    for template in templates:
        firsts = np.flatnonzero(np.isin(text.derived(_grams), template.derived(_grams)))
        shortest = min(_SHORTEST_TEMPLATE_RUN, len(template))
        for run in np.split(firsts, np.flatnonzero(np.diff(firsts) > _TEMPLATE_GRAM + _SHORTEST_PART) + 1):
            if len(run) + _TEMPLATE_GRAM - 1 >= shortest and len(run):
                inside[run[0] : run[-1] + _TEMPLATE_GRAM] = True
    return inside


def _translates_template(passage: Passage, templates: Sequence[Text]) -> bool:
    if not templates:
        return False
    inside = _in_templates(analyse(Document("", passage.source_text)), templates)
    return bool(inside.sum() > 0.8 * len(inside))


def _split(text: Text, passage: Passage, labels: Ints) -> Iterator[Passage]:
    runs = _runs(labels)
    if len(runs) < 2:
        yield replace(passage, attribution=_LABELS[labels[0]]) if runs else passage
        return
    first = text.words_in(passage.span).start
    for run in runs:
        start, end = text.characters_of(Span(first + run.start, first + run.end))
        span = Span(start if run.start else passage.start, end if run.end < len(labels) else passage.end)
        part = replace(cut(text, passage, span), attribution=_LABELS[labels[run.start]])
        # A sentence may match only through its quotation, and what is left is then the writer's own.
        if not (part.counts and len(part.links) < min(_SHORTEST_PART, len(passage.links))):
            yield part
