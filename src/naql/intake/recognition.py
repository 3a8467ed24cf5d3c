"""Reading doubted pages and pictures by OCR, and saying what is still wrong with each."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import TypeVar

from naql.core.errors import InputError
from naql.core.progress import track
from naql.core.workers import thread_count
from naql.intake import judge, ocr
from naql.intake.pdf.lines import Page

GARBLED, PICTURE = "garbled text", "a picture in place of text"
_WORDS_IN_A_PICTURE = 15
Item = TypeVar("Item")


def recognise_all(items: Sequence[Item], draw: Callable[[Item], ocr.Image]) -> list[ocr.Reading | None]:
    """None where OCR is not installed, or failed. `draw` is called by one thread at a time."""
    if not items or not ocr.installed_languages():
        return [None] * len(items)
    lock = Lock()
    latest: list[ocr.Reading | None] = [None]

    def recognise(item: Item) -> ocr.Reading | None:
        try:
            with lock:
                image = draw(item)
            reading = ocr.recognise(image, latest[0])
        except (InputError, ocr.TesseractError):
            return None
        if len(reading.page.text.split()) >= _WORDS_IN_A_PICTURE:
            latest[0] = reading
        return reading

    pool = ThreadPoolExecutor(thread_count())
    try:
        return list(track(pool.map(recognise, items), "Reading scanned pages", len(items)))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def read_pictures(pictures: Sequence[bytes]) -> list[tuple[Page, str | None]]:
    """The text in each PNG, and what is wrong with it."""
    readings = recognise_all(pictures, lambda png: ocr.Image(png, ocr.DPI))
    return [settle(Page([], 0.0), PICTURE, reading) for reading in readings]


def settle(page: Page, fault: str, reading: ocr.Reading | None) -> tuple[Page, str | None]:
    """The better text of a doubted page, and what is still wrong with it."""
    kept = page if fault == PICTURE or judge.likely_languages(page.text) else page._replace(lines=[])
    if reading is None:
        if ocr.installed_languages():
            return kept, f"{fault}, and OCR failed. Ask for the original file"
        codes = judge.likely_languages(page.text) or ("ur", "hi", "bn", "fa", "de", "es")
        return kept, f"{fault}. {ocr.remedy(codes)}, or ask for the original file"
    words, layer = reading.page.text.split(), set(page.text.split())
    agreed = sum(word in layer for word in words)
    if agreed > (0.9 if judge.likely_languages(page.text) else 0.6) * len(words):
        return page, None
    if reading.is_reliable and (
        fault == PICTURE or 2 * len(reading.page.text) > len(page.text.replace(" ", ""))
    ):
        return reading.page, None
    if fault == PICTURE and len(words) < _WORDS_IN_A_PICTURE + len(page.text.split()):
        return page, None
    if reading.lacking:
        return kept, f"{fault}. {ocr.remedy(reading.lacking)}, or ask for the original file"
    nastaliq = " (it cannot read Nastaliq)" if reading.language == "ur" else ""
    better = max(kept, reading.page, key=lambda choice: judge.known_letters(choice.text))
    return better, f"{fault}, and OCR got only part of it{nastaliq}. Ask for the original file"
