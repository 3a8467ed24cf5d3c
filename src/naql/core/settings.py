"""The choices that shape a report. Every report carries them."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from naql.core.errors import InputError
from naql.core.version import __version__

Method = Literal["naql", "vsm", "tfidf", "translate"]
METHODS: tuple[Method, ...] = get_args(Method)

DEFAULT_MIN_WORDS = 10
# PAN corpora leave short overlaps unlabelled.
PAN_MIN_WORDS = 25


@dataclass(frozen=True)
class Settings:
    method: Method = "naql"
    lexical: bool = False
    min_words: int = DEFAULT_MIN_WORDS
    options: dict[str, str] = field(default_factory=dict)
    """A published method's own choices, such as its translator."""
    model: str | None = None
    """The meaning model and revision, where one was used."""
    version: str = __version__

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"unknown method '{self.method}': choose from {', '.join(METHODS)}")
        if self.min_words < 1:
            raise InputError(f"the shortest passage must be at least 1 word, not {self.min_words}")
