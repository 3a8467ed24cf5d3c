"""Labelled pairs of sentences: reading them, and making them cross two languages as the paper does."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from io import StringIO
from os import PathLike
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Bools
from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake.plain import read_text
from naql.text.analysis import analyse
from naql.translate import Translator

LONGEST_SENTENCE = 2_000
FEWEST_OF_A_LABEL = 2
_LAYOUT = "a label (1 or 0) and two sentences, then their two translations if there are any, parted by tabs"


class Pair(NamedTuple):
    first: str
    second: str
    is_paraphrase: bool


class Row(NamedTuple):
    is_paraphrase: bool
    sentences: tuple[str, ...]
    """The two sentences, then their translations if the row has them."""

    def pairs(self) -> list[Pair]:
        """With each side translated in turn. The translated side comes second."""
        first, second, *translated = self.sentences
        if not translated:
            return [Pair(first, second, self.is_paraphrase)]
        return [
            Pair(second, translated[0], self.is_paraphrase),
            Pair(first, translated[1], self.is_paraphrase),
        ]


def doubled(rows: Sequence[Row]) -> list[Pair]:
    return [pair for row in rows for pair in row.pairs()]


def undoubled(rows: Sequence[Row]) -> list[Pair]:
    """One pair for each row, as the paper tests: the first sentence is the one translated."""
    return [row.pairs()[0] for row in rows]


def labels_of(pairs: Sequence[Pair]) -> Bools:
    return np.array([pair.is_paraphrase for pair in pairs])


def split_rows(rows: Sequence[Row], share: float, seed: int) -> tuple[list[Row], list[Row]]:
    """Training and validation rows, with the labels in the same proportion in both."""
    training, validation = [], []
    for label in (False, True):
        alike = [row for row in rows if row.is_paraphrase == label]
        if len(alike) < FEWEST_OF_A_LABEL:
            raise InputError(
                f"training needs at least {FEWEST_OF_A_LABEL} pairs labelled {label:d}, and has {len(alike)}"
            )
        random.Random(seed).shuffle(alike)
        held_out = min(max(1, round(share * len(alike))), len(alike) - 1)
        validation += alike[:held_out]
        training += alike[held_out:]
    return training, validation


def translate_rows(rows: Sequence[Row], translator: Translator, target: str) -> list[Row]:
    """Give each row the translations of its two sentences, in place of any that it has."""
    sentences = list(dict.fromkeys(sentence for row in rows for sentence in row.sentences[:2]))
    lines = translator.translate_sentences(sentences, language_of(sentences), target)
    translated = dict(zip(sentences, lines, strict=True))
    return [
        Row(label, (first, second, translated[first], translated[second]))
        for label, (first, second, *_) in rows
    ]


def language_of(sentences: Sequence[str]) -> str:
    return analyse(Document("sentences", " ".join(sentences[:200]))).language


def check_sentence(sentence: str) -> str:
    if not sentence.strip():
        raise InputError("a sentence is empty")
    if len(sentence) > LONGEST_SENTENCE:
        raise InputError(
            f"a sentence has {len(sentence):,} characters, and the limit is {LONGEST_SENTENCE:,}"
        )
    return sentence


def read_rows(path: str | PathLike[str]) -> list[Row]:
    """Fields are split at tabs, without quoting. A header, if there is one, names a column "label"."""
    rows: list[Row] = []
    order: list[int] = []
    for number, line in enumerate(StringIO(read_text(path), newline=None), 1):
        fields = [field.strip() for field in line.rstrip().split("\t")]
        if not any(fields):
            continue
        try:
            if not order and "label" in (names := [field.casefold() for field in fields]):
                order = _column_order(names)
            else:
                order = order or list(range(len(fields)))
                rows.append(_row(fields, order))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    if not rows:
        raise InputError(f"{path} holds no pairs: each line needs {_LAYOUT}")
    return rows


def _column_order(names: list[str]) -> list[int]:
    """The label first. Names such as en1, hi1, en2, hi2 say which columns belong together."""
    label = names.index("label")
    others = [place for place in range(len(names)) if place != label]
    languages = defaultdict(list)
    for place in sorted(others, key=lambda place: names[place][-1:]):
        languages[names[place][:-1]].append(place)
    if len(others) == 4 and [len(places) for places in languages.values()] == [2, 2]:
        others = [place for places in languages.values() for place in places]
    return [label, *others]


def _row(fields: list[str], order: list[int]) -> Row:
    if len(order) not in (3, 5):
        raise InputError(f"expected 3 or 5 fields but found {len(order)}: {_LAYOUT}")
    if len(fields) != len(order):
        raise InputError(f"expected {len(order)} fields parted by tabs, but found {len(fields)}")
    label, *sentences = (fields[place] for place in order)
    if not (digit := re.fullmatch(r"([01])(\.0*)?", label)):
        raise InputError(f"the label must be 1 or 0, not '{label[:30]}'")
    return Row(digit[1] == "1", tuple(map(check_sentence, sentences)))
