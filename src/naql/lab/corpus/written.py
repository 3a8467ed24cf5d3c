"""Texts that people wrote for a corpus: paraphrases of a fragment, and independent texts on its topic."""

import io
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from os import PathLike

from naql.core.errors import InputError
from naql.intake.entry import well_formed
from naql.intake.plain import read_text

PARAPHRASE, INDEPENDENT = WRITTEN_LEVELS = ("paraphrase", "independent")


@dataclass(frozen=True)
class Prompt:
    """A fragment to write about."""

    source: str
    source_language: str
    words: int
    domain: str
    topic: list[str]
    """Key words. They are all that the writer of an independent text sees of the source."""
    rendering: str
    """The source in the language that volunteers write in, against which overlap is measured."""
    translator: str
    """What made the rendering; empty where the source needed none."""


@dataclass(frozen=True)
class Written:
    level: str
    source: str
    """The fragment itself, which the writer was shown."""
    text: str
    domain: str = ""

    def __post_init__(self) -> None:
        if self.level not in WRITTEN_LEVELS:
            raise InputError(f'its "level" must be "{PARAPHRASE}" or "{INDEPENDENT}", not {self.level!r}')
        for name in ("source", "text"):
            if not any(map(str.isalnum, getattr(self, name))):
                raise InputError(f'its "{name}" is missing, or holds no words')


def read_written(path: str | PathLike[str]) -> list[Written]:
    """JSON Lines with `level`, `source`, `text` and perhaps `domain`."""
    texts = []
    for number, line in enumerate(io.StringIO(read_text(path), newline=None), 1):
        if line.strip():
            try:
                texts.append(_written(line))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from error
    if not texts:
        raise InputError(f"{path}: holds no texts")
    return texts


def as_json_lines(texts: Iterable[Written]) -> str:
    return "".join(json.dumps(asdict(text), ensure_ascii=False) + "\n" for text in texts)


def _written(line: str) -> Written:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError('not a JSON object with "level", "source" and "text"')
    values = (well_formed(str(record.get(name) or "")) for name in ("level", "source", "text", "domain"))
    return Written(*(value.strip() for value in values))
