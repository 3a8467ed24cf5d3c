"""Finds where a text was tampered with to fool a checker. The text layer has already seen through it."""

import re
import unicodedata
from collections.abc import Callable, Iterator

import numpy as np

from naql.core.document import Disguise, DisguiseKind
from naql.text.analysis import Text
from naql.text.folding import fold, is_invisible
from naql.text.frequency import frequencies
from naql.text.scripts import LOOK_ALIKES, SCRIPTS_WITHOUT_SPACES, script_of

_JOINERS = "\u200c\u200d"
_SOFT_HYPHEN = "\xad"
_DIRECTION_MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_SCRIPTS_WITHOUT_JOINERS = frozenset({"Latin", "Cyrillic", "Greek", "Armenian"})
_STYLED_LETTER = re.compile("[\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d6a3]")
_LATIN_TWINS = frozenset(LOOK_ALIKES.values())
_WIDEST_GAP = 25
"""Tampered words with no more than this many between them are reported as one place."""


def find_disguises(text: Text) -> list[Disguise]:
    """Those in the words themselves and those in the file's markup, in order."""
    found = list(text.document.disguises)
    characters = set() if text.document.text.isascii() else set(text.document.text)
    if any(character in LOOK_ALIKES or _STYLED_LETTER.match(character) for character in characters):
        is_written_in = {script_of(letter) for letter in characters if letter not in LOOK_ALIKES}
        found += _places(
            text, "look-alike letters", lambda word: _look_alikes(word, is_written_in, text.language)
        )
    if any(map(is_invisible, characters)):
        found += _places(text, "invisible characters", _invisible_characters)
    return sorted(found, key=lambda disguise: disguise.start)


def _places(text: Text, kind: DisguiseKind, describe: Callable[[str], str | None]) -> Iterator[Disguise]:
    words = text.written_words()
    tricks = {word: trick for word in set(words) if not word.isascii() and (trick := describe(word))}
    tampered = np.flatnonzero([word in tricks for word in words])
    for run in np.split(tampered, np.flatnonzero(np.diff(tampered) > _WIDEST_GAP) + 1) if tricks else ():
        start, end = int(text.starts[run[0]]), int(text.ends[run[-1]])
        example = max((words[index] for index in run[:5]), key=len)
        shown = "".join(character for character in example if not is_invisible(character))[:40]
        where = f"{len(run)} words, such as “{shown}”" if len(run) > 1 else f"“{shown}”"
        yield Disguise(kind, start, end, f"{tricks[example]} in {where}", text.document.page_at(start))


def _look_alikes(word: str, is_written_in: set[str], language: str) -> str | None:
    letters = [letter for letter in unicodedata.normalize("NFD", word) if letter.isalpha()]
    twins = [letter for letter in letters if letter in LOOK_ALIKES and script_of(letter) != "Latin"]
    latin = [letter for letter in letters if script_of(letter) == "Latin"]
    # Formulas mix Greek and styled letters with Latin ones, but do not spell words with them.
    spells_word = len(letters) > 3 and fold(word) in frequencies(language)
    if _STYLED_LETTER.search(word):
        return "mathematical or full-width letters" if spells_word else None
    others = [letter for letter in letters if letter not in twins and letter not in latin]
    # Linguists write Slavic forms with these two letters among Latin ones.
    if others and set(others) <= {"ь", "ъ"} and not spells_word:
        return None
    if others:
        script = script_of(others[0])
        is_masked = latin and _LATIN_TWINS.issuperset(latin) and script == "Cyrillic" and len(letters) > 3
        return "Latin letters" if is_masked else None
    if not twins:
        return None
    script = script_of(twins[0])
    if script == "Greek":
        is_masked = spells_word or (latin and "ο" in twins)
        return "Greek letters" if is_masked and (latin or script not in is_written_in) else None
    return f"{script} letters" if latin or script not in is_written_in else None


def _invisible_characters(word: str) -> str | None:
    unseen = [character for character in word if is_invisible(character)]
    scripts = {script_of(character) for character in word if not is_invisible(character)} - {""}
    if not unseen or not scripts or scripts & SCRIPTS_WITHOUT_SPACES:
        return None
    # Spelling and typesetting need these, though never between nearly all of a word's letters.
    needed = (
        _SOFT_HYPHEN if scripts <= _SCRIPTS_WITHOUT_JOINERS else _SOFT_HYPHEN + _JOINERS + _DIRECTION_MARKS
    )
    places = len(re.findall(f"[{needed}]+", word))
    is_riddled = places > 2 and places >= len(word) - len(unseen) - 1
    needless = [character for character in unseen if is_riddled or character not in needed]
    return f"U+{ord(needless[0]):04X} ({unicodedata.name(needless[0], '').lower()})" if needless else None
