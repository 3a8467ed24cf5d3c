"""What was done to a source's wording: the edit operations of Haneef et al. (2019), read off the links."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from naql.core.document import Document
from naql.core.passage import Link, Passage
from naql.text.analysis import Text, analyse
from naql.text.languages import language

REORDERED, ADDED, DELETED, REPLACED, JOINED, SPLIT, SUMMARY, PRONOUN, DATE = EDITS = (
    "reordered", "words added", "words deleted", "words replaced", "sentences joined", "sentences split",
    "summarised", "pronoun and noun exchanged", "date completed",
)  # fmt: skip

_SUMMARY_RATIO = 2.0
# One language may need half as many words again as another to say the same.
_TRANSLATED_SUMMARY_RATIO = 2.8
_FEWEST_TIES = 2
_LONGEST_NOUN_PHRASE = 5
_YEARS = range(1000, 2100)

Ties = dict[int, int]
"""From a word of the passage to a word of its source, in the passage's order."""


class _Side(NamedTuple):
    text: Text
    offset: int
    words: list[str]
    is_stop: list[bool]
    language: str

    @classmethod
    def of(cls, wording: str, offset: int, code: str) -> "_Side":
        text = analyse(Document("", wording), code)
        return cls(text, offset, text.folded_words(), text.is_stop.tolist(), code)

    def places(self, spans: Iterable[tuple[int, int]]) -> list[range]:
        limits = self.text.starts.searchsorted(np.array(list(spans), int).reshape(-1, 2) - self.offset)
        return [range(*limit) for limit in limits.tolist()]

    def sentences(self) -> list[int]:
        sizes = np.diff(self.text.sentence_bounds)
        return np.repeat(np.arange(len(sizes)), sizes).tolist()


def name_edits(passage: Passage) -> tuple[str, ...]:
    counts = count_edits(passage)
    return tuple(edit for edit in EDITS if counts[edit])


def count_edits(passage: Passage) -> Counter[str]:
    """Of a translation, only what translating itself would not have done."""
    if passage.text.split() == passage.source_text.split():
        return Counter()
    this = _Side.of(passage.text, passage.start, passage.language)
    source = _Side.of(passage.source_text, passage.source_start, passage.source_language)
    is_translation = passage.kind == "translation"
    if is_translation:
        counts = _sentence_edits(this, source, passage.sentences)
    else:
        counts = _word_edits(this, source, _ties(this, source, passage.links))
    ratio = _TRANSLATED_SUMMARY_RATIO if is_translation else _SUMMARY_RATIO
    counts[SUMMARY] = int(len(source.words) >= ratio * len(this.words))
    counts[DATE] = int(_completes_date(this, source, is_translation))
    return +counts


def _linked(this: _Side, source: _Side, links: Iterable[Link]) -> list[tuple[range, range]]:
    ordered = sorted(links)
    spans = zip(
        this.places(link[:2] for link in ordered), source.places(link[2:] for link in ordered), strict=True
    )
    return [(here, there) for here, there in spans if here and there]


def _ties(this: _Side, source: _Side, links: Iterable[Link]) -> Ties:
    """The links between words of one stem, and the words that the aligner passed over because they moved."""
    stems, source_stems = this.text.stems.tolist(), source.text.stems.tolist()
    ties: Ties = {}
    taken: set[int] = set()

    def tie(at: int, other: int) -> bool:
        is_inside = 0 <= at < len(stems) and 0 <= other < len(source_stems)
        if not is_inside or at in ties or other in taken or stems[at] != source_stems[other]:
            return False
        ties[at] = other
        taken.add(other)
        return True

    for here, there in _linked(this, source, links):
        for at, other in zip(here, there, strict=False):
            tie(at, other)
    free = defaultdict[int, deque[int]](deque)
    for other, stem in enumerate(source_stems):
        if other not in taken and not source.is_stop[other]:
            free[stem].append(other)
    for at, stem in enumerate(stems):
        if at not in ties and free[stem]:
            tie(at, free[stem].popleft())
    for at, other in [*ties.items(), (-1, -1), (len(stems), len(source_stems))]:
        for direction in (1, -1):
            step = direction
            while tie(at + step, other + step):
                step += direction
    return dict(sorted(ties.items()))


