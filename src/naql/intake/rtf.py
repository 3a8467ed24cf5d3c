"""Rich Text Format. The libraries for it drop footnotes and text boxes, and keep deleted and hidden text."""

import codecs
import re
from dataclasses import dataclass, field, replace

from naql.core.document import Document
from naql.intake import limits
from naql.intake.causes import CUT_SHORT
from naql.intake.draft import QUOTE_STYLE, TINY_POINTS, UNKNOWN_FILL, Concealment, Draft, blends_in, note_mark

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<hex>(?:\\'[0-9a-fA-F]{2})+)"
    rb"|\\(?P<symbol>.)|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_CHARACTERS = {
    "line": "\n", "tab": "\t", "emdash": "—", "endash": "–", "lquote": "‘", "rquote": "’", "ldblquote": "“",
    "rdblquote": "”", "bullet": "•", "emspace": " ", "enspace": " ", "qmspace": " ", "zwj": "\u200d",
    "zwnj": "\u200c", "~": "\xa0", "_": "-", "\\": "\\", "{": "{", "}": "}",
}  # fmt: skip
_PARAGRAPH_ENDS = frozenset({"par", "cell", "nestcell", "row", "sect", "page", "\n", "\r"})
_UNSHOWN = re.compile(
    r"info|pict|object|(header|footer)[lrf]?|fldinst|listtext|pntext|sp|shprslt|annotation|xe|tc"
)
_CODE_PAGES = {
    77: "mac_roman", 128: "cp932", 129: "cp949", 134: "cp936", 136: "cp950", 161: "cp1253", 162: "cp1254",
    163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250",
}  # fmt: skip
_CHARACTER_FORMATS = ("v", "deleted", "cf", "highlight", "chcbpat", "cb", "fs")
_PARAGRAPH_FORMATS = ("s", "li", "fi", "ls", "cbpat", "intbl")
_TABLES = ("fonttbl", "colortbl", "stylesheet")
_DEEPEST = 1000


@dataclass
class _Group:
    """What a pair of braces scopes: where its text goes, and its control words' values."""

    destination: str = "body"
    values: dict[str, int] = field(default_factory=dict)


Run = tuple[str, Concealment | None] | tuple[None, tuple[bool, float]]
"""Text with its concealment, or the end of a paragraph with whether it is quoted and its indent."""


def read(data: bytes) -> Document:
    reader = _Reader()
    is_whole = reader.read(data)
    draft = Draft()
    for runs in reader.runs.values():
        for run in runs:
            if run[0] is None:
                draft.end_paragraph(*run[1])
            else:
                draft.write(run[0], run[1])
        draft.end_paragraph()
    document = draft.document()
    return document if is_whole else replace(document, status="partly-read", warnings=(CUT_SHORT,))


