"""The zip of XML parts that a DOCX, ODT or EPUB is."""

import io
import zipfile
from typing import TypeAlias

from lxml import etree

from naql.core.errors import InputError
from naql.intake import limits

Element: TypeAlias = etree._Element


def parse_xml(data: bytes) -> Element:
    return etree.fromstring(
        data, etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
    )


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attributes(element: Element | None) -> dict[str, str]:
    return {} if element is None else {key.rpartition("}")[2]: value for key, value in element.items()}


class Package:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._expanded = 0
        self.names = frozenset(self._zip.namelist())

    def read(self, name: str) -> bytes:
        if name not in self.names:
            raise InputError(f"the file is damaged: its part {name} is missing. Ask for a new copy")
        member = self._zip.getinfo(name)
        self._expanded += member.file_size
        limits.refuse_above(self._expanded, limits.MARKUP_BYTES, "bytes of markup")
        with self._zip.open(member) as part:
            return part.read(member.file_size)

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name))
