"""How much input is accepted. Each limit is far above a long thesis."""

from naql.core.errors import InputError

MEGABYTE = 1_000_000

FILE_BYTES = 500 * MEGABYTE
"""One document's file. Archives and JSON Lines are streamed, so it applies to each member or line."""
MARKUP_BYTES = 200 * MEGABYTE
"""The XML inside a DOCX, ODT or EPUB, once expanded."""
CHARACTERS = 30_000_000
PAGES = 5_000
ARCHIVE_MEMBERS = 200_000
ARCHIVE_DEPTH = 3
ARCHIVE_EXPANSION = 200
"""How many times its own size an archive may expand to, once that is more than `FILE_BYTES`."""
PARSER_SECONDS = 60
"""How long a parser may work on one file, or on one batch of a PDF's pages."""
PARSER_MEMORY = 4_000 * MEGABYTE
OCR_SECONDS = 180
"""For one page."""


def refuse_above(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(f"too large: it has more than the limit of {limit:,} {unit}. Split it into parts")
