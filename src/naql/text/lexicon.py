"""What is known of each distinct word. The records of a text's words are all its per-word arrays."""

import struct
from functools import cache
from hashlib import blake2b
from zlib import crc32

import numpy as np

from naql.text.folding import fold
from naql.text.frequency import ROMAN_NUMERAL, surprisal
from naql.text.languages import CODES, language
from naql.text.records import Records
from naql.text.scripts import script_of

ABBREVIATION, LOOSE_PREFIX, LOOSE_SUFFIX, OPENER, CAPITALISED, UPPER_START, CASELESS = (
    1 << bit for bit in range(7)
)

SHAPE = np.dtype([("script", "<u2"), ("marker_of", "u1"), ("flags", "u1")])
"""What a word shows before its language is known. `marker_of` has one bit for each of `CODES`."""
ENTRY = np.dtype([("form", "<i8"), ("stem", "<i8"), ("surprisal", "<f4"), ("is_number", "?")], align=True)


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
