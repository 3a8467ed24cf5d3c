"""Reads a PDF: each page from its text layer or else by OCR, saying which pages neither could read."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake import judge, limits, ocr
from naql.intake.causes import CUT_SHORT, DAMAGED
from naql.intake.isolation import Parser, isolated
from naql.intake.pdf.lines import Page, Picture
from naql.intake.pdf.margins import without_running_lines
from naql.intake.pdf.paragraphs import compose
from naql.intake.recognition import GARBLED, PICTURE, read_pictures, recognise_all, settle

_EXTRACT = "naql.intake.pdf.extract"
_BATCH = 25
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
    readings = recognise_all(
        list(faults), lambda number: ocr.Image(*parser.call(f"{_EXTRACT}:render", number))
    )
    problems = {number: _BROKEN for number, page in enumerate(pages) if page.is_broken}
    for (number, fault), reading in zip(faults.items(), readings, strict=True):
        pages[number], problem = settle(pages[number], fault, reading)
        if problem:
            problems[number] = problem
    pictures: list[tuple[int, Picture]] = []
    for number, page in enumerate(pages):
        if page.boxes and number not in faults:
            # A picture that cannot be drawn shows a reader nothing either.
            with suppress(InputError):
                found = parser.call(f"{_EXTRACT}:pictures_of_text", number, page.boxes)
                pictures += [(number, picture) for picture in found]
    for (number, picture), (read, problem) in zip(
        pictures, read_pictures([picture.png for _, picture in pictures]), strict=True
    ):
        pages[number] = _with_picture(pages[number], picture, read)
        if problem:
            problems[number] = problem
    # A few pages may be blank or hold photographs, but then not most of them.
    wordless = [number for number in faults if number not in problems and not pages[number].lines]
    if 2 * len(wordless) >= count:
        problems |= dict.fromkeys(wordless, f"{PICTURE}, and OCR found no words. Ask for the original file")
    if parser.is_alive:
        parser.call(f"{_EXTRACT}:close_pdf")
    return pages, problems


def _fault(page: Page) -> str | None:
    if judge.is_garbled(page.text):
        return GARBLED
    return PICTURE if page.is_picture else None


def _with_picture(page: Page, picture: Picture, read: Page) -> Page:
    """Its lines go in at its height and at the page's margin: a centred picture is no block quotation."""
    if not read.lines:
        return page
    shift = min((line.left for line in page.lines), default=0.0) - min(line.left for line in read.lines)
    lines = [
        line._replace(left=line.left + shift, right=line.right + shift, y=line.y + picture.bottom)
        for line in read.lines
    ]
    place = next((at for at, line in enumerate(page.lines) if line.y < picture.bottom), len(page.lines))
    return page._replace(lines=[*page.lines[:place], *lines, *page.lines[place:]])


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
