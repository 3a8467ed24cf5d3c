"""Comparing across languages as the papers do: where two texts differ, both are read in English."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

from naql.core.document import Span
from naql.core.errors import InputError
from naql.core.progress import track
from naql.methods.options import NONE
from naql.text.analysis import Text, analyse
from naql.text.languages import UNKNOWN
from naql.translate import Translation, make_translator

ENGLISH = "en"
Index = TypeVar("Index")


class View(NamedTuple):
    """A text as it is compared: itself, or its translation."""

    text: Text
    translation: Translation | None = None

    def original_span(self, words: Span) -> Span:
        span = self.text.characters_of(words)
        return self.translation.original_span(span) if self.translation else span


class Bridge:
    def __init__(self, translator_spec: str) -> None:
        self._translator = None if translator_spec == NONE else make_translator(translator_spec)
        self._lock = Lock()

    def spans(self, first: str, second: str) -> bool:
        """Whether texts in these two languages are compared in English."""
        return self._translator is not None and first != second and UNKNOWN not in (first, second)

    def in_english(self, text: Text) -> View:
        if text.language == ENGLISH:
            return View(text)
        with self._lock:
            return text.derived(self._translate)

    def _translate(self, text: Text) -> View:
        assert self._translator
        translation = self._translator.translate(text, ENGLISH)
        english = analyse(translation.document)
        if english.language == text.language and not self._translator.is_gloss:
            raise InputError(
                f"{translation.translator} left {text.document.name} in '{text.language}': "
                "give a translator from that language into English"
            )
        return View(english, translation)


class Shelf(NamedTuple, Generic[Index]):
    """The sources of one language, as they are or in English, and a method's index of them."""

    names: list[str]
    view: Callable[[str], View]
    indexed: Index


class Shelves(Generic[Index]):
    """Sources are translated and indexed when a document first needs them so."""

    def __init__(
        self, sources: Mapping[str, Text], bridge: Bridge, build: Callable[[Iterable[Text]], Index]
    ) -> None:
        self._sources, self._bridge, self._build = sources, bridge, build
        self._names: dict[str, list[str]] = defaultdict(list)
        for name in sorted(sources):
            self._names[sources[name].language].append(name)
        self._shelves: dict[tuple[str, bool], Shelf[Index]] = {}
        self._lock = Lock()

    def facing(self, text: Text) -> Iterator[tuple[View, Shelf[Index]]]:
        """Each shelf, with the view of `text` that is in the same language."""
        for language in self._names:
            is_bridged = self._bridge.spans(text.language, language)
            shelf = self._shelf(language, is_bridged and language != ENGLISH)
            yield self._bridge.in_english(text) if is_bridged else View(text), shelf

    def _shelf(self, language: str, is_translated: bool) -> Shelf[Index]:
        with self._lock:
            if (language, is_translated) not in self._shelves:
                names = self._names[language]
                view = self._translated(names).__getitem__ if is_translated else self._as_it_is
                index = self._build(view(name).text for name in names)
                self._shelves[language, is_translated] = Shelf(names, view, index)
            return self._shelves[language, is_translated]

    def _as_it_is(self, name: str) -> View:
        return View(self._sources[name])

    def _translated(self, names: list[str]) -> dict[str, View]:
        listed = track(names, "Translating sources") if len(names) > 1 else names
        return {name: self._bridge.in_english(self._sources[name]) for name in listed}
