"""Work that runs in the background and survives a restart. Each job is a folder."""

import logging
import secrets
import shutil
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any, Literal

from fastapi import HTTPException, UploadFile
from pydantic import BaseModel, ValidationError

from naql.core.errors import NaqlError
from naql.core.progress import watched_by
from naql.intake.entry import Entry
from naql.web.storage import replace_file
from naql.web.uploads import Upload, store_uploads

# Two, so that an essay need not wait behind a thesis.
_WORKERS = 2
# A job that takes the whole process down must not do so at every start.
_MOST_STARTS = 3
_log = logging.getLogger(__name__)


class Progress(BaseModel):
    label: str
    done: int
    total: int | None


class Outcome(BaseModel):
    summary: str
    url: str | None = None
    """The page that shows the result."""
    warnings: list[str] = []


class Job(BaseModel):
    id: str
    kind: str
    title: str
    created: datetime
    state: Literal["queued", "running", "done", "failed"] = "queued"
    progress: Progress | None = None
    outcome: Outcome | None = None
    error: str | None = None


class Task(BaseModel):
    """A job with all that is needed to run it again."""

    job: Job
    options: dict[str, Any]
    uploads: dict[str, list[Upload]]
    starts: int = 0

    def entries(self, folder: Path, field: str) -> list[Entry]:
        return [upload.entry(uploads_folder(folder, field)) for upload in self.uploads[field]]


Work = Callable[[Task, Path], Outcome]
"""Does a task, and writes what is to be kept into the job's folder."""


def uploads_folder(folder: Path, field: str) -> Path:
    """Where a form field's files lie, under safe names, until the job ends."""
    return folder / "uploads" / field


class _DeletedError(Exception):
    """Stops the work on a job that was deleted while it ran."""


class Jobs:
    def __init__(self, folder: Path) -> None:
        self._root = folder
        self._work: dict[str, Work] = {}
        self._tasks: dict[str, Task] = {}
        self._queue: SimpleQueue[Task] = SimpleQueue()
        self._lock = Lock()

    def register(self, kind: str, work: Work) -> None:
        self._work[kind] = work

    def start(self) -> None:
        """Take up the jobs of earlier runs, and begin work."""
        self._root.mkdir(mode=0o700, exist_ok=True)
        for folder in self._root.glob("job-" + "[0-9a-f]" * 16):
            self._recover(folder)
        for job in reversed(self.newest_first()):
            if job.state == "queued":
                self._queue.put(self._tasks[job.id])
        for _ in range(_WORKERS):
            Thread(target=self._serve, daemon=True).start()

    def submit(
        self, kind: str, title: str, options: dict[str, Any], files: Mapping[str, Iterable[UploadFile]]
    ) -> Job:
        job = Job(id=secrets.token_hex(8), kind=kind, title=title, created=datetime.now(UTC))
        folder = self.folder(job.id)
        folder.mkdir()
        try:
            uploads = {
                field: store_uploads(each, uploads_folder(folder, field)) for field, each in files.items()
            }
            task = Task(job=job, options=options, uploads=uploads)
            self._save(task)
        except OSError:
            shutil.rmtree(folder)
            raise
        with self._lock:
            self._tasks[job.id] = task
        self._queue.put(task)
        return job

    def folder(self, job_id: str) -> Path:
        return self._root / f"job-{job_id}"

    def folders(self) -> list[Path]:
        return [self.folder(job.id) for job in self.newest_first()]

    def get(self, job_id: str) -> Job:
        with self._lock:
            return self._task(job_id).job.model_copy()

    def newest_first(self) -> list[Job]:
        with self._lock:
            jobs = [task.job.model_copy() for task in self._tasks.values()]
        return sorted(jobs, key=lambda job: job.created, reverse=True)

    def delete(self, job_id: str) -> None:
        with self._lock:
            task = self._task(job_id)
            (self.folder(job_id) / "job.json").unlink()
            del self._tasks[job_id]
        # A running job may still hold or write files. Its worker clears up after it.
        shutil.rmtree(self.folder(job_id), ignore_errors=task.job.state == "running")

    def _task(self, job_id: str) -> Task:
        if job_id not in self._tasks:
            raise HTTPException(404, "there is no such job: it may have been deleted")
        return self._tasks[job_id]

    def _recover(self, folder: Path) -> None:
        try:
            task = Task.model_validate_json((folder / "job.json").read_bytes())
        except FileNotFoundError:  # an upload or a deletion was cut short
            return shutil.rmtree(folder, ignore_errors=True)
        except ValidationError:
            return _log.warning("%s: its job.json is damaged, so the job is not listed", folder)
        self._tasks[task.job.id] = task
        if task.job.state == "running" and task.starts >= _MOST_STARTS:
            self._end(task, error=f"naql stopped during this job {task.starts} times, so it was given up")
        elif task.job.state == "running":
            task.job.state = "queued"

    def _serve(self) -> None:
        while True:
            task = self._queue.get()
            try:
                self._end(task, outcome=self._run(task))
            except _DeletedError:
                self._end(task)
            except (NaqlError, OSError) as error:
                self._end(task, error=str(error))
            except Exception:  # a worker outlives any one job
                _log.exception("job %s failed", task.job.id)
                self._end(task, error="naql failed on this job. Its terminal shows the details")

    def _run(self, task: Task) -> Outcome:
        with self._lock:
            self._stop_if_deleted(task)
            task.job.state = "running"
            task.starts += 1
            self._save(task)
        with watched_by(partial(self._watch, task)):
            return self._work[task.job.kind](task, self.folder(task.job.id))

    def _watch(self, task: Task, label: str, done: int, total: int | None) -> None:
        self._stop_if_deleted(task)
        task.job.progress = Progress(label=label, done=done, total=total)

    def _stop_if_deleted(self, task: Task) -> None:
        if task.job.id not in self._tasks:
            raise _DeletedError

    def _end(self, task: Task, outcome: Outcome | None = None, error: str | None = None) -> None:
        job, folder = task.job, self.folder(task.job.id)
        with self._lock:
            job.state, job.progress, job.outcome, job.error = (
                "done" if outcome else "failed",
                None,
                outcome,
                error,
            )
            task.uploads = {}
            if job.id not in self._tasks:
                return shutil.rmtree(folder, ignore_errors=True)
            try:
                self._save(task)
            except OSError as failure:  # the uploads stay, and the next start runs the job again
                return _log.warning("job %s could not be saved: %s", job.id, failure)
            shutil.rmtree(folder / "uploads", ignore_errors=True)

    def _save(self, task: Task) -> None:
        replace_file(self.folder(task.job.id) / "job.json", task.model_dump_json().encode())
