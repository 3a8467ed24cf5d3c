"""Reading a page's image with Tesseract, where it is installed."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from statistics import fmean, median
from typing import NamedTuple

from naql.core.document import Document
from naql.intake import limits
from naql.intake.pdf.lines import Line, Page

LANGUAGES = {"en": "eng", "de": "deu", "es": "spa", "ur": "urd", "fa": "fas", "hi": "hin", "bn": "ben"}
"""Tesseract's names for the main languages."""

DPI = 300
_MODELS = LANGUAGES | {
    "fr": "fra", "pt": "por", "it": "ita", "nl": "nld", "pl": "pol", "tr": "tur", "ar": "ara", "mr": "mar",
    "ne": "nep", "ru": "rus", "uk": "ukr", "el": "ell", "he": "heb", "ta": "tam", "th": "tha", "ko": "kor",
    "zh": "chi_sim", "ja": "jpn",
}  # fmt: skip
_LANGUAGES_OF_SCRIPT = {
    "Latin": "en de es", "Arabic": "ur fa ar", "Devanagari": "hi mr ne", "Bengali": "bn", "Cyrillic": "ru uk",
    "Greek": "el", "Hebrew": "he", "Tamil": "ta", "Thai": "th", "Hangul": "ko", "Korean": "ko", "Han": "zh",
    "Japanese": "ja",
}  # fmt: skip
_RELIABLE_CONFIDENCE = 78.0
_SURE_OF_SCRIPT = 5.0
_HOPELESS_CONFIDENCE = 48.0
_UPRIGHT, _ANY_WAY_UP, _SCRIPT_ONLY = "3", "1", "0"
_TABLE_OF_WORDS = ("-c", "tessedit_create_tsv=1")
# Tesseract takes a line of joined letters with many dots for noise, and drops it without a word.
_KEEP_EVERY_LINE = ("-c", "textord_noise_rejrows=0", "-c", "textord_noise_rejwords=0")


class Image(NamedTuple):
    png: bytes
    dpi: int


class Reading(NamedTuple):
    page: Page
    confidence: float = 0.0
    """Tesseract's own, from 0 to 100, averaged over the words."""
    language: str = "en"
    layout: str = _UPRIGHT
    lacking: tuple[str, ...] = ()
    """Languages that would have been tried, had they been installed."""
    lost: float = 0.0
    """The share of the words that lie in hopeless lines."""

    @property
    def is_reliable(self) -> bool:
        return self.confidence >= _RELIABLE_CONFIDENCE and self.lost < 0.15


class TesseractError(Exception):
    """It failed, or took too long."""


def installed_languages() -> frozenset[str]:
    """Tesseract's names for the languages that it has; none if it is not installed."""
    program = shutil.which("tesseract")
    return _listed_languages(program, os.environ.get("TESSDATA_PREFIX")) if program else frozenset()


@cache
def _listed_languages(program: str, data_folder: str | None) -> frozenset[str]:
    try:
        return frozenset(_run([program, "--list-langs"]).splitlines()[1:]) - {"osd"}
    except TesseractError:
        return frozenset()


def remedy(codes: Iterable[str]) -> str:
    """How to get OCR for these languages."""
    packages = " ".join(f"tesseract-ocr-{_MODELS[code].replace('_', '-')}" for code in codes)
    wanted = "Tesseract's data for the language" if installed_languages() else "Tesseract"
    return f"Install {wanted} (on Debian or Ubuntu: apt install tesseract-ocr {packages})"


def recognise(image: Image, earlier: Reading | None = None) -> Reading:
    """Read a page as an earlier one was read, and look for its language only if that goes worse."""
    available = [code for code, model in _MODELS.items() if model in installed_languages()]
    if not available:
        raise TesseractError
    first = (
        _read(image, earlier.language, earlier.layout) if earlier else _read(image, available[0], _UPRIGHT)
    )
    if first.is_reliable:
        return _in_own_language(image, first, available)
    if earlier and first.confidence >= max(_HOPELESS_CONFIDENCE, earlier.confidence - 10):
        return first._replace(lacking=earlier.lacking)
    script, is_turned = _script(image)
    wanted = _LANGUAGES_OF_SCRIPT.get(script, "en ur hi bn fa").split()
    best = first
    for layout in (_ANY_WAY_UP, _UPRIGHT) if is_turned else (_UPRIGHT,):
        for code in wanted:
            if code in available and (code, layout) != (first.language, first.layout):
                best = max(best, _read(image, code, layout), key=lambda reading: reading.confidence)
            if best.is_reliable:
                return _in_own_language(image, best, available)
    lacking = (code for code in wanted if code not in available and (code in LANGUAGES or code == wanted[0]))
    return best._replace(lacking=tuple(lacking))


