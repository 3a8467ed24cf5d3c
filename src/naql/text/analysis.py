"""A document as arrays: its words, sentences and languages."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, TypeVar

import numpy as np

from naql.core.arrays import Bools, Floats, Ints
from naql.core.document import Document, Span
from naql.text.characters import roles_of
from naql.text.folding import fold
from naql.text.frequency import STOP_WORD_SURPRISAL
from naql.text.identification import identify
from naql.text.languages import UNKNOWN
from naql.text.lexicon import entries
from naql.text.records import Records, Spellings
from naql.text.sentences import split_sentences
from naql.text.words import split_words

Derived = TypeVar("Derived")


@dataclass(frozen=True, eq=False, repr=False)
class Text:
    document: Document
    language: str
    """The language of most of its words."""
    starts: Ints
    ends: Ints
    spellings: Spellings
    forms: Ints
    """A hash of each folded word, the same in every process."""
    stems: Ints
    surprisal: Floats
    is_number: Bools
    sentence_bounds: Ints
    """The first word of each sentence, then the number of words. Likewise `paragraph_bounds`."""
    sentence_spans: Ints
    sentence_languages: list[str]
    paragraph_bounds: Ints
    _derived: dict[Any, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def is_stop(self) -> Bools:
        return (self.surprisal < STOP_WORD_SURPRISAL) & ~self.is_number

    def written_words(self, first: int = 0, last: int | None = None) -> list[str]:
        return self.spellings.part(slice(first, last)).strings()

    def folded_words(self) -> list[str]:
        return list(map(fold, self.written_words()))

    def language_runs(self) -> list[tuple[str, Span]]:
        """Each stretch of one language, in words."""
        return _runs(self.sentence_languages, self.sentence_bounds)

    def language_of(self, words: Span) -> str:
        """The language of most of these words."""
        first, last = self.sentence_at(words.start), self.sentence_at(words.end - 1) + 1
        return _commonest(_runs(self.sentence_languages[first:last], self.sentence_bounds[first:]))

    def sentence_at(self, word: int) -> int:
        return int(self.sentence_bounds.searchsorted(word, side="right")) - 1

    def words_of(self, first: int, last: int | None = None) -> Span:
        """The words of one sentence, or of those from `first` up to but not including `last`."""
        return Span(
            int(self.sentence_bounds[first]), int(self.sentence_bounds[first + 1 if last is None else last])
        )

    def words_in(self, characters: Span) -> Span:
        """The words that start within a range of characters."""
        return Span(*self.starts.searchsorted(characters).tolist())

    def characters_of(self, words: Span) -> Span:
        """Where a range of words lies, with the punctuation of any sentence that it opens or closes."""
        first, last = self.sentence_at(words.start), self.sentence_at(words.end - 1)
        opens, closes = (
            self.sentence_bounds[first] == words.start,
            self.sentence_bounds[last + 1] == words.end,
        )
        start = self.sentence_spans[first, 0] if opens else self.starts[words.start]
        end = self.sentence_spans[last, 1] if closes else self.ends[words.end - 1]
        return Span(int(start), int(end))

    def part(self, words: Span) -> "Text":
        """A range of words as a text of one sentence. Its offsets are still those of the whole document."""
        code, bounds, chosen = self.language_of(words), np.array([0, words.length]), slice(*words)
        return Text(
            document=self.document,
            language=code,
            starts=self.starts[chosen],
            ends=self.ends[chosen],
            spellings=self.spellings.part(chosen),
            forms=self.forms[chosen],
            stems=self.stems[chosen],
            surprisal=self.surprisal[chosen],
            is_number=self.is_number[chosen],
            sentence_bounds=bounds,
            sentence_spans=np.array([self.characters_of(words)]),
            sentence_languages=[code],
            paragraph_bounds=bounds,
        )

    def section(self, sentences: Span) -> "Text":
        """Some sentences as a text, whose offsets are still those of the whole document."""
        if sentences.length == len(self.sentence_spans):
            return self
        words = self.words_of(*sentences)
        return replace(
            self.part(words),
            sentence_bounds=self.sentence_bounds[sentences.start : sentences.end + 1] - words.start,
            sentence_spans=self.sentence_spans[slice(*sentences)],
            sentence_languages=self.sentence_languages[slice(*sentences)],
        )

    def derived(self, make: Callable[["Text"], Derived]) -> Derived:
        """`make(self)`, kept for as long as the text is: one text is compared with many."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]


def analyse(document: Document, language: str | None = None) -> Text:
    """Split and fold a document. Each sentence's language is identified, unless one is given for them all."""
    roles = roles_of(document.text)
    words = split_words(document.text, roles)
    sentences = split_sentences(words, roles)
    languages = [language] * len(sentences.spans) if language else identify(words, sentences)
    runs = _runs(languages, sentences.bounds)
    records = look_up(words.spellings, runs, entries)
    return Text(
        document=document,
        language=_commonest(runs),
        starts=words.starts,
        ends=words.ends,
        spellings=words.spellings,
        forms=records["form"].copy(),
        stems=records["stem"].copy(),
        surprisal=records["surprisal"].copy(),
        is_number=records["is_number"].copy(),
        sentence_bounds=sentences.bounds,
        sentence_spans=sentences.spans,
        sentence_languages=languages,
        paragraph_bounds=sentences.paragraph_bounds,
    )


def look_up(words: Spellings, runs: list[tuple[str, Span]], records_of: Callable[[str], Records]) -> Any:
    """The record of each word, in the language of its run."""
    parts = [records_of(code).of(words.part(slice(*run))) for code, run in runs or [(UNKNOWN, Span(0, 0))]]
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _runs(languages: list[str], bounds: Ints) -> list[tuple[str, Span]]:
    runs, first = [], 0
    for code, sentences in groupby(languages):
        last = first + len(list(sentences))
        runs.append((code, Span(int(bounds[first]), int(bounds[last]))))
        first = last
    return runs


def _commonest(runs: list[tuple[str, Span]]) -> str:
    words: Counter[str] = Counter()
    for code, run in runs:
        words[code] += run.length
    return max(words, key=words.__getitem__, default=UNKNOWN)
