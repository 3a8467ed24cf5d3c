"""Which script a letter belongs to, and how each script's letters fold."""

import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

DATA = files("naql.text") / "data"
_SAME_SCRIPT = {"Hiragana": "Cjk", "Katakana": "Cjk", "Ideographic": "Cjk"}
SCRIPTS_WITHOUT_SPACES = frozenset({"Cjk", "Thai", "Lao", "Khmer", "Myanmar"})


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def translation_table(replacements: dict[str, str]) -> dict[int, str]:
    return {ord(character): new for old, new in replacements.items() for character in old}


@cache
def script_of(character: str) -> str:
    """The script of a letter, such as "Latin" or "Devanagari"; empty for anything else."""
    if not character.isalpha():
        return ""
    plain = unicodedata.normalize("NFKD", character).strip()[0]
    script = unicodedata.name(plain, "?").replace("-", " ").split()[0].title()
    return _SAME_SCRIPT.get(script, script)


_FOLDING = read_data("scripts")
SAME_LETTER = translation_table(_FOLDING["same_letter"])
LOOK_ALIKES = {twin: latin for latin, twins in _FOLDING["look_alikes"].items() for twin in twins}
"""Each letter that passes for a Latin one, with that letter."""
