"""E-books: their chapters, in the order of the spine."""

import posixpath
import re
from urllib.parse import unquote

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake.draft import Draft
from naql.intake.html import write_page
from naql.intake.package import Package
from naql.intake.plain import decode

_ENCRYPTION = "META-INF/encryption.xml"
# In XHTML these may close themselves; an HTML parser would take the rest of the chapter for their content.
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe|a|span|div|p)\b([^<>]*)/>")


def read(data: bytes) -> Document:
    package = Package(data)
    chapters = _chapters(package)
    if _ENCRYPTION in package.names:
        # Fonts alone are often scrambled, which does no harm.
        locked = package.xml(_ENCRYPTION).iterfind(".//{*}CipherReference")
        if any(unquote(part.get("URI", "")) in chapters for part in locked):
            raise InputError("the book is locked with DRM. Ask for a copy without it")
    draft = Draft()
    for chapter in chapters:
        write_page(_SELF_CLOSED.sub(r"<\1\2></\1>", decode(package.read(chapter))), draft)
    return draft.document()


def _chapters(package: Package) -> list[str]:
    listing = package.xml("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    root = package.xml(listing)
    pages = {
        item.get("id"): posixpath.normpath(
            posixpath.join(posixpath.dirname(listing), unquote(item.get("href")))
        )
        for item in root.iterfind(".//{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    return [pages[name] for entry in root.iterfind(".//{*}itemref") if (name := entry.get("idref")) in pages]
