"""What a finished job leaves in its folder: files to download, and tables to show."""

import io
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fastapi import HTTPException
from fastapi.responses import Response
from pydantic import BaseModel

from naql.core.errors import InputError
from naql.lab.table import Table
from naql.web.jobs import uploads_folder
from naql.web.site import Site, download
from naql.web.storage import replace_file

FILES = "files"
_FIGURES = "figures.json"


class Figures(BaseModel):
    tables: list[Table]
    notes: list[str]

    def save(self, folder: Path) -> None:
        replace_file(folder / _FIGURES, self.model_dump_json().encode())

    @classmethod
    def load(cls, folder: Path) -> "Figures":
        return cls.model_validate_json((folder / _FIGURES).read_bytes())


@contextmanager
def output_of(folder: Path) -> Iterator[Path]:
    """Where a job writes, cleared of any run that was cut short. Errors name uploads, not their place."""
    shutil.rmtree(folder / FILES, ignore_errors=True)
    try:
        yield folder / FILES
    except InputError as error:
        raise InputError(without_places(str(error), folder)) from error


def without_places(message: str, folder: Path) -> str:
    return message.replace(str(uploads_folder(folder, "")), "").replace(str(folder), "").lstrip("/\\")


def finished(site: Site, job_id: str, kind: str) -> Path:
    """The folder of a job of this kind that ended well."""
    job = site.jobs.get(job_id)
    if job.kind != kind:
        raise HTTPException(404, f"there is no such {kind}")
    if job.state != "done":
        raise HTTPException(409, job.error or f"the {kind} is not ready yet")
    return site.jobs.folder(job_id)


def zipped(site: Site, job_id: str, kind: str) -> Response:
    root, packed = finished(site, job_id, kind) / FILES, io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(filter(Path.is_file, root.rglob("*"))):
            archive.write(path, path.relative_to(root).as_posix())
    return download(packed.getvalue(), site.jobs.get(job_id).title, ".zip", "application/zip")
