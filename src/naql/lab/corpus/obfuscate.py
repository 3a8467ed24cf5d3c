"""The five obfuscations of Khoshnavataher et al. Words change, and punctuation stays in place."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import NamedTuple

import regex

from naql.core.document import Document
from naql.lab.corpus.tagger import Tagger
from naql.text.analysis import analyse
from naql.text.folding import fold
from naql.text.languages import language
from naql.translate.thesaurus import Thesaurus

_NOUNS_TAKE_CAPITALS = ("de", "lb")
_ONE_WORD = regex.compile(r"[\p{L}\p{M}\u200c\u200d]{2,}")

Synonyms = dict[tuple[str, str], list[str]]
"""By language and word."""


class Obfuscated(NamedTuple):
    text: str
    operations: int


@dataclass(frozen=True)
class Wording:
    """A fragment's words, with the text before each and after the last."""

    language: str
    words: list[str]
    """As they would be written inside a sentence."""
    gaps: list[str]
    capitals: set[int]
    """The places that open a sentence with a capital."""
    sentence_bounds: list[int]
    replaceable: list[int]
    """The places of words that are not stop words, numbers or names."""

    @classmethod
    def of(cls, fragment: str, code: str, context: str) -> "Wording":
        """A sentence's first word is a name, unless it is a stop word or `context` has it in lower case."""
        text = analyse(Document("", fragment), code)
        words = text.written_words()
        ends, starts = [0, *text.ends.tolist()], [*text.starts.tolist(), len(fragment)]
        gaps = [fragment[end:start] for end, start in zip(ends, starts, strict=True)]
        bounds, is_stop = text.sentence_bounds.tolist(), text.is_stop
        capitals = {at for at in bounds[:-1] if words[at][0].isupper()}
        for at in capitals:
            lower = words[at].lower()
            is_plain = f" {lower} " in context or (is_stop[at] and len(lower) > 1)
            if is_plain and _capitalised(lower) == words[at]:
                words[at] = lower
        replaceable = [
            at
            for at, is_fixed in enumerate((is_stop | text.is_number).tolist())
            if not is_fixed and not (words[at] if code in _NOUNS_TAKE_CAPITALS else words[at][0]).isupper()
        ]
        return cls(code, words, gaps, capitals, bounds, replaceable)

    def written(self, words: Sequence[str], gaps: Sequence[str] | None = None) -> str:
        cased = (_capitalised(word) if at in self.capitals else word for at, word in enumerate(words))
        gaps = gaps or self.gaps
        return gaps[0] + "".join(word + gap for word, gap in zip(cased, gaps[1:], strict=True))

    def tags(self, tagger: Tagger) -> list[str]:
        """The tagger sees each sentence with its punctuation, as it did in the treebank."""
        tags = []
        for first, stop in pairwise(self.sentence_bounds):
            tokens: list[str] = []
            places = []
            for at in range(first, stop):
                places.append(len(tokens))
                tokens.append(_capitalised(self.words[at]) if at in self.capitals else self.words[at])
                tokens += "".join(self.gaps[at + 1].split())
            tagged = tagger.tag(tokens)
            tags += [tagged[place] for place in places]
        return tags


def shuffle(wording: Wording, share: float, random: Random, tags: Sequence[str] | None = None) -> Obfuscated:
    """Swap pairs of words. With `tags`, only words of one part of speech, so that its sequence is kept."""
    groups = defaultdict(list)
    for at in range(len(wording.words)):
        groups[tags[at] if tags else ""].append(at)
    words = list(wording.words)
    pairs = []
    for places in groups.values():
        random.shuffle(places)
        pairs += [(a, b) for a, b in zip(places[::2], places[1::2], strict=False) if words[a] != words[b]]
    swaps = random.sample(pairs, _count(share, len(pairs)))
    for a, b in swaps:
        words[a], words[b] = words[b], words[a]
    return Obfuscated(wording.written(words), len(swaps))


def substitute(wording: Wording, share: float, random: Random, synonyms: Synonyms) -> Obfuscated:
    words = list(wording.words)
    places = [at for at in wording.replaceable if synonyms[wording.language, words[at]]]
    chosen = random.sample(places, _count(share, len(places)))
    for at in chosen:
        synonym = random.choice(synonyms[wording.language, words[at]])
        words[at] = _capitalised(synonym) if words[at][0].isupper() else synonym
    return Obfuscated(wording.written(words), len(chosen))


def add_and_delete(wording: Wording, share: float, random: Random, stock: Sequence[str]) -> Obfuscated:
    """As many words come, from `stock`, as go: a case stays in its range of lengths."""
    words, gaps = list(wording.words), list(wording.gaps)
    opens = set(wording.sentence_bounds)
    places = [at for at in range(len(words)) if at not in opens and gaps[at] in (" ", "")]
    count = _count(share, len(places) // 2)
    chosen = random.sample(places, 2 * count)
    for at in chosen[:count]:
        words[at] = gaps[at] = ""
    for at in chosen[count:]:
        words[at] = random.choice(stock) + gaps[at] + words[at]
    return Obfuscated(wording.written(words, gaps), len(chosen))


def look_up(wordings: Iterable[Wording], thesaurus_of: Callable[[str], Thesaurus]) -> Synonyms:
    """Ask once for every word. Phrases and the word's own inflections are no synonyms here."""
    wanted: dict[str, set[str]] = defaultdict(set)
    for wording in wordings:
        wanted[wording.language].update(wording.words[at] for at in wording.replaceable)
    synonyms = {}
    for code, distinct in wanted.items():
        words, stem = sorted(distinct), language(code).stem
        for word, others in zip(words, thesaurus_of(code).synonyms(words), strict=True):
            own = stem(fold(word))
            synonyms[code, word] = [o for o in others if _ONE_WORD.fullmatch(o) and stem(fold(o)) != own]
    return synonyms


def _count(share: float, possible: int) -> int:
    return min(possible, max(1, round(share * possible)))


def _capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]
