"""Arrays that a method works out from a library, kept inside it until it changes."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4


class Keep(NamedTuple):
    folder: Path
    stamp: str
    """Changes whenever the library's documents do."""


def kept_arrays(keep: Keep | None, name: str, stamp: str, make: Callable[[], list[Any]]) -> list[Any]:
    """What `make` gives, or gave under the same stamps. A library that cannot be written to keeps nothing."""
    from safetensors import SafetensorError, safe_open
    from safetensors.numpy import save_file

    if keep is None:
        return make()
    path, stamps = keep.folder / f"{name}.safetensors", {"library": keep.stamp, "method": stamp}
    with suppress(OSError, SafetensorError), safe_open(path, "numpy") as file:
        if file.metadata() == stamps:
            return [file.get_tensor(key) for key in sorted(file.keys(), key=int)]
    arrays = make()
    draft = path.with_suffix(f".{uuid4().hex}")
    with suppress(OSError, SafetensorError):
        try:
            keep.folder.mkdir(exist_ok=True)
            save_file({str(place): array for place, array in enumerate(arrays)}, draft, stamps)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    return arrays
