"""`naql doctor`: what is installed, what is missing, and the remedy."""

import platform
import re
from argparse import Namespace
from collections.abc import Iterator
from typing import Any, NamedTuple

from naql.cli.console import FINISHED, add_command
from naql.core.version import __version__

_EXTRAS = {
    "web": "naql serve",
    "cluster": "--cluster",
    "corpus": "naql corpus",
    "translate": "translation models",
    "siamese": "naql siamese",
}


class _Finding(NamedTuple):
    part: str
    is_there: bool
    detail: str


def register(subparsers: Any) -> None:
    summary = "say what is installed and what is missing, with the remedy"
    add_command(subparsers, "doctor", summary, "naql doctor").set_defaults(run=_doctor)


def _doctor(arguments: Namespace) -> int:
    print(f"naql {__version__}, Python {platform.python_version()}, {platform.system()} {platform.machine()}")
    for finding in (*_model(), *_ocr(), *map(_extra, _EXTRAS)):
        print(f"{'ok' if finding.is_there else 'missing':<9}{finding.part:<17}{finding.detail}")
    return FINISHED


def _model() -> Iterator[_Finding]:
    from naql.semantic.install import model_folder
    from naql.semantic.model import is_ready, load_model

    if not is_ready():
        yield _Finding(
            "meaning model", False, "Run `naql setup` (1.9 GB). Until then only --lexical works offline"
        )
        return
    yield _Finding("meaning model", True, f"LaBSE, in {model_folder()}")
    if load_model().table.is_complete():
        yield _Finding("word table", True, "complete")
    else:
        yield _Finding("word table", False, "Run `naql setup`, or else checks fill it as they meet new words")


def _ocr() -> Iterator[_Finding]:
    from naql.intake.ocr import LANGUAGES, installed_languages, remedy

    there = [code for code, model in LANGUAGES.items() if model in installed_languages()]
    if there:
        yield _Finding("OCR", True, f"Tesseract reads {', '.join(there)}")
    if lacking := [code for code in LANGUAGES if code not in there]:
        yield _Finding("OCR", False, f"Scans in {', '.join(lacking)} cannot be read. {remedy(lacking)}")


def _extra(extra: str) -> _Finding:
    from importlib.metadata import distributions, requires

    needed = [
        re.split(r"[^\w.-]", line)[0] for line in requires("naql") or () if re.search(f"== .{extra}.$", line)
    ]
    if not all(any(distributions(name=name)) for name in needed):
        detail = f'For {_EXTRAS[extra]}. In naql\'s source folder, run: pip install ".[{extra}]"'
        return _Finding(f"extra {extra}", False, detail)
    return _Finding(f"extra {extra}", True, f"for {_EXTRAS[extra]}")
