"""Reads a PDF: each page from its text layer or else by OCR, saying which pages neither could read."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby
from threading import Lock

from naql.core.document import Document
from naql.core.errors import InputError
from naql.core.progress import track
from naql.core.workers import thread_count
from naql.intake import judge, limits, ocr
from naql.intake.causes import CUT_SHORT, DAMAGED
from naql.intake.isolation import Parser, isolated
from naql.intake.pdf.lines import Page
from naql.intake.pdf.margins import without_running_lines
from naql.intake.pdf.paragraphs import compose

_EXTRACT = "naql.intake.pdf.extract"
_BATCH = 25
_WORDS_IN_A_PICTURE = 15
_GARBLED, _PICTURE = "garbled text", "a picture in place of text"
_BROKEN = "damaged content. Ask for a new copy"


def read(data: bytes) -> Document:
    is_cut_short = b"%%EOF" not in data.rstrip(b"\0")[-4096:]
    try:
        with isolated() as parser:
            count = parser.call(f"{_EXTRACT}:open_pdf", data)
            is_spoilt = parser.call(f"{_EXTRACT}:fails_checksum")
            pages, problems = _read_pages(parser, count)
    except InputError as error:
        if is_cut_short and DAMAGED in str(error):
            raise InputError(CUT_SHORT) from error
        raise
    document = compose(without_running_lines(pages))
    warnings = [CUT_SHORT] * is_cut_short + _describe(problems)
    if is_spoilt and not is_cut_short and _BROKEN not in problems.values():
        warnings.append(f"text may be missing: {DAMAGED}")
    if not warnings:
        return document
    if not document.text:
        return Document(
            "", "", status="unreadable", warnings=tuple(warnings[:1] if is_cut_short else warnings)
        )
    return replace(document, status="partly-read", warnings=tuple(warnings))


def _read_pages(parser: Parser, count: int) -> tuple[list[Page], dict[int, str]]:
    pages: list[Page] = []
    characters = 0
    for first in range(0, count, _BATCH):
        pages += parser.call(f"{_EXTRACT}:read_pages", range(first, min(count, first + _BATCH)))
        characters += sum(len(page.text) for page in pages[first:])
        limits.refuse_above(characters, limits.CHARACTERS, "characters")
    faults = {number: fault for number, page in enumerate(pages) if (fault := _fault(page))}
    readings = _recognise(parser, list(faults)) if faults and ocr.installed_languages() else {}
    problems = {number: _BROKEN for number, page in enumerate(pages) if page.is_broken}
    for number, fault in faults.items():
        pages[number], problem = _settle(pages[number], fault, readings.get(number))
        if problem:
            problems[number] = problem
    # A few pages may be blank or hold photographs, but then not most of them.
    wordless = [number for number in faults if number not in problems and not pages[number].lines]
    if 2 * len(wordless) >= count:
        problems |= dict.fromkeys(wordless, f"{_PICTURE}, and OCR found no words. Ask for the original file")
    if parser.is_alive:
        parser.call(f"{_EXTRACT}:close_pdf")
    return pages, problems


def _fault(page: Page) -> str | None:
    if judge.is_garbled(page.text):
        return _GARBLED
    return _PICTURE if page.is_picture else None


def _recognise(parser: Parser, numbers: list[int]) -> dict[int, ocr.Reading | None]:
    lock = Lock()
    latest: list[ocr.Reading | None] = [None]

    def recognise(number: int) -> ocr.Reading | None:
        try:
            with lock:
                image = ocr.Image(*parser.call(f"{_EXTRACT}:render", number))
            reading = ocr.recognise(image, latest[0])
        except (InputError, ocr.TesseractError):
            return None
        if len(reading.page.text.split()) >= _WORDS_IN_A_PICTURE:
            latest[0] = reading
        return reading

    pool = ThreadPoolExecutor(thread_count())
    try:
        readings = track(pool.map(recognise, numbers), "Reading scanned pages", len(numbers))
        return dict(zip(numbers, readings, strict=True))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _settle(page: Page, fault: str, reading: ocr.Reading | None) -> tuple[Page, str | None]:
    """The better text of a doubted page, and what is still wrong with it."""
    kept = page if fault == _PICTURE or judge.likely_languages(page.text) else page._replace(lines=[])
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
        fault == _PICTURE or 2 * len(reading.page.text) > len(page.text.replace(" ", ""))
    ):
        return reading.page, None
    if fault == _PICTURE and len(words) < _WORDS_IN_A_PICTURE + len(page.text.split()):
        return page, None
    if reading.lacking:
        return kept, f"{fault}. {ocr.remedy(reading.lacking)}, or ask for the original file"
    nastaliq = " (it cannot read Nastaliq)" if reading.language == "ur" else ""
    better = max(kept, reading.page, key=lambda choice: judge.known_letters(choice.text))
    return better, f"{fault}, and OCR got only part of it{nastaliq}. Ask for the original file"


def _describe(problems: dict[int, str]) -> list[str]:
    pages = defaultdict(list)
    for number, problem in sorted(problems.items()):
        pages[problem].append(number + 1)
    return [
        f"page {numbers[0]} has {problem}"
        if len(numbers) == 1
        else f"pages {_ranges(numbers)} have {problem}"
        for problem, numbers in pages.items()
    ]


def _ranges(numbers: Iterable[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