class _Reader:
    def __init__(self) -> None:
        self.runs: dict[str, list[Run]] = {"body": [], "shptxt": [], "footnote": []}
        self._groups = [_Group()]
        self._encoding = "cp1252"
        self._font_encodings: dict[int, str] = {}
        self._colours: list[str | None] = []
        self._quote_styles: set[int] = set()
        self._notes = self._to_skip = self._high_surrogate = 0
        self._is_optional = False

    def read(self, data: bytes) -> bool:
        """Whether the outermost group was closed."""
        position = data.find(b"{")
        while token := _TOKEN.search(data, position):
            position = token.end()
            if word := token["word"]:
                number = int(token["number"]) if token["number"] else None
                position += max(0, number or 0) if word == b"bin" else 0
                self._control(word.decode(), number)
            elif token["symbol"]:
                self._control(token["symbol"].decode("latin-1"), None)
            elif token["brace"]:
                self._brace(token["brace"])
                if len(self._groups) == 1 and b"}" not in data[position : position + 4096]:
                    return True
            else:
                self._bytes(token["text"] or bytes.fromhex(token["hex"].replace(b"\\'", b"").decode()))
        return len(self._groups) == 1

    def _brace(self, brace: bytes) -> None:
        self._to_skip = 0
        group = self._groups[-1]
        if brace == b"{":
            self._groups.append(_Group(group.destination, group.values.copy()))
            limits.refuse_above(len(self._groups), _DEEPEST, "groups inside one another")
        elif len(self._groups) > 1:
            self._groups.pop()
            if group.destination != self._groups[-1].destination and group.destination in self.runs:
                self.runs[group.destination].append((None, (False, 0.0)))

    def _control(self, word: str, number: int | None) -> None:
        group = self._groups[-1]
        is_optional, self._is_optional = self._is_optional, word == "*"
        if group.destination == "unshown":
            return
        if word in _TABLES or word in ("footnote", "shptxt"):
            self._enter(word)
        elif (is_optional and word != "shpinst") or _UNSHOWN.fullmatch(word):
            group.destination = "unshown"
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word in _PARAGRAPH_ENDS:
            self._end_paragraph()
        elif word == "u" and number is not None:
            self._unicode(number % 0x10000)
        elif word in ("plain", "pard"):
            for name in _CHARACTER_FORMATS if word == "plain" else _PARAGRAPH_FORMATS:
                group.values.pop(name, None)
        else:
            self._set(word, 1 if number is None else number)

    def _enter(self, destination: str) -> None:
        if destination == "footnote":
            self._notes += 1
            self._write(note_mark(self._notes))
            self.runs[destination].append((note_mark(self._notes) + " ", None))
        self._groups[-1].destination = destination

    def _set(self, word: str, number: int) -> None:
        values = self._groups[-1].values
        if word in (*_CHARACTER_FORMATS, *_PARAGRAPH_FORMATS, "f", "deff", "uc", "red", "green", "blue"):
            values[word] = number
        elif word == "fcharset" and number in _CODE_PAGES:
            self._font_encodings[values.get("f", 0)] = _CODE_PAGES[number]
        elif word == "ansicpg":
            try:
                self._encoding = codecs.lookup(f"cp{number}").name
            except LookupError:
                return

    def _unicode(self, unit: int) -> None:
        self._to_skip = max(0, self._groups[-1].values.get("uc", 1))
        if 0xD800 <= unit < 0xDC00:
            self._high_surrogate = unit
        else:
            units = chr(self._high_surrogate) + chr(unit) if self._high_surrogate else chr(unit)
            self._write(units.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
            self._high_surrogate = 0

    def _bytes(self, data: bytes) -> None:
        group = self._groups[-1]
        data, self._to_skip = data[self._to_skip :], max(0, self._to_skip - len(data))
        if group.destination == "colortbl":
            for _ in range(data.count(b";")):
                channels = [
                    group.values.pop(name) % 256 for name in ("red", "green", "blue") if name in group.values
                ]
                self._colours.append(bytes(channels).hex() or None)
        elif group.destination == "stylesheet":
            if "s" in group.values and QUOTE_STYLE.search(data.decode("latin-1")):
                self._quote_styles.add(group.values["s"])
        elif data and group.destination in self.runs:
            font = group.values.get("f", group.values.get("deff", 0))
            self._write(data.decode(self._font_encodings.get(font, self._encoding), "replace"))

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        if group.destination in self.runs and not group.values.get("deleted"):
            self.runs[group.destination].append((text, self._concealment(group)))

    def _end_paragraph(self) -> None:
        values, destination = self._groups[-1].values, self._groups[-1].destination
        if destination in self.runs and not values.get("deleted"):
            indent = 0 if "ls" in values or values.get("fi", 0) < 0 else values.get("li", 0) / 20
            self.runs[destination].append((None, (values.get("s") in self._quote_styles, indent)))

    def _concealment(self, group: _Group) -> Concealment | None:
        values = group.values
        if values.get("v"):
            return "hidden"
        if 0 < values.get("fs", 24) / 2 <= TINY_POINTS:
            return "tiny"
        if not values.get("cf"):
            return None
        fills = (self._colour(values.get(name, 0)) for name in ("highlight", "chcbpat", "cb", "cbpat"))
        ground = UNKNOWN_FILL if "intbl" in values or group.destination == "shptxt" else None
        return "white" if blends_in(self._colour(values["cf"]), next(filter(None, fills), ground)) else None

    def _colour(self, index: int) -> str | None:
        return self._colours[index] if 0 < index < len(self._colours) else None
