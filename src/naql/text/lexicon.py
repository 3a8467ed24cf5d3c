"""What is known of each distinct word, worked out once and kept as a packed record.

Joining the records of a text's words gives all its per-word arrays in one step.
"""

import struct
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from hashlib import blake2b
from itertools import count
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from naql.core.arrays import Ints
from naql.core.document import Span
from naql.text.folding import fold
from naql.text.frequency import ROMAN_NUMERAL, surprisal
from naql.text.languages import CODES, language
from naql.text.scripts import script_of

ABBREVIATION, LOOSE_PREFIX, LOOSE_SUFFIX, OPENER, CAPITALISED, UPPER_START, CASELESS = (
    1 << bit for bit in range(7)
)

SHAPE = np.dtype([("script", "<u2"), ("marker_of", "u1"), ("flags", "u1")])
"""What a word shows before its language is known. `marker_of` has one bit for each of `CODES`."""
ENTRY = np.dtype([("form", "<i8"), ("stem", "<i8"), ("surprisal", "<f4"), ("is_number", "?")], align=True)

_MOST_WORDS_KEPT = 600_000


class Records(dict[str, bytes]):
    """A bounded cache from a word to its record."""

    def __init__(self, make: Callable[[str], bytes], layout: np.dtype[Any]) -> None:
        self._make = make
        self._layout = layout

    def __missing__(self, word: str) -> bytes:
        if len(self) > _MOST_WORDS_KEPT:
            self.clear()
        self[word] = record = self._make(word)
        return record

    def of(self, words: Iterable[str]) -> NDArray[Any]:
        return np.frombuffer(b"".join(map(self.__getitem__, words)), self._layout)


class Spellings(NamedTuple):
    """Some words, each spelling once. Looking up a third as many words saves most of the cache misses."""

    distinct: list[str]
    numbers: Ints

    @classmethod
    def of(cls, words: list[str]) -> "Spellings":
        numbering: defaultdict[str, int] = defaultdict(count().__next__)
        numbers = np.fromiter(map(numbering.__getitem__, words), np.int32, len(words))
        return cls(list(numbering), numbers)

    def look_up(self, records: Records) -> NDArray[Any]:
        return records.of(self.distinct).take(self.numbers)

    def look_up_runs(self, runs: Sequence[tuple[Records, Span]]) -> NDArray[Any]:
        """Each of some ranges of the words in its own records."""
        if len(runs) == 1 and len(self.distinct) <= len(self.numbers):
            return self.look_up(runs[0][0])
        spell = self.distinct.__getitem__
        return np.concatenate([own.of(map(spell, self.numbers[slice(*run)].tolist())) for own, run in runs])


@cache
def script_id(script: str) -> int:
    return crc32(script.encode()) & 0xFFFF


@cache
def _listed_words() -> dict[str, tuple[int, int]]:
    listed: dict[str, tuple[int, int]] = {}
    for bit, data in enumerate(map(language, CODES)):
        for words, marker, flag in (
            (data.markers, 1 << bit, 0),
            (data.openers, 0, OPENER),
            (data.abbreviations, 0, ABBREVIATION),
            (data.loose_prefixes, 0, LOOSE_PREFIX),
            (data.loose_suffixes, 0, LOOSE_SUFFIX),
        ):
            for word in words:
                markers, flags = listed.get(word, (0, 0))
                listed[word] = markers | marker, flags | flag
    return listed


def _shape(word: str) -> bytes:
    folded = fold(word)
    script = script_of(folded[:1] or " ")
    marker_of, flags = _listed_words().get(folded, (0, 0))
    if len(folded) == 1 and script in ("Latin", "Cyrillic"):
        flags |= ABBREVIATION
    if word[0].isupper():
        flags |= UPPER_START | CAPITALISED * word[1:].islower()
    elif script and not word[0].islower():
        flags |= CASELESS
    return struct.pack("<HBB", script_id(script), marker_of, flags)


def _digest(key: str) -> bytes:
    return blake2b(key.encode(), digest_size=8).digest()


SHAPES = Records(_shape, SHAPE)


@cache
def entries(code: str) -> Records:
    stem_of = language(code).stem

    def entry(word: str) -> bytes:
        folded = fold(word)
        stem = stem_of(folded)
        form = _digest(folded)
        is_number = folded[:1].isdigit() or bool(ROMAN_NUMERAL.fullmatch(folded))
        figures = struct.pack("<f?3x", surprisal(folded, code), is_number)
        return form + (form if stem == folded else _digest(stem)) + figures

    return Records(entry, ENTRY)
