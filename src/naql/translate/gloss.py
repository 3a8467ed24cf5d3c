"""A word-by-word gloss from the static table. It needs no translation model, and is no translation."""

from collections.abc import Sequence

import regex

from naql.text.folding import fold
from naql.translate.nearest import nearest_words
from naql.translate.translator import Translator

FREQUENCY_WEIGHT = 0.02
_WORD = regex.compile(r"(\p{L}[\p{L}\p{M}\u200c\u200d]*)")


class GlossTranslator(Translator):
    name = "a word gloss, not a translation"
    is_gloss = True

    def __init__(self) -> None:
        self._glossaries: dict[str, dict[str, str]] = {}

    def translate_sentences(self, sentences: Sequence[str], source: str, target: str) -> list[str]:
        glossary = self._glossaries.setdefault(target, {})
        # Words stand at the odd places. Numbers and punctuation stand between them, and are kept.
        split = [_WORD.split(sentence) for sentence in sentences]
        new = sorted({word for parts in split for word in parts[1::2]} - glossary.keys())
        nearest = nearest_words([fold(word) for word in new], target, 1, FREQUENCY_WEIGHT)
        glossary.update((word, best.word) for word, (best,) in zip(new, nearest, strict=True))
        for parts in split:
            parts[1::2] = [glossary[word] for word in parts[1::2]]
        return ["".join(parts) for parts in split]
