"""The one place where bytes become text."""

from os import PathLike
from pathlib import Path

from naql.core.errors import InputError
from naql.intake import limits

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1256")


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise InputError("not a text file, nor any other format that naql reads")
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def decode(data: bytes) -> str:
    """The text without its BOM, line ends as they are."""
    encoding = encoding_of(data)
    text = data.decode(encoding, errors="replace")
    if not encoding.startswith("utf") and _is_misread(text):
        raise InputError("its encoding is not one that naql reads, or is damaged. Save it as UTF-8")
    return text


def _is_misread(text: str) -> bool:
    """Any bytes pass for a Windows code page, and what they then spell would match nothing."""
    from naql.intake.judge import is_garbled

    sample = text[:20_000]
    return 10 * len(sample.encode("ascii", "ignore")) < 7 * len(sample) and is_garbled(sample)


def read_bytes(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        limits.refuse_above(size, limits.FILE_BYTES, "bytes")
        with path.open("rb") as file:
            # A pipe has no size, and perhaps no end.
            data = file.read(size or limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(cause_of(error)) from error
    limits.refuse_above(len(data), limits.FILE_BYTES, "bytes")
    return data


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def read_text(path: str | PathLike[str]) -> str:
    """A text file's content. Raises an InputError that names the file."""
    try:
        return decode(read_bytes(Path(path)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
