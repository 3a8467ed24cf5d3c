"""The state folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import get_ident

from filelock import FileLock, Timeout

from naql.core.errors import InputError


@contextmanager
def claimed(state: Path) -> Iterator[None]:
    """Two apps on one folder would both run its jobs."""
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(state / "serve.lock", thread_local=False).acquire(timeout=0)
    except Timeout as error:
        raise InputError(
            f"{state}: another naql serve is using it. Stop that one, or pass --state"
        ) from error
    with held:
        yield


def replace_file(path: Path, content: bytes) -> None:
    """A crash leaves the old content or the new, never a part."""
    draft = path.with_name(f"{path.name}.{get_ident()}.draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
