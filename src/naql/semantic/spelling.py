"""Text as LaBSE met it in training. Its tokenizer folds nothing, and it knows capitals."""

from itertools import islice, product

from naql.core.document import Span
from naql.text.analysis import Text
from naql.text.folding import fold, tidy, unmask
from naql.text.frequency import frequencies
from naql.text.languages import Language, language
from naql.text.scripts import script_of
from naql.text.words import LINE_END_HYPHEN

_LONGEST_ACRONYM = 4
_MOST_SPELLINGS_TRIED = 16


def respell(word: str, code: str) -> str:
    """One word of the text layer, free of disguises, foreign keyboards, line breaks and shouting."""
    if not word.isalnum():
        word = "".join(LINE_END_HYPHEN.sub("", word).split())
    if not word.isascii():
        data = language(code)
        word = _on_own_keyboard(tidy(word), data)
        if data.script or any(script_of(letter) == "Latin" for letter in word):
            word = unmask(word)
    if word.isupper() and len(word) > 1:
        probability = frequencies(code).get(fold(word), 0.0)
        if probability > 5e-5 or len(word) > _LONGEST_ACRONYM:
            return word.lower() if probability > 1e-5 else word.title()
    return word


def _on_own_keyboard(word: str, data: Language) -> str:
    """Where a foreign letter may stand for two, the commoner word is meant."""
    if word.translate(data.spelling) == word:
        return word
    letters = (data.spelling.get(ord(letter), letter) for letter in word)
    spellings = ["".join(one) for one in islice(product(*letters), _MOST_SPELLINGS_TRIED)]
    if len(spellings) == 1:
        return spellings[0]
    import wordfreq

    listed = wordfreq.get_frequency_dict(data.code, "small")
    return max(spellings, key=lambda spelling: listed.get(spelling, 0.0))


def respell_passage(text: Text, words: Span) -> str:
    """A range of words on one line, with the punctuation between and around them."""
    raw, code, span = text.document.text, text.language_of(words), text.characters_of(words)
    parts: list[str] = []
    position = span.start
    for index, word in enumerate(text.written_words(*words), words.start):
        parts += tidy(raw[position : text.starts[index]]), respell(word, code)
        position = text.ends[index]
    return " ".join(("".join(parts) + tidy(raw[position : span.end])).split())