def _in_own_language(image: Image, reading: Reading, available: list[str]) -> Reading:
    """Urdu's model reads Persian well enough to show that it is Persian, and so on."""
    from naql.text.analysis import analyse

    code = analyse(Document("", reading.page.text)).language
    if code == reading.language or code not in available:
        return reading
    again = _read(image, code, reading.layout)
    return again if again.confidence > reading.confidence - 3 else reading


def _script(image: Image) -> tuple[str, bool]:
    """The page's script if Tesseract is sure of it, and whether the page lies on its side or head."""
    try:
        found = dict(re.findall(r"(.+): (.+)", _on_image(image, "osd", _SCRIPT_ONLY)))
        is_sure = float(found["Script confidence"]) >= _SURE_OF_SCRIPT
        return found["Script"].strip() if is_sure else "", is_sure and int(found["Rotate"]) != 0
    except (TesseractError, KeyError):
        return "", False


def _read(image: Image, code: str, layout: str) -> Reading:
    """Text in other scripts often has lines of English, but English letters intrude where it has none."""
    alone = _read_with(image, _MODELS[code], code, layout)
    is_latin = code in ("en", "de", "es")
    if is_latin or not 0 < alone.lost < 0.5 or alone.confidence < 60 or "eng" not in installed_languages():
        return alone
    mixed = _read_with(image, f"{_MODELS[code]}+eng", code, layout)
    return mixed if mixed.lost < alone.lost else alone


def _read_with(image: Image, models: str, code: str, layout: str) -> Reading:
    table = _on_image(image, models, layout, *_TABLE_OF_WORDS, *_KEEP_EVERY_LINE)
    rows = [row for line in table.splitlines()[1:] if len(row := line.split("\t")) == 12]
    words = [row for row in rows if row[0] == "5" and row[11].strip()]
    if not words:
        return Reading(Page([], 0.0), language=code)
    scale = 72 / image.dpi
    height = int(rows[0][9]) * scale
    grouped = [list(line) for _, line in groupby(words, key=lambda word: word[2:5])]
    lost = sum(len(line) for line in grouped if len(line) > 3 and _confidence(line) < _HOPELESS_CONFIDENCE)
    lines = [_line(line, scale, height) for line in grouped]
    size = median(line.size for line in lines)
    page = Page([line._replace(size=size) for line in lines], height)
    return Reading(page, _confidence(words), code, layout, lost=lost / len(words))


def _confidence(words: list[list[str]]) -> float:
    return fmean(float(word[10]) for word in words)


def _line(words: list[list[str]], scale: float, height: float) -> Line:
    """Columns: level, page, block, paragraph, line, word, left, top, width, height, confidence, text."""
    boxes = [[int(value) * scale for value in word[6:10]] for word in words]
    return Line(
        text=" ".join(word[11] for word in words),
        left=min(left for left, _, _, _ in boxes),
        right=max(left + width for left, _, width, _ in boxes),
        y=height - median(top + tall for _, top, _, tall in boxes),
        size=max(1.0, *(tall for _, _, _, tall in boxes)),
    )


def _on_image(image: Image, model: str, layout: str, *options: str) -> str:
    arguments = ["stdin", "stdout", "-l", model, "--psm", layout, "--dpi", str(image.dpi), *options]
    return _run([shutil.which("tesseract") or "tesseract", *arguments], image.png)


def _run(command: list[str], given: bytes = b"") -> str:
    # Pages are read side by side, which is faster than Tesseract's own threads.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            command, input=given, capture_output=True, check=True, timeout=limits.OCR_SECONDS, env=environment
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise TesseractError from error
    return done.stdout.decode(errors="replace")
