"""What shapes a corpus. Where the papers give a figure, it is the default."""

import json
import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from os import PathLike
from typing import Any

from naql.core.errors import InputError
from naql.intake.plain import read_text

NONE, RANDOM_SHUFFLE, POS_SHUFFLE, SYNONYMS, ADD_DELETE = OBFUSCATIONS = (
    "none", "random-shuffle", "pos-shuffle", "synonyms", "add-delete",
)  # fmt: skip
CROSS_LINGUAL_ONLY = ("target_language", "fragments", "spin", "size_words", "size_weights")
FOR_BOTH = ("seed",)
_INPUTS = ("treebank", "thesaurus", "translator", "written")

Range = tuple[float, float]


def _table(**defaults: Any) -> Any:
    return field(default_factory=defaults.copy)


@dataclass(frozen=True)
class CorpusSettings:
    """A table that names only some of its rows keeps the defaults of the others. Weights are relative."""

    seed: int = 0
    source_percent: float = 50
    plagiarised_percent: float = 50
    fragment_words: Mapping[str, Range] = _table(short=(30, 50), medium=(150, 250), long=(300, 500))
    fragment_weights: Mapping[str, float] = _table(short=1, medium=1, long=1)
    reuse_percent: Mapping[str, Range] = _table(
        little=(5, 20), medium=(20, 50), much=(50, 80), very_much=(80, 100)
    )
    reuse_weights: Mapping[str, float] = _table(little=301, medium=80, much=96, very_much=52)
    obfuscation_weights: Mapping[str, float] = _table(
        **dict(zip(OBFUSCATIONS, (259, 141, 141, 141, 141), strict=True))
    )
    degree_percent: Mapping[str, float] = _table(low=15, medium=35, high=60)
    """How many of the words that an obfuscation could change, it does. The paper gives no figures."""

    target_language: str = "en"
    fragments: int = 540
    spin: float = 80
    """The percentage of the words with a synonym that spinning replaces."""
    size_words: Mapping[str, Range] = _table(small=(1, 50), medium=(51, 100), large=(101, 200))
    size_weights: Mapping[str, float] = _table(small=300, medium=150, large=90)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if callable(setting.default_factory):
                object.__setattr__(
                    self, setting.name, _filled(setting.name, value, setting.default_factory())
                )
            else:
                _check(setting.name, value)

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "CorpusSettings":
        known = [setting.name for setting in fields(cls)]
        for name in values:
            if name in _INPUTS:
                raise InputError(f"'{name}' is an input, not a setting: give it with --{name}")
            if name not in known:
                raise InputError(f"unknown setting '{name}': choose from {', '.join(known)}")
        return cls(**values)

    @classmethod
    def from_toml(cls, path: str | PathLike[str]) -> "CorpusSettings":
        text = read_text(path)
        try:
            return cls.of(tomllib.loads(text))
        except (tomllib.TOMLDecodeError, InputError) as error:
            raise InputError(f"{path}: {error}") from error

    def used(self, cross_lingual: bool) -> dict[str, Any]:
        """Those that shape one kind of corpus."""
        return {
            name: value
            for name, value in asdict(self).items()
            if name in FOR_BOTH or (name in CROSS_LINGUAL_ONLY) == cross_lingual
        }

    def as_toml(self, cross_lingual: bool) -> str:
        """Numbers, lists of them and language codes are written alike in TOML and JSON."""
        lines = []
        for name, value in sorted(
            self.used(cross_lingual).items(), key=lambda item: isinstance(item[1], dict)
        ):
            rows = value if isinstance(value, dict) else {name: value}
            lines += [f"\n[{name}]"] if rows is value else []
            lines += [f"{row} = {json.dumps(cell)}" for row, cell in rows.items()]
        return "\n".join(lines) + "\n"


def _filled(name: str, given: Any, defaults: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(given, Mapping) or given.keys() - defaults.keys():
        raise InputError(f"{name} must be a table with rows from: {', '.join(defaults)}")
    table = defaults | dict(given)
    for row, value in table.items():
        if isinstance(defaults[row], tuple):
            table[row] = _range(f"{name}.{row}", value)
        else:
            _check(f"{name}.{row}", value)
    if not any(table.values()):
        raise InputError(f"{name} are all 0: at least one must be more")
    return table


def _range(name: str, value: Any) -> Range:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError(f"{name} must be two numbers, such as [30, 50], not {value!r}")
    for end in value:
        _check(name, end)
    if value[0] > value[1] or (name.startswith("reuse") and value[0] == value[1] != 100):
        raise InputError(f"{name} must give the lower number first, not {list(value)}")
    return (value[0], value[1])


def _check(name: str, value: Any) -> None:
    kind = name.partition(".")[0]
    is_whole = type(value) is int
    is_number = is_whole or (type(value) is float and math.isfinite(value))
    if kind == "target_language":
        wanted = "a language code such as en"
        is_right = isinstance(value, str) and bool(re.fullmatch("[a-z]{2,3}", value))
    elif kind == "seed":
        wanted, is_right = "a whole number, 0 or more", is_whole and value >= 0
    elif kind == "fragments" or kind.endswith("_words"):
        wanted, is_right = "a whole number from 1 to 1,000,000", is_whole and 1 <= value <= 1_000_000
    elif kind.endswith("_weights"):
        wanted, is_right = "a number, 0 or more", is_number and value >= 0
    else:
        wanted, is_right = "a percentage from 1 to 100", is_number and 1 <= value <= 100
    if not is_right:
        raise InputError(f"{name} must be {wanted}, not {value!r}")
