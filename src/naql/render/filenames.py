"""File names for documents' reports that are safe on every system and stay inside their folder."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_LONGEST_BYTES = 200


def file_names(names: Iterable[str], suffix: str, reserved: Iterable[str] = ()) -> list[str]:
    """A file name for each of `names`. They differ even where the file system ignores case."""
    taken = set(reserved)
    files = []
    for name in names:
        stem = _safe(name)
        choices = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
        files.append(next(choice for choice in choices if _key(choice) not in taken))
        taken.add(_key(files[-1]))
    return files


def _safe(name: str) -> str:
    stem = _UNSAFE.sub("_", name).encode()[-_LONGEST_BYTES:].decode(errors="ignore").strip(". ")
    return f"_{stem}" if not stem or _WINDOWS_DEVICE.match(stem) else stem


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
