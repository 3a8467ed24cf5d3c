"""Every method behind one signature: `prepare(settings)(sources)(text)` gives the text's passages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

from naql.core.errors import InputError
from naql.core.passage import Passage
from naql.core.settings import Settings
from naql.methods.kept import Keep as Keep
from naql.methods.options import NONE, Options, TfidfOptions, TranslateOptions, VsmOptions, read_options

if TYPE_CHECKING:
    from naql.methods.cases import Case
    from naql.text.analysis import Text

_OPTIONS: dict[str, type[Options]] = {
    "naql": Options,
    "vsm": VsmOptions,
    "tfidf": TfidfOptions,
    "translate": TranslateOptions,
}


class Find(Protocol):
    def __call__(self, text: Text, among: Iterable[str] | None = None, /) -> list[Passage]:
        """Ordered passages that do not overlap, from the sources named in `among`, or from all."""


class Method(Protocol):
    def __call__(self, sources: Mapping[str, Text], keep: Keep | None = None, /) -> Find: ...


def parse_options(written: Iterable[str]) -> dict[str, str]:
    """From `NAME=VALUE`, as a command line gives them."""
    options = {}
    for option in written:
        name, _, value = option.partition("=")
        if not name or not value:
            raise InputError(f"an option is written NAME=VALUE, not '{option}'")
        options[name] = value
    return options


def resolve(settings: Settings) -> Settings:
    """Check the method's options, and spell out the defaults so that a report carries them all."""
    return replace(settings, options=_options(settings).as_strings())


def needs_model(settings: Settings) -> bool:
    """Whether the run is sure to use the meaning model. A gloss loads it only on meeting two languages."""
    return (settings.method == "naql" and not settings.lexical) or settings.options.get(
        "thesaurus"
    ) == "table"


def notes(settings: Settings) -> tuple[str, ...]:
    """What the reader of a report must know about its method."""
    if settings.method == "naql" or settings.lexical:
        return ()
    translator = resolve(settings).options.get("translator", NONE)
    if translator == NONE:
        return (f"Translations were not checked: the method '{settings.method}' compared words only.",)
    if translator == "gloss":
        return ("Any texts in different languages were compared through a word gloss, not a translation.",)
    return (f"Any texts in different languages were compared in English, translated by {translator}.",)


def prepare(settings: Settings) -> Method:
    """Load what the method needs whatever the sources, such as its translator."""
    options = _options(settings)
    finder: Callable[[Mapping[str, Text], Keep | None], Callable[[Text, set[str]], list[Case]]]
    if isinstance(options, VsmOptions):
        from naql.methods.vsm import Vsm

        finder = Vsm(options).against
    elif isinstance(options, TfidfOptions):
        from naql.methods.tfidf import Tfidf

        finder = Tfidf(options).against
    elif isinstance(options, TranslateOptions):
        from naql.methods.translated import TranslateAndCompare

        finder = TranslateAndCompare(options).against
    else:
        return lambda sources, keep=None: partial(_find_own, settings, sources)
    return lambda sources, keep=None: partial(_find_published, settings, sources, finder(sources, keep))


def _find_own(
    settings: Settings, sources: Mapping[str, Text], text: Text, among: Iterable[str] | None = None
) -> list[Passage]:
    from naql.detect.engine import find_passages

    return find_passages(text, (sources[name] for name in (sources if among is None else among)), settings)


def _find_published(
    settings: Settings,
    sources: Mapping[str, Text],
    find_cases: Callable[[Text, set[str]], list[Case]],
    text: Text,
    among: Iterable[str] | None = None,
) -> list[Passage]:
    from naql.methods.cases import as_passages

    cases = find_cases(text, set(sources if among is None else among))
    return as_passages(text, sources, cases, settings.min_words)


def _options(settings: Settings) -> Options:
    given = dict(settings.options)
    if settings.lexical and hasattr(_OPTIONS[settings.method], "translator"):
        given.setdefault("translator", NONE)
    if settings.lexical and (given.get("translator", NONE) != NONE or given.get("thesaurus") == "table"):
        raise InputError("--lexical compares words only, so it takes no translator and no thesaurus=table")
    return read_options(_OPTIONS[settings.method], given, settings.method)
