"""Finds citations in the text, and the entries of a bibliography."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from naql.core.document import Span
from naql.core.passage import Passage
from naql.text.analysis import Text
from naql.text.folding import fold, tidy
from naql.text.languages import CODES, language

# From 1300 on, which takes in the Hijri, Persian and Bengali calendars.
_YEAR = r"(?<!\d)(?:[1١۱१১][3-9٣-٩۳-۹३-९৩-৯]|[2٢۲२২][0٠۰०০])\d\d(?!\d)"
_PAGES = r"\b(?:pp?|S|págs?|ص|पृ|পৃ)[.:۔]? ?\d"
_ADDRESS = r"https?://\S|\bwww\.\w|\b10\.\d{4,9}/\S"
_CITATION = re.compile(
    rf"[(\[][^()\[\]]{{0,120}}(?:{_YEAR}|{_PAGES}|\bn\.d\.|\b(?i:ibid|ebd|vgl|et al|source:))"
    rf"[^()\[\]]{{0,80}}[)\]]"
    rf"|\([A-Z][\w'-]+(?: (?:and|&) [A-Z][\w'-]+)? \d{{1,4}}(?:[-–]\d+)?\)"
    rf"|\[\d{{1,3}}(?:[,،;–-] ?\d{{1,3}}){{0,20}}\]"
    rf"|(?:(?<=[^\W\d]{{3}})|(?<=[^\w\s]))[¹²³⁴-⁹][⁰¹²³⁴-⁹]*|{_ADDRESS}"
)
_SHORT_LINE = re.compile(r"(?:^|(?<=[\r\n]))[^\r\n]{3,60}(?=[\r\n])")
_PUBLISHING_DETAIL = re.compile(rf"{_YEAR}|{_PAGES}|{_ADDRESS}|\bn\.d\.|\bISBN\b")
_LIST_MARK = r"\s*(?:[\[(]?\d{1,3}[\]).۔-]|[-•*])?\s*"
_AUTHOR_FIRST = re.compile(
    rf"{_LIST_MARK}(?:[^\W\d][\w'’-]+(?: [\w'’-]+){{0,2}}, (?:[A-Z]\.|[A-Z]\w+(?: [A-Z]\w*)?\.)"
    rf"|[A-Z][\w-]+ [A-Z]{{1,3}}[,.] "
    rf"|(?:[A-Z]\. ?){{1,3}}[A-Z][\w-]+(?:,| and )|[^\n(]{{3,80}}\({_YEAR}[^)]{{0,20}}\)[.:،۔।])"
)
_PUNCTUATION = re.compile(r"[.,:;(\[/،؛۔।]")
_WORDS_PER_ENTRY = 70
_FRAGMENT_WORDS = 14
_PROSE_RUN_WORDS = 32


def is_cited(passage: Passage, text: Text) -> bool:
    """Whether the writer cites anything in the passage's sentences, or in one that announces it."""
    written = text.document.text
    words = text.words_in(passage.span)
    first, last = text.sentence_at(words.start), text.sentence_at(words.end - 1)
    start, end = int(text.sentence_spans[first, 0]), int(text.sentence_spans[last, 1])
    if first and written[max(0, start - 10) : start].rstrip().endswith(":"):
        start = int(text.sentence_spans[first - 1, 0])
    citations = [
        found[0]
        for found in _CITATION.finditer(written, start, end + 220)
        if not written[end : found.start()].strip()
    ]
    return bool(citations) and not _came_with_copy(citations, passage)


def _came_with_copy(citations: list[str], passage: Passage) -> bool:
    if passage.kind == "translation":
        in_source = set(map(_numbers, _CITATION.findall(passage.source_text)))
        return in_source.issuperset(map(_numbers, citations))
    source = " ".join((passage.source_before + passage.source_text + passage.source_after).split())
    return all(" ".join(citation.split()) in source for citation in set(citations))


def _numbers(citation: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+", tidy(citation)))


def _heading_key(line: str) -> str:
    words = re.sub(r"^\W*(?:[\d.]+|[IVX]+\.)?", "", line.strip()).strip(" :.*_#=-۔।：ঃ").split()
    return "".join(map(fold, words))


@cache
def _headings() -> frozenset[str]:
    return frozenset(_heading_key(heading) for code in CODES for heading in language(code).bibliography)


def bibliography(text: Text) -> list[Span]:
    """The words of each heading and of the entries under it. Prose there is left out."""
    lines = _SHORT_LINE.finditer(text.document.text)
    headings = [text.words_in(Span(*line.span())) for line in lines if _heading_key(line[0]) in _headings()]
    if not headings:
        return []
    heading_ends = {heading.end for heading in headings}
    bounds = sorted({*text.paragraph_bounds.tolist(), *(bound for heading in headings for bound in heading)})
    is_stop = text.is_stop.tolist()
    entries: list[Span] = []
    for paragraph in (Span(*pair) for pair in pairwise(bounds) if pair[0] >= headings[0].start):
        continues = (
            bool(entries) and entries[-1].end == paragraph.start and paragraph.start not in heading_ends
        )
        if paragraph.end in heading_ends and paragraph in headings:
            entries.append(paragraph)
        elif _is_entry(paragraph, text, is_stop, continues):
            entries += _without_prose(paragraph, text, is_stop)
    return entries


def _is_entry(words: Span, text: Text, is_stop: list[bool], continues: bool) -> bool:
    written = text.characters_of(words).of(text.document.text)
    details = len(_PUBLISHING_DETAIL.findall(written))
    stop_share = sum(is_stop[words.start : words.end]) / words.length
    punctuation = len(_PUNCTUATION.findall(written)) / words.length
    if _AUTHOR_FIRST.match(written) and punctuation > 0.12:
        return details * _WORDS_PER_ENTRY >= words.length or (stop_share < 0.35 and words.length < 30)
    if details * _WORDS_PER_ENTRY >= words.length:
        return punctuation > max(0.14, 0.75 * stop_share)
    return continues and words.length < _FRAGMENT_WORDS and stop_share < 0.3


def _without_prose(paragraph: Span, text: Text, is_stop: list[bool]) -> Iterator[Span]:
    """A title may read like a sentence, but not for as long as prose does."""
    first, last = text.sentence_at(paragraph.start), text.sentence_at(paragraph.end - 1)
    bounds = [paragraph.start, *text.sentence_bounds[first + 1 : last + 1].tolist(), paragraph.end]
    entry_start = prose_start = paragraph.start
    for start, end in pairwise(bounds):
        if end - start < 8 or sum(is_stop[start:end]) < 0.3 * (end - start):
            prose_start = end
        elif end - prose_start >= _PROSE_RUN_WORDS:
            if entry_start < prose_start:
                yield Span(entry_start, prose_start)
            entry_start = end
    yield Span(entry_start, paragraph.end)
