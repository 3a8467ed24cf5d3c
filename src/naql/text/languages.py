"""A language is data: one small file in `data/`. Any other language gets defaults."""

from dataclasses import dataclass, field
from functools import cache, cached_property

import Stemmer

from naql.text.folding import fold
from naql.text.scripts import read_data, translation_table

CODES = ("en", "de", "es", "ur", "fa", "hi", "bn")
"""The languages that naql has data for, and was evaluated on."""
UNKNOWN = "und"

_OTHER_RIGHT_TO_LEFT = frozenset({"ar", "arz", "ary", "he", "ps", "sd", "ug", "yi", "dv", "ckb", "pnb"})
_WORD_LISTS = (
    "markers", "openers", "abbreviations", "pronouns", "months", "suffixes",
    "loose_prefixes", "loose_suffixes",
)  # fmt: skip
_SHORTEST_STEM = 3
_STEM_WITHOUT_RULES = 6


@dataclass(frozen=True)
class Language:
    """Its word lists hold folded words. Headings are as written."""

    code: str
    name: str
    script: str = ""
    rtl: bool = False
    markers: frozenset[str] = frozenset()
    """Common words that tell it from the other languages of its script."""
    openers: frozenset[str] = frozenset()
    """Common words that have a capital only at the start of a sentence or a title."""
    abbreviations: frozenset[str] = frozenset()
    pronouns: frozenset[str] = frozenset()
    months: frozenset[str] = frozenset()
    suffixes: frozenset[str] = frozenset()
    """Endings to strip, where Snowball has no stemmer."""
    loose_prefixes: frozenset[str] = frozenset()
    loose_suffixes: frozenset[str] = frozenset()
    quotes: tuple[tuple[str, str], ...] = (("“", "”"), ('"', '"'), ("«", "»"), ("„", "“"), ("「", "」"))
    bibliography: tuple[str, ...] = ()
    spelling: dict[int, str] = field(default_factory=dict, compare=False)
    """From each letter of a foreign keyboard to those of its own that it may stand for, likeliest first."""

    @cached_property
    def _snowball(self) -> Stemmer.Stemmer | None:
        try:
            return Stemmer.Stemmer(self.code, maxCacheSize=0)
        except KeyError:
            return None

    def stem(self, folded: str) -> str:
        if self.suffixes:
            cuts = range(_SHORTEST_STEM, len(folded))
            return next((folded[:cut] for cut in cuts if folded[cut:] in self.suffixes), folded)
        if self._snowball:
            return self._snowball.stemWord(folded) or folded
        return folded if folded.isdigit() else folded[:_STEM_WITHOUT_RULES]


@cache
def language(code: str) -> Language:
    if code not in CODES:
        return Language(code, name=read_data("names").get(code, code), rtl=code in _OTHER_RIGHT_TO_LEFT)
    data = read_data(code)
    data |= {key: frozenset(map(fold, data.get(key, "").split())) for key in _WORD_LISTS}
    data["quotes"] = tuple(map(tuple, data["quotes"]))
    data["bibliography"] = tuple(data["bibliography"])
    data["spelling"] = translation_table(data.get("spelling", {}))
    return Language(code, **data)
