"""Uploaded files and pasted text, kept on disk until their job has run."""

import io
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

from fastapi import UploadFile
from pydantic import BaseModel, BeforeValidator

from naql.intake.entry import Entry, well_formed
from naql.render.filenames import file_names


def _chosen(files: Any) -> Any:
    """A form sends a nameless, empty part for a file field that was left alone."""
    return [file for file in files if file and getattr(file, "filename", True)]


Files = Annotated[list[UploadFile], BeforeValidator(_chosen)]


class Upload(BaseModel):
    name: str
    """As the sender gave it. It is only ever shown, and never used as a path."""
    stored_as: str

    def entry(self, folder: Path) -> Entry:
        return Entry(self.name, None, folder / self.stored_as)


def pasted(text: str, name: str) -> list[UploadFile]:
    """The byte order mark spares the reader from guessing the encoding."""
    content = io.BytesIO(well_formed(text).encode("utf-8-sig"))
    return [UploadFile(content, filename=name)] if text.strip() else []


def title_of(files: Sequence[UploadFile]) -> str:
    first = well_formed(files[0].filename or "")[:100]
    return f"{first} and {len(files) - 1:,} more" if files[1:] else first


def store_uploads(files: Iterable[UploadFile], folder: Path) -> list[Upload]:
    files = list(files)
    names = [well_formed(file.filename or "") for file in files]
    folder.mkdir(parents=True)
    uploads = []
    for file, name, stored_as in zip(files, names, file_names(names, ""), strict=True):
        with (folder / stored_as).open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        uploads.append(Upload(name=name, stored_as=stored_as))
    return uploads
