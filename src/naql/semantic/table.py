"""The static table: each token of LaBSE's vocabulary, read alone and projected to 256 dimensions.

Rows are made when first needed, so a small job never waits for all half a million. A row depends on its token
alone, so processes that share the file can only ever write the same bytes.
"""

import tempfile
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.progress import track
from naql.semantic.encoder import Encoder, unit

SPACE_STAMP = "1"
"""Raise it whenever `data/space.npz` is fitted anew."""
DIMENSIONS = 256
VOCABULARY = 501_153

_ROW_SCALE = 300
_ROWS_AT_ONCE = 1024


class Space(NamedTuple):
    """Frozen constants from `scripts/fit_space.py`. They are never fitted to a user's texts."""

    centre: Floats
    projection: Floats
    language_means: dict[str, Floats]

    @classmethod
    def load(cls) -> "Space":
        with (files("naql.semantic") / "data/space.npz").open("rb") as file, np.load(file) as arrays:
            means = dict(zip(arrays["languages"].tolist(), arrays["means"], strict=True))
            return cls(arrays["centre"], arrays["projection"].astype(np.float32), means)

    def rows(self, encoded: Floats) -> Ints:
        projected = unit((encoded.astype(np.float64) - self.centre) @ self.projection)
        return np.rint(projected * _ROW_SCALE).clip(-127, 127).astype(np.int8)


class Table:
    def __init__(self, folder: Path, space: Space, encoder: Callable[[], Encoder]) -> None:
        self._space, self._encoder = space, encoder
        self._lock = Lock()
        self._file = _open(folder / f"table-{SPACE_STAMP}.bin")
        content = np.asarray(self._file)
        self.rows = content[: VOCABULARY * DIMENSIONS].reshape(VOCABULARY, DIMENSIONS)
        self._is_made = content[VOCABULARY * DIMENSIONS :]

    def is_complete(self) -> bool:
        return bool(self._is_made.all())

    def make(self, tokens: Ints) -> None:
        """Make the rows of those tokens that have none yet."""
        if self._is_made.take(tokens).all():
            return
        with self._lock:
            missing = np.unique(tokens[self._is_made.take(tokens) == 0])
            for first in track(range(0, len(missing), _ROWS_AT_ONCE), "Learning new words"):
                part = missing[first : first + _ROWS_AT_ONCE]
                self.rows[part] = self._space.rows(self._encoder().encode(part[:, None].tolist()))
                # A row is on disk before the mark that vouches for it.
                if isinstance(self._file, np.memmap):
                    self._file.flush()
                self._is_made[part] = 1


def _open(path: Path) -> Ints:
    size = VOCABULARY * (DIMENSIONS + 1)
    try:
        if not _is_whole(path, size):
            # Written out in full: a sparse file would crash the process when the disk fills.
            with tempfile.TemporaryDirectory(dir=path.parent) as drafts:
                draft = Path(drafts) / path.name
                draft.write_bytes(bytes(size))
                draft.replace(path)
        return np.memmap(path, np.int8, "r+", shape=size)
    except OSError:  # In a read-only folder, new rows last as long as the process.
        return np.memmap(path, np.int8, "c", shape=size) if _is_whole(path, size) else np.zeros(size, np.int8)


def _is_whole(path: Path, size: int) -> bool:
    return path.exists() and path.stat().st_size == size
