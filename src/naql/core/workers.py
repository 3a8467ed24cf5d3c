"""Where work runs: on this machine's threads, or on a Dask cluster.

Threads, because the kernels and the encoder release the interpreter lock and can then share
one model, and because threads need no `__main__` guard and never outlive a killed command.
"""

import logging
import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeVar

from naql.core.blas import one_blas_thread
from naql.core.errors import NaqlError, import_extra
from naql.core.version import __version__

Item = TypeVar("Item")
Result = TypeVar("Result")

# More threads than this only queue for the interpreter lock.
_MOST_THREADS = 8
_CLUSTER_SECONDS = 15
# Enough tasks in hand that one long document does not leave the other workers idle.
_TASKS_A_WORKER = 3


class ClusterError(NaqlError):
    """The cluster could not be reached, or could not finish the work."""


@dataclass(frozen=True)
class Workers:
    threads: Executor
    thread_count: int
    client: Any = None
    """Dask's, where there is a cluster."""

    def locally(self) -> "Workers":
        return replace(self, client=None)

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yield the results in order. Items are drawn only as workers come free, so memory stays flat."""
        if self.client:
            # Sent once to each worker, and again by the scheduler to one that replaces a lost worker.
            shared = self.client.submit(bytes, pickle.dumps(function), pure=False)
            executor, count = self.client.get_executor(pure=False), sum(self.client.nthreads().values())
            futures = (executor.submit(_call, __version__, shared, pickle.dumps(item)) for item in items)
            yield from _in_order(futures, count)
            return
        items = iter(items)
        first = list(islice(items, 2))
        if len(first) < 2:
            yield from map(function, first)
        else:
            yield from _in_order(
                (self.threads.submit(function, item) for item in chain(first, items)), self.thread_count
            )


def thread_count() -> int:
    """One for each core that this process may use, up to a limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_THREADS)


@contextmanager
def workers(cluster: str | None = None) -> Iterator[Workers]:
    """This machine's cores, and those of the Dask scheduler at the address `cluster`."""
    count = thread_count()
    threads = ThreadPoolExecutor(count, thread_name_prefix="naql")
    with one_blas_thread(), ExitStack() as stack:
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        yield Workers(threads, count, stack.enter_context(_client(cluster)) if cluster else None)


def _in_order(futures: Iterator[Future[Result]], worker_count: int) -> Iterator[Result]:
    running: deque[Future[Result]] = deque()
    for future in futures:
        running.append(future)
        while running and (running[0].done() or len(running) > _TASKS_A_WORKER * worker_count):
            yield _result(running.popleft())
    while running:
        yield _result(running.popleft())


def _result(future: Future[Result]) -> Result:
    """An endless wait can miss Ctrl-C."""
    while not wait([future], timeout=0.2).done:
        pass
    return future.result()


@contextmanager
def _client(address: str) -> Iterator[Any]:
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
            yield client
        except (distributed.KilledWorker, distributed.comm.CommClosedError, CancelledError) as error:
            raise ClusterError(f"{address}: the cluster lost the work. Run the command again") from error


def _call(version: str, function: bytes, item: bytes) -> Any:
    """Items travel as bytes, since Dask would search lists and tuples for tasks."""
    if version != __version__:
        raise ClusterError(
            f"a worker has naql {__version__}, but this is {version}: install the same on both"
        )
    return _unpickled(function)(pickle.loads(item))


_unpickled = lru_cache(maxsize=2)(pickle.loads)
