"""The pictures inside a DOCX, ODT or EPUB, where they show text."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake import limits
from naql.intake.isolation import isolated

_PICTURE = re.compile(r"(?!.*thumbnail).*\.(png|jpe?g|gif|bmp|tiff?|webp)", re.IGNORECASE)


def with_pictures(document: Document, package: bytes) -> Document:
    """Their text follows the rest, as the notes do."""
    if not (pictures := list(_of_text(ZipFile(BytesIO(package))))):
        return document
    from naql.intake.pdf.paragraphs import compose
    from naql.intake.recognition import read_pictures

    pages, problems = zip(*read_pictures(pictures), strict=True)
    text = "\n\n".join(filter(None, (document.text, *(compose([page]).text for page in pages))))
    warnings = tuple(f"it has {problem}" for problem in dict.fromkeys(problems) if problem)
    status = "partly-read" if warnings else document.status
    return replace(document, text=text, status=status, warnings=(*document.warnings, *warnings))


def _of_text(package: ZipFile) -> Iterator[bytes]:
    members = [member for member in package.infolist() if _PICTURE.fullmatch(member.filename)]
    limits.refuse_above(sum(member.file_size for member in members), limits.FILE_BYTES, "bytes of pictures")
    for member in members:
        # A picture that will not open shows a reader nothing either.
        with suppress(InputError, BadZipFile, zlib.error), package.open(member) as file, isolated() as parser:
            if png := parser.call("naql.intake.pictures:text_in_file", file.read(member.file_size)):
                yield png