def _word_edits(this: _Side, source: _Side, ties: Ties) -> Counter[str]:
    counts: Counter[str] = Counter()
    telling = [(at, other) for at, other in ties.items() if not this.is_stop[at]]
    counts[REORDERED] = sum(later < earlier for (_, earlier), (_, later) in pairwise(telling))
    for here, there in _gaps(len(this.words), len(source.words), ties):
        if _stands_for(this, here, source, there) or _stands_for(source, there, this, here):
            counts[PRONOUN] += 1
            continue
        counts[REPLACED] += min(len(here), len(there))
        counts[ADDED if len(here) > len(there) else DELETED] += abs(len(here) - len(there))
    # Stop words that only moved are untied on both sides, yet neither came nor went.
    stems, source_stems = (Counter(side.text.stems.tolist()) for side in (this, source))
    came, went = (stems - source_stems).total(), (source_stems - stems).total()
    counts[REPLACED] = min(counts[REPLACED], came, went)
    counts[ADDED] = min(counts[ADDED], came - counts[REPLACED])
    counts[DELETED] = min(counts[DELETED], went - counts[REPLACED])
    sentences, source_sentences = this.sentences(), source.sentences()
    shared = Counter((sentences[at], source_sentences[other]) for at, other in telling)
    counts[JOINED] = _merges(shared)
    counts[SPLIT] = _merges(Counter({(there, here): count for (here, there), count in shared.items()}))
    return counts


def _gaps(length: int, source_length: int, ties: Ties) -> Iterator[tuple[range, range]]:
    """Each run of untied words, with the source's run that follows or precedes the same tied word."""
    source_gaps = _untied_runs(source_length, set(ties.values()))
    by_start = {gap.start: gap for gap in source_gaps}
    by_stop = {gap.stop: gap for gap in source_gaps}
    neighbours = ties | {-1: -1, length: source_length}
    for gap in _untied_runs(length, set(ties)):
        other = by_start.get(neighbours[gap.start - 1] + 1) or by_stop.get(neighbours[gap.stop])
        if other:
            del by_start[other.start], by_stop[other.stop]
        yield gap, other or range(0)
    for gap in by_start.values():
        yield range(0), gap


def _untied_runs(length: int, tied: set[int]) -> list[range]:
    runs = (list(run) for is_tied, run in groupby(range(length), tied.__contains__) if not is_tied)
    return [range(run[0], run[-1] + 1) for run in runs]


def _stands_for(side: _Side, pronoun: range, other_side: _Side, phrase: range) -> bool:
    pronouns = language(side.language).pronouns
    return (
        len(pronoun) == 1
        and side.words[pronoun.start] in pronouns
        and len(phrase) <= _LONGEST_NOUN_PHRASE
        and pronouns.isdisjoint(other_side.words[at] for at in phrase)
        and not all(other_side.is_stop[at] for at in phrase)
    )


def _merges(shared: Counter[tuple[int, int]]) -> int:
    """How often neighbouring sentences of the second side went, most of each, into one of the first."""
    totals: Counter[int] = Counter()
    for (_, other), count in shared.items():
        totals[other] += count
    homes = {
        other: one
        for (one, other), count in shared.items()
        if count >= _FEWEST_TIES and 3 * count >= 2 * totals[other]
    }
    return sum(homes.get(other + 1) == home for other, home in homes.items())


def _sentence_edits(this: _Side, source: _Side, links: Iterable[Link]) -> Counter[str]:
    counts: Counter[str] = Counter()
    sentences, source_sentences = this.sentences(), source.sentences()
    linked = _linked(this, source, links)
    counts[REORDERED] = sum(later.stop <= earlier.start for (_, earlier), (_, later) in pairwise(linked))
    for here, there in linked:
        more = (sentences[here[-1]] - sentences[here[0]]) - (
            source_sentences[there[-1]] - source_sentences[there[0]]
        )
        counts[SPLIT if more > 0 else JOINED] += abs(more)
    return counts


def _completes_date(this: _Side, source: _Side, is_translation: bool) -> bool:
    """Whether the passage has more parts of dates than its source, and one that is new."""
    parts, source_parts = _date_parts(this), _date_parts(source)
    # Months are spelled differently in another language, and so prove nothing there.
    comparable = (part for part in parts if part.isdecimal() or not is_translation)
    return len(parts) > len(source_parts) and not set(comparable) <= set(source.words)


def _date_parts(side: _Side) -> list[str]:
    """Years, and months and days that stand together: "may" and "14" alone are no dates."""
    months = language(side.language).months
    places = set()
    for at, word in enumerate(side.words):
        if len(word) == 4 and word.isdecimal() and int(word) in _YEARS:
            places.add(at)
        elif word in months:
            around = range(max(0, at - 2), min(len(side.words), at + 3))
            if numbers := [near for near in around if side.words[near][:1].isdecimal()]:
                places.update([at, *numbers])
    return [side.words[at] for at in places]
