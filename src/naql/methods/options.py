"""Each published method's parameters. The defaults are the paper's, unless marked as ours."""

from collections.abc import Mapping
from dataclasses import Field, asdict, dataclass, field, fields
from typing import Any, TypeVar

from naql.core.errors import InputError

NONE = "none"


def _one_of(default: str, *others: str) -> Any:
    return field(default=default, metadata={"choices": (default, *others)})


def _within(default: float, least: float, most: float) -> Any:
    return field(default=default, metadata={"range": (least, most)})


@dataclass(frozen=True)
class Options:
    """naql's own method has none."""

    def as_strings(self) -> dict[str, str]:
        return {name.replace("_", "-"): str(value) for name, value in asdict(self).items()}


@dataclass(frozen=True)
class VsmOptions(Options):
    translator: str = "gloss"
    thesaurus: str = NONE
    most_sources: int = _within(250, 1, 1_000_000)
    fewest_sources: int = _within(20, 0, 1_000_000)
    source_cosine: float = _within(0.01, 0, 1)
    seed_words: int = _within(7, 1, 100)
    window_words: int = _within(25, 1, 200)
    threshold: float = _within(0.5, 0, 1)
    failing_windows: int = _within(8, 1, 100)
    merge_characters: int = _within(500, 0, 1_000_000)
    clean_characters: int = _within(160, 0, 1_000_000)


@dataclass(frozen=True)
class TfidfOptions(Options):
    measure: str = _one_of("cosine", "jaccard")
    threshold: float = _within(0.7, 0, 1)


@dataclass(frozen=True)
class TranslateOptions(Options):
    """The paper scores pairs of short texts and sets no threshold, so all but the measures are ours."""

    translator: str = "gloss"
    measure: str = _one_of("containment", "lcs")
    n: int = _within(1, 1, 5)
    threshold: float = _within(0.5, 0, 1)
    sentence_words: int = _within(8, 1, 100)
    merge_sentences: int = _within(2, 0, 100)


Chosen = TypeVar("Chosen", bound=Options)


def read_options(kind: type[Chosen], given: Mapping[str, object], method: str) -> Chosen:
    known = {option.name.replace("_", "-"): option for option in fields(kind)}
    values = {}
    for written, value in given.items():
        name = written.replace("_", "-")
        if name not in known:
            choices = f"it has {', '.join(known)}" if known else "options are for the published methods"
            raise InputError(f"the method '{method}' has no option '{written}': {choices}")
        values[known[name].name] = _value(name, str(value), known[name])
    return kind(**values)


def _value(name: str, written: str, option: Field[Any]) -> object:
    if choices := option.metadata.get("choices"):
        if written not in choices:
            raise InputError(f"the option '{name}' must be {' or '.join(choices)}, not '{written}'")
    elif limits := option.metadata.get("range"):
        number_of = int if option.type is int else float
        try:
            if limits[0] <= (number := number_of(written)) <= limits[1]:
                return number
        except ValueError:
            pass
        kind = "a whole number" if number_of is int else "a number"
        raise InputError(
            f"the option '{name}' must be {kind} from {limits[0]} to {limits[1]}, not '{written}'"
        )
    return written
