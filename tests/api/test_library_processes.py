"""Real processes: killed writers, a full disk, two writers at once, and a Dask cluster."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from store.prose import essay_copying, shelf, sources_of, write_files, write_lines

import naql
from naql import Library
from naql.core.progress import watched_by
from naql.store.errors import LibraryBusyError

BOOKS = shelf(60)
ESSAY = essay_copying(BOOKS[3].text, BOOKS[59].text)
BATCH = 10_000

# Runs the command with small batches, and halts just after a given call until it is killed.
HALTING = f"""
import sys, time
from unittest import mock
from pkgutil import resolve_name
import naql.store.shard, naql.cli.main

target, calls, *command = sys.argv[1:]
original, made = resolve_name(target), []

def halting(*arguments):
    result = original(*arguments)
    made.append(1)
    if len(made) == int(calls):
        print("halted", flush=True)
        time.sleep(600)
    return result

naql.store.shard._BATCH_CHARACTERS = {BATCH}
with mock.patch(target, halting):
    naql.cli.main.main(command)
"""


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path / "library")
    library.add(write_lines(tmp_path / "books.jsonl", BOOKS[:30]), lexical=True)
    write_lines(tmp_path / "books.jsonl", BOOKS)
    return library


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(*arguments, **options):
            process = stack.enter_context(
                subprocess.Popen([sys.executable, *map(str, arguments)], text=True, **options)
            )
            stack.callback(process.kill)
            return process

        yield start


def halted(start, target, calls, *command):
    process = start("-c", HALTING, target, calls, "library", *command, stdout=subprocess.PIPE)
    assert process.stdout.readline() == "halted\n"
    return process


def kill(process):
    process.kill()
    process.wait()


def found(library):
    return sources_of(naql.check(ESSAY, library, lexical=True))


def assert_adding_again_finishes(library):
    assert library.verify() == []
    assert "book3" in found(library)
    library.add(library.path.parent / "books.jsonl", lexical=True)
    assert (len(library), found(library)) == (60, {"book3", "book59"})
    library.compact()
    assert len(list(library.path.glob("shards/*"))) == 1


@pytest.mark.parametrize(
    ("target", "calls", "kept"),
    [
        ("os.fsync", 1, 30),
        ("naql.store.catalogue.Catalogue.insert", 3, 30),
        ("naql.store.writer.Writer.insert", 1, 39),
    ],
    ids=["writing a shard", "within a commit", "between commits"],
)
def test_a_killed_addition_keeps_what_was_committed(library, start, target, calls, kept):
    kill(halted(start, target, calls, "add", library.path, library.path.parent / "books.jsonl", "--lexical"))
    assert kept <= len(library) < 60
    assert_adding_again_finishes(library)


def test_a_killed_removal_removes_nothing(library, start):
    kill(halted(start, "naql.store.catalogue.Catalogue.swap_shards", 1, "remove", library.path, "book3"))
    assert_adding_again_finishes(library)


def test_during_an_addition_checks_work_and_a_second_writer_is_told_why_not(library, start, monkeypatch):
    lines = library.path.parent / "books.jsonl"
    halted(start, "naql.store.catalogue.Catalogue.insert", 1, "add", library.path, lines, "--lexical")
    assert found(library) == {"book3"}
    monkeypatch.setattr("naql.store.writer.WAIT_SECONDS", 0.1)
    with pytest.raises(LibraryBusyError, match="another command is writing"):
        library.remove("book3")


@pytest.mark.parametrize("room", [0.1, 1.05], ids=["for no shard", "for no commit"])
def test_a_full_disk_loses_nothing(library, start, room):
    resource = pytest.importorskip("resource")
    limit = int(room * (library.path / "catalogue.sqlite").stat().st_size)
    process = start(
        *("-m", "naql", "library", "add", library.path, library.path.parent / "books.jsonl", "--lexical"),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    (message,) = process.stderr.readlines()
    assert (process.wait(), len(library)) == (2, 30)
    assert "cannot be written" in message
    assert_adding_again_finishes(library)


@pytest.fixture
def cluster(tmp_path, start):
    """A scheduler's address, and its three workers' processes."""
    distributed = pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    options = (
        "--host",
        "127.0.0.1",
        "--dashboard-address",
        "127.0.0.1:0",
        "--no-dashboard",
        "--scheduler-file",
        file,
    )
    quiet = {"stderr": subprocess.DEVNULL, "cwd": tmp_path}
    scheduler = start("-m", "dask", "scheduler", "--port", "0", *options, **quiet)
    workers = [
        start("-m", "dask", "worker", "--nthreads", "1", "--no-nanny", *options, **quiet) for _ in range(3)
    ]
    while not file.exists() or not file.read_text().endswith("}"):
        assert scheduler.poll() is None
        time.sleep(0.1)
    address = json.loads(file.read_text())["address"]
    with distributed.Client(address) as client:
        client.wait_for_workers(3, timeout=120)
    return address, workers


def killing(worker, label, step):
    return watched_by(lambda *progress: progress[:2] == (label, step) and worker.kill())


def test_a_cluster_that_loses_workers_gives_the_local_results(tmp_path, cluster, monkeypatch):
    address, workers = cluster
    monkeypatch.setattr("naql.store.shard._BATCH_CHARACTERS", BATCH // 4)
    library, books = Library(tmp_path / "library"), write_files(tmp_path / "books", BOOKS)
    with killing(workers[0], "Adding documents", 40):
        library.add(books, cluster=address)
    essays = [essay_copying(book.text[:500], name=f"essay on {book.name}") for book in BOOKS[::4]]
    with killing(workers[1], "Checking", 2):
        report = naql.check(essays, library, cluster=address)
    assert all(worker.wait(10) for worker in workers[:2])
    assert all(document.passages for document in report.documents)
    assert report == naql.check(essays, books)
    assert naql.collude([*essays, *BOOKS], lexical=True, cluster=address) == naql.collude(
        [*essays, *BOOKS], lexical=True
    )
