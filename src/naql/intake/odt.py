"""OpenDocument text, as it stands once tracked changes are accepted."""

import re
from functools import cache

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake.causes import LOCKED
from naql.intake.draft import QUOTE_STYLE, TINY_POINTS, UNKNOWN_FILL, Concealment, Draft, blends_in, note_mark
from naql.intake.measures import points
from naql.intake.package import Element, Package, attributes, local_name

Look = dict[str, str]
"""Formatting properties by their names."""

_MANIFEST = "META-INF/manifest.xml"
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_PASSED_OVER = frozenset(
    {
        "tracked-changes",
        "annotation",
        "ruby-text",
        "title",
        "desc",
        "binary-data",
        "object",
        "index-title-template",
    }
)
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_SPACE = re.compile(r"[ \t\r\n]+")


def read(data: bytes) -> Document:
    package = Package(data)
    if _MANIFEST in package.names and b"encryption-data" in package.read(_MANIFEST):
        raise InputError(LOCKED)
    content = package.xml("content.xml")
    body = content.find("{*}body/{*}text")
    if body is None:
        raise InputError("unsupported format: a spreadsheet, drawing or presentation. Export it as PDF")
    reader = _Reader([package.xml("styles.xml"), content] if "styles.xml" in package.names else [content])
    reader.blocks(body, {})
    for number, note in enumerate(reader.notes, 1):
        reader.draft.write(note_mark(number) + " ")
        reader.blocks(note, {})
    return reader.draft.document()


def _concealment(look: Look) -> Concealment | None:
    if look.get("display") == "none":
        return "hidden"
    if points(look.get("font-size"), default=12) <= TINY_POINTS:
        return "tiny"
    colour, background = (look.get(name, "").removeprefix("#") for name in ("color", "background-color"))
    return "white" if blends_in(colour, background) and look.get("use-window-font-color") != "true" else None


class _Reader:
    def __init__(self, parts: list[Element]) -> None:
        self.draft = Draft()
        self.notes: list[Element] = []
        self._styles = {
            attributes(style).get("name"): style for part in parts for style in part.iter("{*}style")
        }
        self._style = cache(self._resolve)

    def _resolve(self, name: str | None) -> Look:
        look: Look = {}
        lineage: list[str] = []
        while name and name not in lineage and (style := self._styles.get(name)) is not None:
            lineage.append(name)
            for properties in style:
                look = {
                    key: value for key, value in attributes(properties).items() if value != "transparent"
                } | look
            name = attributes(style).get("parent-style-name")
        if look.get("fill") not in (None, "none"):
            look["background-color"] = look.get("fill-color", UNKNOWN_FILL)
        return look | {"lineage": " ".join([*lineage, name or ""]).replace("_20_", " ")}

    def _look(self, element: Element, outer: Look) -> Look:
        name = attributes(element).get("style-name")
        return outer | self._style(name) if name else outer

    def blocks(self, parent: Element, outer: Look) -> None:
        for child in parent:
            name = local_name(child)
            if name in ("p", "h"):
                self._paragraph(child, outer)
            elif name not in _PASSED_OVER:
                self.blocks(child, self._within(child, outer))

    def _within(self, block: Element, outer: Look) -> Look:
        """What a list, section or table cell hands down to its paragraphs."""
        look = outer | {"background-color": self._look(block, outer).get("background-color", "")}
        if local_name(block) == "list":
            look["listed"] = "true"
        if attributes(block).get("display") == "none":
            look["display"] = "none"
        return look

    def _paragraph(self, paragraph: Element, outer: Look) -> None:
        look = self._look(paragraph, outer)
        frames: list[Element] = []
        self._inline(paragraph, look, frames)
        is_listed = "listed" in look or look.get("text-indent", "").startswith("-")
        indent = 0.0 if is_listed else points(look.get("margin-left"))
        self.draft.end_paragraph(bool(QUOTE_STYLE.search(look.get("lineage", ""))), indent)
        for frame in frames:
            self.blocks(frame, {"background-color": UNKNOWN_FILL})

    def _inline(self, element: Element, look: Look, frames: list[Element]) -> None:
        concealment = _concealment(look)
        self.draft.write(_SPACE.sub(" ", element.text or ""), concealment)
        for child in element:
            name = local_name(child)
            if name in _CHARACTERS:
                self.draft.write(_CHARACTERS[name], concealment)
            elif name == "note":
                self.notes.append(child)
                self.draft.write(note_mark(len(self.notes)), concealment)
            elif str(child.tag).startswith(_DRAWING):
                frames.append(child)
            elif name == "hidden-text":
                self.draft.write(child.text or "", "hidden")
            elif name not in _PASSED_OVER:
                self._inline(child, self._look(child, look), frames)
            self.draft.write(_SPACE.sub(" ", child.tail or ""), concealment)
