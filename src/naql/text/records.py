"""A packed record for each distinct spelling, worked out once.

Words are looked up by a hash of their letters, so only a word that is new ever becomes a string.
"""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from naql.core.arrays import Ints
from naql.core.kernel import kernel
from naql.text.characters import code_points

_MOST_KEPT = 800_000
_WORDS_AT_ONCE = 200_000
_PRIME = np.uint64(0xFF51AFD7ED558CCD)


class Spellings(NamedTuple):
    """Some words of a text, as they are written."""

    text: str
    starts: Ints
    ends: Ints
    hashes: Ints

    @classmethod
    def at(cls, text: str, starts: Ints, ends: Ints) -> "Spellings":
        return cls(text, starts, ends, _hashes(code_points(text), starts, ends))

    @classmethod
    def of(cls, words: Sequence[str]) -> "Spellings":
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        return cls.at("".join(words), lengths.cumsum() - lengths, lengths.cumsum())

    def part(self, chosen: slice | Ints) -> "Spellings":
        return Spellings(self.text, self.starts[chosen], self.ends[chosen], self.hashes[chosen])

    def strings(self) -> list[str]:
        return [
            self.text[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        ]


class Records:
    """A hash table that grows, up to a limit at which it starts afresh."""

    def __init__(self, make: Callable[[str], bytes], layout: np.dtype[Any]) -> None:
        self._make, self._lock = make, Lock()
        self._hashes, self._records = np.empty(0, np.int64), np.empty(0, layout)
        self._clear()

    def of(self, words: Spellings) -> NDArray[Any]:
        with self._lock:
            if len(words.hashes) <= _WORDS_AT_ONCE:
                return self._look_up(words)
            firsts = range(0, len(words.hashes), _WORDS_AT_ONCE)
            return np.concatenate(
                [self._look_up(words.part(slice(at, at + _WORDS_AT_ONCE))) for at in firsts]
            )

    def _clear(self) -> None:
        self._slots, self._count = np.zeros(2 * len(self._hashes), np.int32), 0

    def _make_room(self, words: int) -> None:
        if self._count + words > _MOST_KEPT:
            self._clear()
        if self._count + words > len(self._hashes):
            size, known = 1 << (self._count + words).bit_length(), self._hashes[: self._count]
            self._hashes, self._records = np.empty(size, np.int64), np.resize(self._records, size)
            self._slots = np.zeros(2 * size, np.int32)
            _rows(known, self._slots, self._hashes, 0)

    def _look_up(self, words: Spellings) -> NDArray[Any]:
        try:
            self._make_room(len(words.hashes))
            rows, new = _rows(words.hashes, self._slots, self._hashes, self._count)
            if len(new):
                made = b"".join(map(self._make, words.part(new).strings()))
                self._records[self._count : self._count + len(new)] = np.frombuffer(made, self._records.dtype)
                self._count += len(new)
        except BaseException:  # the new words have rows, but no records
            self._clear()
            raise
        return self._records.take(rows)


@kernel
def _hashes(codes: Any, starts: Ints, ends: Ints) -> Ints:
    hashes = np.empty(len(starts), np.int64)
    for word in range(len(starts)):
        mixed = _PRIME
        for place in range(starts[word], ends[word]):
            mixed = (mixed ^ np.uint64(codes[place])) * _PRIME
            mixed ^= mixed >> np.uint64(29)
        hashes[word] = np.int64(mixed)
    return hashes


@kernel
def _rows(hashes: Ints, slots: Ints, kept: Ints, count: int) -> tuple[Ints, Ints]:
    """Each word's row, and the words that took a new one. A slot holds a row plus one."""
    rows, new, first_new = np.empty(len(hashes), np.int64), np.empty(len(hashes), np.int64), count
    for word, key in enumerate(hashes):
        slot = key & (len(slots) - 1)
        while slots[slot] and kept[slots[slot] - 1] != key:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            kept[count], new[count - first_new], slots[slot] = key, word, count + 1
            count += 1
        rows[word] = slots[slot] - 1
    return rows, new[: count - first_new]
