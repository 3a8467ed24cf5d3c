"""Translations that the user already has: files whose nth lines say the same thing."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from io import StringIO
from pathlib import Path

import regex

from naql.core.document import Document, Span
from naql.core.errors import InputError
from naql.intake.plain import read_text
from naql.text.analysis import Text, analyse
from naql.text.folding import fold
from naql.translate.translator import Segment, Translator

_NOT_WRITING = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_TOKEN = regex.compile(r"\S+")


class AlignedTranslator(Translator):
    def __init__(self, paths: Sequence[Path]) -> None:
        if len(paths) < 2:
            raise InputError("aligned translations need two files or more, one for each language")
        self.name = f"aligned translations ({', '.join(path.name for path in paths)})"
        self._columns = _read_columns(paths)
        self._rows: dict[str, tuple[str, int]] = {}
        for language, lines in self._columns.items():
            for row, line in enumerate(lines):
                if key := _key(line):
                    self._rows.setdefault(key, (language, row))
        self._sorted_keys = sorted(self._rows)

    def translate_sentences(self, sentences: Sequence[str], source: str, target: str) -> list[str]:
        if target not in self._columns:
            raise InputError(f"{self.name} hold {', '.join(self._columns)}, but no '{target}'")
        return [self._translate_line(sentence, target) for sentence in sentences]

    def segments(self, text: Text, target: str) -> list[Segment]:
        """The files' lines, found in the text: they need not end where naql ends a sentence."""
        tokens = [Span(*match.span()) for match in _TOKEN.finditer(text.document.text)]
        keys = [_key(token.of(text.document.text)) for token in tokens]
        sentences = super().segments(text, target)
        sentence_starts = [span.start for span, _ in sentences]
        token_starts = [token.start for token in tokens]
        segments = []
        first = 0
        while first < len(tokens) and sentences:
            stop, language = self._longest_line(keys, first)
            if stop == first:
                span, language = sentences[max(0, bisect_right(sentence_starts, tokens[first].end - 1) - 1)]
                stop = max(first + 1, bisect_left(token_starts, span.end))
            segments.append(Segment(Span(tokens[first].start, tokens[stop - 1].end), language))
            first = stop
        return segments

    def _longest_line(self, keys: list[str], first: int) -> tuple[int, str]:
        """Where the longest line that starts at token `first` stops, and its language."""
        found, key = (first, ""), ""
        for index in range(first, len(keys)):
            key += keys[index]
            place = bisect_left(self._sorted_keys, key)
            if place == len(self._sorted_keys) or not self._sorted_keys[place].startswith(key):
                break
            if key in self._rows:
                found = (index + 1, self._rows[key][0])
        return found

    def _translate_line(self, line: str, target: str) -> str:
        key = _key(line)
        if not key:
            return line
        translated = self._columns[target][self._rows[key][1]] if key in self._rows else ""
        if not translated:
            raise InputError(f"{self.name} have no line for: {line[:80]}")
        return translated


def _read_columns(paths: Sequence[Path]) -> dict[str, list[str]]:
    """Each file's lines, by its language."""
    columns: dict[str, list[str]] = {}
    for path in paths:
        lines = [" ".join(line.split()) for line in StringIO(read_text(path), newline=None)]
        while lines and not lines[-1]:
            lines.pop()
        expected = len(next(iter(columns.values()), lines))
        if len(lines) != expected:
            raise InputError(f"{path} has {len(lines)} lines and {paths[0]} has {expected}: they must align")
        language = analyse(Document(path.name, " ".join(lines[:200]))).language
        if language in columns:
            raise InputError(f"{path} is the second file in '{language}': give one file for each language")
        columns[language] = lines
    return columns


def _key(line: str) -> str:
    """The same for a line however it was wrapped, spaced or punctuated."""
    return _NOT_WRITING.sub("", fold(line))
