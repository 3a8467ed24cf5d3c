"""Gupta et al.'s detailed analysis: from each seed, compare window after window."""

import numpy as np

from naql.core.arrays import Bools, Ints
from naql.core.kernel import kernel


@kernel
def follow_seeds(
    seeds: tuple[Ints, Ints],
    document: tuple[Ints, Bools],
    source: tuple[Ints, Bools],
    synonyms: tuple[Ints, ...],
    size: int,
    threshold: float,
    patience: int,
) -> list[tuple[int, int, int, int]]:
    """Chunks in words, from the first window above `threshold` to the last before `patience` fail in a row.

    Each text comes as its stems and its stop words. The search for seeds resumes after each chunk.
    """
    length, source_length = len(document[0]), len(source[0])
    window, source_window = np.empty(size, np.int64), np.empty(size, np.int64)
    chunks = []
    resume = 0
    for seed, source_seed in zip(seeds[0], seeds[1]):  # noqa: B905 (numba's zip has no `strict`)
        if seed < resume:
            continue
        first, stop, failures, step = -1, 0, 0, 0
        while failures < patience and seed + step < length and source_seed + step < source_length:
            theirs = source_window[: _fill(source_window, source, source_seed + step)]
            ours = window[: _fill(window, document, seed + step)]
            _adopt_synonyms(ours, theirs, synonyms)
            failures += 1
            if _dot(ours, theirs) > threshold * np.sqrt(_dot(ours, ours) * _dot(theirs, theirs)):
                first, stop, failures = step if first < 0 else first, step + size, 0
            step += size
        if first >= 0:
            resume = min(seed + stop, length)
            chunks.append((seed + first, resume, source_seed + first, min(source_seed + stop, source_length)))
    return chunks


@kernel
def _fill(window: Ints, text: tuple[Ints, Bools], start: int) -> int:
    """Put in `window` the stems, stop words aside, of as many words as it has room for. Gives their count."""
    stems, is_stop = text
    count = 0
    for word in range(start, min(start + len(window), len(stems))):
        window[count] = stems[word]
        count += not is_stop[word]
    return count


@kernel
def _dot(first: Ints, second: Ints) -> int:
    """The dot product of two bags of words is the number of pairs of equal words."""
    total = 0
    for one in first:
        for other in second:
            total += one == other
    return total


@kernel
def _adopt_synonyms(ours: Ints, theirs: Ints, synonyms: tuple[Ints, ...]) -> None:
    """Replace each stem that the source's window lacks with a synonym that it has."""
    heads, stems = synonyms
    for place in range(len(ours) if len(heads) else 0):
        head = ours[place]
        entry = int(np.searchsorted(heads, head))
        while entry < len(heads) and heads[entry] == head and ours[place] not in theirs:
            if stems[entry] in theirs:
                ours[place] = stems[entry]
            entry += 1
