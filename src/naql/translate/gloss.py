"""A word-by-word gloss from the static table. It needs no translation model, and is no translation."""

from collections.abc import Sequence

from naql.translate.nearest import WORD, nearest_words
from naql.translate.translator import Translator

FREQUENCY_WEIGHT = 0.02


class GlossTranslator(Translator):
    name = "a word gloss, not a translation"
    is_gloss = True

    def __init__(self) -> None:
        self._glossaries: dict[tuple[str, str], dict[str, str]] = {}

    def translate_sentences(self, sentences: Sequence[str], source: str, target: str) -> list[str]:
        glossary = self._glossaries.setdefault((source, target), {})
        # Words stand at the odd places. Numbers and punctuation stand between them, and are kept.
        split = [WORD.split(sentence) for sentence in sentences]
        new = sorted({word for parts in split for word in parts[1::2]} - glossary.keys())
        nearest = nearest_words(new, source, target, 1, FREQUENCY_WEIGHT)
        glossary.update((word, best.word) for word, (best,) in zip(new, nearest, strict=True))
        for parts in split:
            parts[1::2] = [glossary[word] for word in parts[1::2]]
        return ["".join(parts) for parts in split]
