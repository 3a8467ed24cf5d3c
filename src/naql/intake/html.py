"""Web pages and Markdown."""

import re
from collections import defaultdict
from typing import NamedTuple

from lxml import etree

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake.draft import TINY_POINTS, UNKNOWN_FILL, Concealment, Draft, blends_in, note_mark
from naql.intake.measures import points
from naql.intake.package import Element

_BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl",
    "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header",
    "hr", "legend", "li", "main", "nav", "ol", "option", "p", "pre", "section", "summary", "table", "td",
    "th", "tr", "ul",
})  # fmt: skip
_UNSHOWN = frozenset({"title", "script", "style", "template", "noscript", "del", "rt", "rp", "annotation"})
_SPACE = re.compile(r"[ \t\r\n\f]+")
_SIMPLE_SELECTOR = re.compile(r"\w*(?:[.#][\w-]+)?")
_NAMED_COLOURS = {"white": "ffffff", "black": "000000"}
_NO_FILL = ("transparent", "none", "inherit", "initial")


class _Look(NamedTuple):
    colour: str | None = None
    background: str | None = None
    concealment: Concealment | None = None
    quoted: bool = False
    preformatted: bool = False
    indent: float = 0.0


def read(markup: str) -> Document:
    draft = Draft()
    write_page(markup, draft)
    return draft.document()


def read_markdown(source: str) -> Document:
    from markdown_it import MarkdownIt

    renderer = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    numbers: dict[str, int] = {}
    # CommonMark has no footnotes, and would take a note's text for a link's address.
    source = re.sub(
        r"\[\^([^\]\s]{1,40})\]:?",
        lambda note: note_mark(numbers.setdefault(note[1], len(numbers) + 1)),
        source,
    )
    # A tag in Markdown prose is seldom meant as one, and must not swallow what follows.
    return read(re.sub(r"<(?=/?(?:script|style|title|textarea)\b)", "&lt;", renderer.render(source)))


def write_page(markup: str, draft: Draft) -> None:
    # libxml2 would drop whatever follows these end tags, though browsers show it.
    markup = re.sub(r"</(?:body|html)\s*>", "", markup, flags=re.IGNORECASE)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser) if markup.strip() else None
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise InputError("its elements are nested too deeply to read. Save it as text")
    if root is not None:
        _Writer(root, draft).write(root)


class _Writer:
    def __init__(self, root: Element, draft: Draft) -> None:
        self._draft = draft
        self._rules: defaultdict[str, dict[str, str]] = defaultdict(dict)
        # Under a stylesheet that is not here, or selectors that are not followed, the ground may be dark.
        self._knows_ground = not root.xpath("//link[contains(@rel, 'stylesheet')]")
        for sheet in root.iter("style"):
            self._learn(sheet.text or "")

    def write(self, root: Element) -> None:
        looks = [_Look(background=None if self._knows_ground else UNKNOWN_FILL)]
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if element.tag in _BLOCKS:
                self._draft.end_paragraph(looks[-1].quoted, looks[-1].indent)
            if event == "end":
                looks.pop()
                self._text("”" if element.tag == "q" else None, looks[-1])
                self._text(element.tail, looks[-1])
                continue
            looks.append(self._look(element, looks[-1]))
            if element.tag in _UNSHOWN:
                walk.skip_subtree()
            elif element.tag == "br":
                self._draft.write("\n", looks[-1].concealment)
            elif element.getparent() is not None and _is_note_mark(element):
                self._text(note_mark(int(element.text)), looks[-1])
            else:
                self._text(("“" if element.tag == "q" else "") + (element.text or ""), looks[-1])
        self._draft.end_paragraph()

    def _text(self, text: str | None, look: _Look) -> None:
        if text:
            concealment = look.concealment or ("white" if blends_in(look.colour, look.background) else None)
            self._draft.write(text if look.preformatted else _SPACE.sub(" ", text), concealment)

    def _learn(self, sheet: str) -> None:
        depth = 0
        for rule in re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet, flags=re.DOTALL).split("}"):
            *heads, body = rule.split("{")
            depth = max(0, depth + len(heads) - 1)
            selectors = [selector.strip() for selector in heads[-1].split(",")] if heads else []
            for selector in selectors:
                if not depth and _SIMPLE_SELECTOR.fullmatch(selector):
                    self._rules[selector] |= _declarations(body)
                elif "background" in body:
                    self._knows_ground = False

    def _style(self, element: Element) -> dict[str, str]:
        tag = str(element.tag)
        style = {name: element.get(old) for old, name in (("color", "color"), ("bgcolor", "background"))}
        style = {name: value.lower() for name, value in style.items() if value}
        if self._rules:
            names = [f".{name}" for name in element.get("class", "").split()] + [f"#{element.get('id')}"]
            for selector in (tag, *names, *(tag + name for name in names)):
                style |= self._rules.get(selector, {})
        return style | _declarations(element.get("style", ""))

    def _look(self, element: Element, outer: _Look) -> _Look:
        style = self._style(element)
        concealment = outer.concealment
        if (
            style.get("display") == "none"
            or style.get("visibility") == "hidden"
            or "hidden" in element.attrib
        ):
            concealment = "hidden"
        elif "font-size" in style and concealment != "hidden":
            concealment = "tiny" if points(style["font-size"], default=12) <= TINY_POINTS else None
        fill = style.get("background-color") or style.get("background") or style.get("background-image")
        margin = max(points(style.get(side)) for side in ("margin-left", "padding-left"))
        if style.get("text-indent", "").startswith("-"):
            margin = 0.0
        return _Look(
            colour=_colour(style["color"]) if "color" in style else outer.colour,
            background=_colour(fill) if fill and fill not in _NO_FILL else outer.background,
            concealment=concealment,
            quoted=outer.quoted or element.tag == "blockquote",
            preformatted=outer.preformatted or element.tag == "pre",
            indent=margin if element.tag == "p" else outer.indent,
        )


def _is_note_mark(element: Element) -> bool:
    is_raised = "sup" in (element.tag, element.getparent().tag)
    return is_raised and bool(re.fullmatch(r"[1-9]\d{0,2}", element.text or ""))


def _declarations(block: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in block.lower().split(";") if ":" in declaration)
    return {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}


def _colour(value: str) -> str:
    """Six hex digits, or else something that matches no other colour."""
    if found := re.fullmatch(r"rgb\((\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3})\)", value):
        return "".join(f"{min(255, int(channel)):02x}" for channel in found.groups())
    if re.fullmatch(r"#\w{3}", value):
        return "".join(2 * digit for digit in value[1:])
    return _NAMED_COLOURS.get(value, value.removeprefix("#"))
