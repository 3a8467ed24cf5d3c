"""Word documents, as they stand once tracked changes are accepted."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from naql.core.document import Document
from naql.intake.draft import (
    QUOTE_STYLE,
    TINY_POINTS,
    UNKNOWN_FILL,
    Concealment,
    Draft,
    blends_in,
    note_mark,
    raised,
)
from naql.intake.package import Element, Package, attributes, local_name

Properties = dict[str, dict[str, str]]
"""Formatting by the name of its element, each with its attributes."""

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# "Fallback" repeats a text box for older programs.
_PASSED_OVER = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "tblPr", "sectPr", "rt"})
# These draw Hindi or Bangla letters in the places of Latin ones.
_LEGACY_FONT = re.compile(r"kruti ?dev|devlys|chanakya|shusha|preeti|\w+MJ$", re.IGNORECASE)
_HIGHLIGHTS = {"white": "ffffff", "black": "000000"}


def read(data: bytes) -> Document:
    package = Package(data)
    main = _related(package, "").get("officeDocument", "word/document.xml")
    parts = {kind: name for kind, name in _related(package, main).items() if name in package.names}
    reader = _Reader(package.xml(parts["styles"]) if "styles" in parts else None)
    root = package.xml(main)
    reader.blocks(root, _fill(attributes(root.find("{*}background")).get("color")))
    for kind in ("footnote", "endnote"):
        if f"{kind}s" in parts:
            reader.notes(kind, package.xml(parts[f"{kind}s"]))
    document = reader.draft.document()
    warnings = []
    if reader.legacy_characters > 0.05 * len(document.text):
        warnings.append("it is typed in a non-Unicode font such as Kruti Dev or Bijoy. Convert it to Unicode")
    if root.find(".//{*}altChunk") is not None:
        warnings.append("it embeds text in another format. Open it in Word and save it again")
    return document if not warnings else replace(document, status="partly-read", warnings=tuple(warnings))


def _related(package: Package, part: str) -> dict[str, str]:
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in package.names:
        return {}
    return {
        link.get("Type", "").rpartition("/")[2]: posixpath.normpath(
            posixpath.join(folder, link.get("Target", ""))
        ).lstrip("/")
        for link in package.xml(listing)
    }


def _properties(element: Element | None) -> Properties:
    return {} if element is None else {local_name(child): attributes(child) for child in element}


def _value(properties: Properties, name: str, attribute: str = "val") -> str | None:
    return properties.get(name, {}).get(attribute)


def _number(value: str | None) -> float:
    try:
        return float(value or 0)
    except ValueError:
        return 0.0


def _fill(colour: str | None) -> str | None:
    return None if colour == "auto" else colour


def _shading(properties: Properties) -> str | None:
    solid = _value(properties, "shd") == "solid"
    return _fill(_value(properties, "shd", "color" if solid else "fill"))


def _concealment(run: Properties, background: str | None) -> Concealment | None:
    if "vanish" in run and _value(run, "vanish") not in ("0", "false", "off"):
        return "hidden"
    if 0 < _number(_value(run, "sz")) / 2 <= TINY_POINTS:
        return "tiny"
    if (highlight := _value(run, "highlight")) not in (None, "none"):
        background = _HIGHLIGHTS.get(highlight or "", UNKNOWN_FILL)
    else:
        background = _shading(run) or background
    return "white" if blends_in(_value(run, "color"), background) else None


class _Reader:
    def __init__(self, styles: Element | None) -> None:
        self.draft = Draft()
        self.legacy_characters = 0
        listed = [] if styles is None else styles.iterfind("{*}style")
        self._styles = {attributes(style).get("styleId"): style for style in listed}
        self._inherited = cache(self._inherit)
        self._note_numbers: dict[tuple[str, str | None], int] = {}

    def notes(self, kind: str, notes: Element) -> None:
        for note in notes:
            if number := self._note_numbers.get((kind, attributes(note).get("id"))):
                self.draft.write(note_mark(number) + " ")
                self.blocks(note, None)

    def blocks(self, parent: Element, background: str | None) -> None:
        for child in parent:
            name = local_name(child)
            if name == "p":
                self._paragraph(child, background)
            elif name == "tbl":
                self.blocks(child, self._table_shading(child) or background)
            elif name == "tc":
                self.blocks(child, _shading(_properties(child.find("{*}tcPr"))) or background)
            elif name not in _PASSED_OVER and (name != "tr" or child.find("{*}trPr/{*}del") is None):
                self.blocks(child, background)

    def _table_shading(self, table: Element) -> str | None:
        own = _properties(table.find("{*}tblPr"))
        # A table style shades rows by their position, so white text in such a table may well show.
        styles = self._lineage(_value(own, "tblStyle"))
        shaded = any(style.find(".//{*}shd") is not None for style in styles)
        return _shading(own) or (UNKNOWN_FILL if shaded else None)

    def _lineage(self, style_id: str | None) -> list[Element]:
        """A style and those that it is based on, the most general first."""
        lineage: list[Element] = []
        while (style := self._styles.get(style_id)) is not None and style not in lineage:
            lineage.insert(0, style)
            style_id = attributes(style.find("{*}basedOn")).get("val")
        return lineage

    def _inherit(self, style_id: str | None, kind: str) -> Properties:
        merged: Properties = {}
        for style in self._lineage(style_id):
            merged |= _properties(style.find(f"{{*}}{kind}"))
            merged["name"] = attributes(style.find("{*}name"))
        return merged

    def _paragraph(self, paragraph: Element, background: str | None) -> None:
        settings = paragraph.find("{*}pPr")
        own = _properties(settings)
        style = _value(own, "pStyle")
        layout = self._inherited(style, "pPr") | own
        inherited = self._inherited(style, "rPr")
        boxes: list[Element] = []
        for run in _runs(paragraph):
            boxes += self._run(run, inherited, _shading(layout) or background)
        mark = _properties(settings.find("{*}rPr")) if "rPr" in own else {}
        if boxes or not mark.keys() & {"del", "moveFrom"}:
            self._end_paragraph(layout)
        for box in boxes:
            self.blocks(box, UNKNOWN_FILL)

    def _end_paragraph(self, layout: Properties) -> None:
        style = _value(layout, "name") or _value(layout, "pStyle") or ""
        margins = layout.get("ind", {})
        listed = "numPr" in layout or _number(margins.get("hanging")) or "list" in style.lower()
        twips = 0 if listed else _number(margins.get("left") or margins.get("start"))
        self.draft.end_paragraph(quoted=bool(QUOTE_STYLE.search(style)), indent=twips / 20)

    def _run(self, run: Element, inherited: Properties, background: str | None) -> list[Element]:
        """Write a run, and give back the text boxes that are anchored in it."""
        boxes: list[Element] = []
        own = _properties(run.find("{*}rPr"))
        look = inherited | self._inherited(_value(own, "rStyle"), "rPr") | own
        concealment = _concealment(look, background)
        for child in run:
            name = local_name(child)
            if name == "t":
                self._write(child.text or "", look, concealment)
            elif name in _CHARACTERS:
                self.draft.write(_CHARACTERS[name], concealment)
            elif name in ("footnoteReference", "endnoteReference"):
                key = (name.removesuffix("Reference"), attributes(child).get("id"))
                number = self._note_numbers.setdefault(key, len(self._note_numbers) + 1)
                self.draft.write(note_mark(number), concealment)
            elif name == "ruby":
                for base in _runs(child):
                    self._run(base, inherited, background)
            elif name not in _PASSED_OVER:
                boxes += _outermost(child, "txbxContent")
        return boxes

    def _write(self, text: str, look: Properties, concealment: Concealment | None) -> None:
        if _LEGACY_FONT.match(_value(look, "rFonts", "ascii") or ""):
            self.legacy_characters += len(text.encode("ascii", "ignore").replace(b" ", b""))
        self.draft.write(raised(text) if _value(look, "vertAlign") == "superscript" else text, concealment)


def _runs(parent: Element) -> Iterator[Element]:
    return _outermost(parent, "r")


def _outermost(parent: Element, wanted: str) -> Iterator[Element]:
    for child in parent:
        name = local_name(child)
        if name == wanted:
            yield child
        elif name not in _PASSED_OVER:
            yield from _outermost(child, wanted)
