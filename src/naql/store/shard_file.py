"""A shard on disk: plain arrays in the safetensors format, written once and then only mapped."""

import json
import mmap
import os
import re
import uuid
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import save

from naql.store.errors import DamagedShardError
from naql.store.shard import WORD_STAMP, Shard, model_stamp
from naql.store.vector_index import VectorIndex
from naql.store.word_index import WordIndex

_FOLDER = "shards"
_OURS = re.compile(r"[0-9a-f]{32}\.(shard|part)")


class ShardFile(NamedTuple):
    """What the catalogue knows of a shard."""

    name: str
    size: int
    checksum: int
    word_stamp: str
    model_stamp: str | None

    def serves(self, lexical: bool) -> bool:
        """Whether this naql would have made the same."""
        return self.word_stamp == WORD_STAMP and (lexical or self.model_stamp == model_stamp())


def write_shard(library: Path, shard: Shard, model: str | None) -> ShardFile:
    """Once this returns, the file outlasts a power cut. It joins the library when the catalogue lists it."""
    arrays = {
        "keys": shard.keys,
        **shard.words._asdict(),
        **(shard.vectors._asdict() if shard.vectors else {}),
    }
    content = save(arrays)
    path = library / _FOLDER / f"{uuid.uuid4().hex}.shard"
    path.parent.mkdir(exist_ok=True)
    with path.with_suffix(".part").open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    path.with_suffix(".part").replace(path)
    _sync_folder(path.parent)
    return ShardFile(
        path.name, len(content), zlib.crc32(content), WORD_STAMP, model if shard.vectors else None
    )


def open_shard(library: Path, file: ShardFile) -> Shard:
    content = _mapped(library, file)
    # safetensors' own loader copies every array, and a scan reads only a small part of them.
    start = 8 + int.from_bytes(content[:8], "little")
    arrays = {name: _array(content, start, layout) for name, layout in json.loads(content[8:start]).items()}
    vectors = VectorIndex(*(arrays[name] for name in VectorIndex._fields)) if file.model_stamp else None
    return Shard(arrays["keys"], WordIndex(*(arrays[name] for name in WordIndex._fields)), vectors)


def is_sound(library: Path, file: ShardFile) -> bool:
    try:
        _mapped(library, file)
    except DamagedShardError:
        return False
    return True


def forget_checksums() -> None:
    """A disk can rot without any file's times changing."""
    _checksum.cache_clear()


def delete_shards(library: Path, names: Iterable[str]) -> None:
    for name in filter(_OURS.fullmatch, names):
        # Windows refuses while a reader has the file mapped. The next writer then deletes it.
        with suppress(FileNotFoundError, PermissionError):
            (library / _FOLDER / name).unlink()


def shard_names(library: Path) -> set[str]:
    return {path.name for path in (library / _FOLDER).glob("*")}


def _mapped(library: Path, file: ShardFile) -> mmap.mmap:
    """The kernels trust a shard's offsets, so none is mapped before its checksum has been seen to hold."""
    path = library / _FOLDER / file.name
    try:
        found = path.stat()
        if (
            found.st_size == file.size
            and _checksum(path, found.st_mtime_ns, found.st_ctime_ns) == file.checksum
        ):
            with path.open("rb") as stream:
                # A private mapping gives writable arrays, so one compiled kernel serves files and memory.
                return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY)
    except FileNotFoundError:
        pass
    raise DamagedShardError(f"{path}: missing or damaged. `naql library verify` makes it again")


@lru_cache(maxsize=100_000)
def _checksum(path: Path, *change_times: int) -> int:
    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return zlib.crc32(content)


def _array(content: mmap.mmap, start: int, layout: dict[str, Any]) -> Any:
    first, last = layout["data_offsets"]
    kind, bits = layout["dtype"][0].lower(), int(layout["dtype"][1:])
    return np.frombuffer(memoryview(content)[start + first : start + last], f"<{kind}{bits // 8}").reshape(
        layout["shape"]
    )


def _sync_folder(folder: Path) -> None:
    # Windows and some network shares cannot sync a folder.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
