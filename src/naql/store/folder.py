"""Opening the folder that is a library, or making it."""

from pathlib import Path

from naql.store.catalogue import (
    FILE_NAME,
    FORMAT_VERSION,
    cannot_write,
    create_catalogue,
    format_version,
    is_library,
)
from naql.store.errors import LibraryError
from naql.store.shard_file import shard_names

KEPT = "kept"
"""The subfolder where a published method keeps what it has worked out from the documents."""


def open_library(folder: Path, create: bool) -> None:
    """Refuse a folder that is not a library of this format, unless it may become one."""
    try:
        if create and not is_library(folder):
            _make(folder)
        version = format_version(folder)
    except OSError as error:
        raise cannot_write(folder, error.strerror) from error
    if version > FORMAT_VERSION:
        raise LibraryError(
            f"{folder}: a newer naql made this library (format {version}, and this one reads "
            f"{FORMAT_VERSION}). Upgrade naql"
        )
    if version == 0:
        if shard_names(folder):
            raise LibraryError(f"{folder}: the catalogue is empty. Restore {FILE_NAME} from a backup")
        create_catalogue(folder)


def _make(folder: Path) -> None:
    if folder.is_file():
        raise LibraryError(f"{folder}: is a file, but a library is a folder. The library's name comes first")
    folder.mkdir(parents=True, exist_ok=True)
    # Another command may be making the same library.
    if any(not path.name.startswith(".") for path in folder.iterdir()) and not is_library(folder):
        raise LibraryError(f"{folder}: holds other files and is not a library. Name a new or empty folder")
    create_catalogue(folder)
