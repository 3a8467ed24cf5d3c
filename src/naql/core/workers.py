"""Where work runs: on this machine's threads, or on a Dask cluster.

Threads, because the kernels, the tokenizer and the encoder release the interpreter lock and can then share
one model, and because threads need no `__main__` guard and never outlive a killed command.
"""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

from naql.core.errors import NaqlError, import_extra

Item = TypeVar("Item")
Result = TypeVar("Result")

# More threads than this only queue for the interpreter lock.
_MOST_THREADS = 8
_CLUSTER_SECONDS = 15


class ClusterError(NaqlError):
    """The cluster could not be reached, or could not finish the work."""


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int
    remote: bool = False

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yield the results in order. Items are drawn only as workers come free, so memory stays flat."""
        items = iter(items)
        first = list(islice(items, 2))
        if len(first) < 2 and not self.remote:
            yield from map(function, first)
            return
        running: deque[Future[Result]] = deque()
        for item in chain(first, items):
            running.append(self.executor.submit(function, item))
            if len(running) > 2 * self.count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def workers(cluster: str | None = None) -> Iterator[Workers]:
    """This machine's cores, or those of the Dask scheduler at the address `cluster`."""
    with _on_cluster(cluster) if cluster else _on_threads() as pool:
        yield pool


@contextmanager
def _on_threads() -> Iterator[Workers]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = min(cores, _MOST_THREADS)
    executor = ThreadPoolExecutor(count, thread_name_prefix="naql")
    try:
        yield Workers(executor, count)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _on_cluster(address: str) -> Iterator[Workers]:
    distributed = import_extra("distributed", "cluster")
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=_CLUSTER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"{address}: no Dask scheduler answers there") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CLUSTER_SECONDS)
        except TimeoutError as error:
            raise ClusterError(f"{address}: the cluster has no workers") from error
        try:
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()), remote=True)
        except (distributed.KilledWorker, CancelledError) as error:
            raise ClusterError(f"{address}: the cluster lost the work. Run the command again") from error
