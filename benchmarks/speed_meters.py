"""The three interfaces that speed.py drives, each with its time and peak memory measured."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import httpx
import psutil

from naql.api.warming import compile_kernels

MEMORY_CAP_MB = 4000
TIME_CAP_SECONDS = 300
NAQL = (sys.executable, "-m", "naql")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: int
    failure: str = ""


def _measure(process: psutil.Process, work: Callable[[], object], cpu: Callable[[], float]) -> Cost:
    """Memory is sampled 50 times a second. A child of ours that passes a cap is stopped."""
    ended, peak, failure = Event(), process.memory_info().rss // 10**6, ""

    def watch() -> None:
        nonlocal peak, failure
        with suppress(psutil.Error):
            while not failure and not ended.wait(0.02):
                peak = max(peak, process.memory_info().rss // 10**6)
                if peak > MEMORY_CAP_MB or time.perf_counter() - start > TIME_CAP_SECONDS:
                    failure = "over the cap"
                    if process.pid != os.getpid():
                        process.kill()

    start, cpu_before = time.perf_counter(), cpu()
    Thread(target=watch).start()
    try:
        work()
    finally:
        ended.set()
    return Cost(time.perf_counter() - start, cpu() - cpu_before, peak, failure)


def by_command(*arguments: object) -> Cost:
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen([*NAQL, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=errors)
        cost = _measure(psutil.Process(child.pid), child.wait, lambda: sum(os.times()[2:4]))
        if child.returncode in (0, 3) or cost.failure:
            return cost
        errors.seek(0)
        return cost._replace(failure=errors.read().decode(errors="replace").strip().rpartition("\n")[2][:100])


def in_python(work: Callable[[], object]) -> Cost:
    return _measure(psutil.Process(), work, time.process_time)


class Web:
    def __init__(self, client: httpx.Client, process: psutil.Process) -> None:
        self._client, self._process = client, process
        self.last_job = ""

    def measure(self, work: Callable[["Web"], object]) -> Cost:
        return _measure(self._process, lambda: work(self), lambda: sum(self._process.cpu_times()[:2]))

    def ask(self, path: str, method: str = "GET", **query: object) -> httpx.Response:
        return self._client.request(method, f"/api/{path}", params=query).raise_for_status()

    def run(self, path: str, options: dict[str, object], **folders: Path) -> None:
        files = [
            (field, (file.name, file.read_bytes()))
            for field, folder in folders.items()
            for file in sorted(folder.iterdir())
        ]
        job = self._client.post(f"/api/{path}?wait=600", data=options, files=files).raise_for_status().json()
        if job["state"] != "done":
            raise RuntimeError(f"{path}: {job['error']}")
        self.last_job = job["id"]


@contextmanager
def warm_server(state: Path) -> Iterator[Web]:
    """This process is warmed too, so that the two are compared with the model loaded."""
    command = [*NAQL, "serve", "--port", "0", "--state", str(state)]
    environment = os.environ | {"NAQL_SECRET": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            address = re.findall(r"http://\S+", server.stderr.readline())[0]
            compile_kernels()
            process = psutil.Process(server.pid)
            while process.cpu_percent(0.5) > 5:
                pass
            with httpx.Client(base_url=address, timeout=None, trust_env=False) as client:
                yield Web(client, process)
        finally:
            server.kill()
