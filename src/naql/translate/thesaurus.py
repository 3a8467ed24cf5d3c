"""Synonyms: from a wordnet in OMW's tab format, from a MyThes file, or from the static table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import Protocol

from naql.core.errors import InputError
from naql.intake.plain import read_text
from naql.text.folding import fold

NEIGHBOURS = 5
MIN_COSINE = 0.6
# MyThes marks in brackets whatever is not a plain synonym: an antonym, a wider term, slang.
# The German file also marks the usual word of a sense.
_USUAL_WORD = " (Hauptform)"


class Thesaurus(Protocol):
    @property
    def name(self) -> str: ...

    def synonyms(self, words: Sequence[str]) -> list[tuple[str, ...]]:
        """For each word, the words or phrases that could stand in its place."""
        ...


@dataclass(frozen=True)
class FileThesaurus:
    name: str
    senses: dict[str, list[list[str]]] = field(repr=False)
    """The sets of synonyms that hold each folded word."""

    def synonyms(self, words: Sequence[str]) -> list[tuple[str, ...]]:
        return [self._synonyms(fold(word)) for word in words]

    def _synonyms(self, word: str) -> tuple[str, ...]:
        found = dict.fromkeys(other for sense in self.senses.get(word, ()) for other in sense)
        return tuple(other for other in found if fold(other) != word)


@dataclass(frozen=True)
class TableThesaurus:
    language: str
    name: str = "neighbours in the static table"

    def synonyms(self, words: Sequence[str]) -> list[tuple[str, ...]]:
        from naql.translate.nearest import nearest_words

        nearest = nearest_words(words, self.language, self.language, NEIGHBOURS + 1)
        return [
            tuple(other for other, cosine in row if cosine >= MIN_COSINE and fold(other) != word)
            for word, row in zip(map(fold, words), nearest, strict=True)
        ]


def table_thesaurus(language: str) -> Thesaurus:
    return TableThesaurus(language)


def read_thesaurus(path: str | PathLike[str]) -> Thesaurus:
    path = Path(path).expanduser()
    numbered = enumerate(StringIO(read_text(path), newline=None), 1)
    lines = [(number, line.strip()) for number, line in numbered if line.strip()]
    is_wordnet = any("lemma\t" in line for _, line in lines)
    senses = defaultdict(list)
    for word, sense in _wordnet_senses(lines, path) if is_wordnet else _mythes_senses(lines, path):
        senses[fold(word)].append(sense)
    if not senses:
        raise InputError(f"{path} holds no synonyms: give a wordnet in OMW's tab format or a MyThes .dat")
    return FileThesaurus(path.name, dict(senses))


def _wordnet_senses(lines: list[tuple[int, str]], path: Path) -> Iterator[tuple[str, list[str]]]:
    """Lines of synset, type and value. Types other than lemma hold definitions and examples."""
    synsets = defaultdict(list)
    for number, line in lines:
        if line.startswith("#"):
            continue
        fields = [value.strip() for value in line.split("\t")]
        if len(fields) < 2:
            raise InputError(f"{path}, line {number}: expected a synset, a type and a word, parted by tabs")
        if fields[1].rpartition(":")[2] == "lemma" and len(fields) > 2:
            synsets[fields[0]].append(fields[2].replace("_", " "))
    return ((word, synset) for synset in synsets.values() for word in synset)


def _mythes_senses(lines: list[tuple[int, str]], path: Path) -> Iterator[tuple[str, list[str]]]:
    """After a line that names the encoding: `word|N`, then N lines of `part of speech|synonym|...`."""
    rest = iter(lines[1:])
    for number, heading in rest:
        word, bar, count = heading.rpartition("|")
        if not bar or not count.isdecimal():
            raise InputError(
                f"{path}, line {number}: expected 'word|number of senses' as in a MyThes .dat, "
                "or a wordnet in OMW's tab format"
            )
        for _, (_, line) in zip(range(int(count)), rest, strict=False):
            entries = (entry.removesuffix(_USUAL_WORD) for entry in line.split("|")[1:])
            yield word, [entry for entry in entries if entry and "(" not in entry and "..." not in entry]
