"""Tells a file's format from its content, and reads it into a Document."""

import codecs
import re
import zipfile
from dataclasses import replace
from io import BytesIO
from pathlib import PurePath

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake.causes import CUT_SHORT, DAMAGED, EMPTY, LOCKED
from naql.intake.isolation import isolated
from naql.intake.media import with_pictures
from naql.intake.plain import decode

_BY_SUFFIX = {
    ".pdf": "PDF", ".docx": "DOCX", ".odt": "ODT", ".epub": "EPUB", ".rtf": "RTF", ".txt": "text",
    ".html": "HTML", ".htm": "HTML", ".xhtml": "HTML", ".md": "Markdown", ".markdown": "Markdown",
}  # fmt: skip
_BINARY = ("PDF", "DOCX", "ODT", "EPUB")
_READERS = {
    "DOCX": "docx:read", "ODT": "odt:read", "EPUB": "epub:read", "RTF": "rtf:read",
    "HTML": "html:read", "Markdown": "html:read_markdown",
}  # fmt: skip
_UNSUPPORTED = {
    ".doc .dot .wps .wpd": "an old word processor file. Save it as DOCX",
    ".pages": "an Apple Pages file. Export it as DOCX",
    ".inp": "an InPage file. Export its text as Unicode",
    ".ppt .pptx .odp .key": "a presentation. Export it as PDF",
    ".xls .xlsx .ods .numbers": "a spreadsheet. Save it as CSV or PDF",
    ".png .jpg .jpeg .gif .tif .tiff .bmp .webp .heic .svg": "a picture. Save it as PDF for OCR",
    ".rar .7z .tar .tgz .gz .xz .bz2": "an archive other than zip. Unpack it first",
    ".gdoc .url .lnk .webloc": "a link to a document, not the document. Download it as DOCX",
    ".ps .djvu .mobi .azw3 .xps .mht .mhtml .fodt": "a document format that naql lacks. Convert it to PDF",
}
_PICTURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_PDF_START = re.compile(rb"%PDF-\d\.\d[ \t]*[\r\n]")
_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)


def parse(name: str, data: bytes) -> Document:
    """The file's text and structure, with no name yet. Raises an InputError that gives the cause."""
    if not data:
        raise InputError(EMPTY)
    suffix = PurePath(name).suffix.lower()
    named = _BY_SUFFIX.get(suffix)
    found = _signed_format(data, suffix)
    if found:
        document = _read(found, data)
    else:
        found, text = _text_format(data, suffix)
        document = _read(found, text)
    if named in (None, found):
        return document
    note = f"it is named as {named} but holds {found}, and was read as that"
    # A saved error page or a stub often bears the name of the file that was wanted.
    is_stand_in = named in _BINARY and found in ("HTML", "text")
    if is_stand_in:
        note += ". Check that it is the file that was meant"
    status = "partly-read" if is_stand_in else document.status
    return replace(document, status=status, warnings=(*document.warnings, note))


def _read(found: str, content: bytes | str) -> Document:
    if isinstance(content, str) and found == "text":
        return Document("", content)
    if isinstance(content, bytes) and found == "PDF":
        from naql.intake.pdf import reader

        return reader.read(content)
    with isolated() as parser:
        document = parser.call(f"naql.intake.{_READERS[found]}", content)
    return with_pictures(document, content) if isinstance(content, bytes) and found in _BINARY else document


def _signed_format(data: bytes, suffix: str) -> str | None:
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and _PDF_START.search(data, 0, 1024)):
        return "PDF"
    if data[:64].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{\\rtf"):
        return "RTF"
    if data.startswith(b"PK\x03\x04"):
        return _packaged_format(data, suffix)
    if data.startswith(_OLE_SIGNATURE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(LOCKED)
        _refuse_unsupported(suffix)
        _refuse_unsupported(".doc")
    if data.startswith(_PICTURE_SIGNATURES):
        _refuse_unsupported(".png")
    return None


def _packaged_format(data: bytes, suffix: str) -> str:
    try:
        with zipfile.ZipFile(BytesIO(data)) as package:
            names = set(package.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(DAMAGED if b"PK\x05\x06" in data[-70_000:-18] else CUT_SHORT) from error
    if any(name.startswith("word/") for name in names):
        return "DOCX"
    if "META-INF/container.xml" in names:
        return "EPUB"
    _refuse_unsupported(suffix)
    if "content.xml" in names:
        return "ODT"
    for part, usual_suffix in {"ppt/presentation.xml": ".pptx", "xl/workbook.xml": ".xlsx"}.items():
        if part in names:
            _refuse_unsupported(usual_suffix)
    raise InputError("it is a zip archive under another name. Rename it to end in .zip")


def _text_format(data: bytes, suffix: str) -> tuple[str, str]:
    named = _BY_SUFFIX.get(suffix)
    try:
        text = decode(data)
    except InputError as error:
        _refuse_unsupported(suffix)
        if named in _BINARY:
            raise InputError(f"it is named as {named} but is not: probably {DAMAGED}") from error
        raise
    if named in ("HTML", "Markdown"):
        return named, text
    # Offsets into a text file count the file as it is.
    if named != "text" and _HTML_START.match(text):
        return "HTML", text
    _refuse_unsupported(suffix)
    return "text", text


def _refuse_unsupported(suffix: str) -> None:
    for suffixes, cause in _UNSUPPORTED.items():
        if suffix in suffixes.split():
            raise InputError(f"unsupported format: {cause}")
