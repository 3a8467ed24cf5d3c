"""Folding: the many ways to type a word become one."""

import unicodedata
from collections.abc import Callable

from naql.text.scripts import LOOK_ALIKES, SAME_LETTER, script_of

TEXT_STAMP = "1"
"""Raise it with any change to folding, stems or splitting: libraries then rebuild their shards."""

_TATWEEL = "\u0640"
_ARABIC_VOWEL_MARKS = {*range(0x610, 0x61B), *range(0x64B, 0x653), *range(0x656, 0x660), 0x670}
_BLANK_FILLERS = "\u034f\u115f\u1160\u3164\uffa0"
_TO_LATIN = str.maketrans(LOOK_ALIKES)
_FROM_LATIN = {
    script: {ord(latin): twin for twin, latin in reversed(LOOK_ALIKES.items()) if script_of(twin) == script}
    for script in ("Cyrillic", "Greek", "Armenian")
}


def is_invisible(character: str) -> bool:
    """Whether a character leaves no mark: joiners, direction marks, soft hyphens and the like."""
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    return unicodedata.category(character) == "Cf" or is_variation_selector or character in _BLANK_FILLERS


class _LazyTable(dict[int, str]):
    """A table for `str.translate` that works out each character when it first meets it."""

    def __init__(self, replace: Callable[[str], str]) -> None:
        self._replace = replace

    def __missing__(self, code: int) -> str:
        self[code] = replacement = self._replace(chr(code))
        return replacement


def _plain_character(character: str) -> str:
    if is_invisible(character) or character == _TATWEEL or ord(character) in _ARABIC_VOWEL_MARKS:
        return ""
    if unicodedata.category(character) == "Cs":
        return "\ufffd"
    return str(unicodedata.decimal(character)) if character.isdecimal() else character


_PLAIN = _LazyTable(_plain_character)


def tidy(text: str) -> str:
    """Undo what does not change the spelling: ligatures, invisible characters, vowel marks, native digits."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).translate(_PLAIN))


def unmask(word: str) -> str:
    """Put look-alike letters into the script of the word's other letters, or else into Latin."""
    if LOOK_ALIKES.keys().isdisjoint(word):
        return word
    for letter in word:
        if letter not in LOOK_ALIKES and (table := _FROM_LATIN.get(script_of(letter))):
            return word.translate(table)
    return word.translate(_TO_LATIN)


def fold(word: str) -> str:
    """The form under which a word is compared. It is a key, not fit to be shown."""
    if not word.isascii():
        word = unmask(unicodedata.normalize("NFKD", word).translate(_PLAIN))
    word = word.casefold()
    return word if word.isascii() and word.isalnum() else word.translate(SAME_LETTER)
