"""Between naql's many small matrix products, BLAS's own threads would spin on the other cores."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

import numpy  # noqa: F401  (the controller finds only libraries that are loaded)
from threadpoolctl import ThreadpoolController

_BLAS = ThreadpoolController().select(user_api="blas")
_lock, _limit = Lock(), ExitStack()
_jobs: set[object] = set()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so it lasts until the last of several jobs ends."""
    with _lock:
        if not _jobs:
            _limit.enter_context(_BLAS.limit(limits=1))
        _jobs.add(job := object())
    try:
        yield
    finally:
        with _lock:
            _jobs.remove(job)
            if not _jobs:
                _limit.close()
