"""What `check` and `collude` do alike before and after they compare."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from threading import Lock
from typing import cast

from naql.api.inputs import Inputs, read_all
from naql.api.sources import Sources
from naql.core.document import Document
from naql.core.errors import InputError
from naql.core.passage import Passage
from naql.core.report import DocumentReport, Report
from naql.core.settings import Method, Settings
from naql.core.workers import Workers
from naql.detect.engine import find_passages
from naql.detect.excerpts import sections
from naql.detect.retrieve import FEW_SOURCES, Query, standouts
from naql.intake.collect import Names
from naql.methods import registry
from naql.semantic.model import load_model
from naql.store.errors import SourceRemovedError
from naql.store.shard import model_stamp
from naql.text.analysis import Text, analyse

_WORDS_ONLY = "Translations were not checked: --lexical compares words only."
_MOST_UNREAD_NAMED = 50


def make_settings(lexical: bool, min_words: int, method: str, options: Mapping[str, str] | None) -> Settings:
    given = {name: str(value) for name, value in (options or {}).items()}
    settings = registry.resolve(Settings(cast(Method, method), lexical, min_words, given))
    return replace(settings, model=model_stamp()) if registry.needs_model(settings) else settings


def fetch_model(pool: Workers) -> None:
    """Fail, or show the download, before the threads start. A cluster's workers fetch their own."""
    if not pool.client:
        load_model()


def read_documents(documents: Inputs, names: Names, pool: Workers) -> list[Document]:
    if read := read_all(documents, names, pool, "Reading"):
        return read
    raise InputError("there is no document to check")


def read_templates(templates: Inputs | None, pool: Workers) -> list[Text]:
    documents = read_all(templates, Names(), pool, "Reading the template")
    for document in documents:
        if document.status == "unreadable":
            raise InputError(f"the template {document.name}: {'; '.join(document.warnings)}")
    return list(map(analyse, documents))


class Finder:
    """Finds a text's passages in the sources, on whichever worker it lands."""

    def __init__(self, settings: Settings, sources: Sources) -> None:
        self.settings, self.sources = settings, sources
        self._haystack = sources.characters()
        self._find: registry.Find | None = None
        self._lock = Lock()

    def __reduce__(self) -> tuple[type, tuple[Settings, Sources]]:
        return Finder, (self.settings, self.sources)

    def prepare(self, pool: Workers) -> None:
        if self.settings.model:
            fetch_model(pool)
        if self.settings.method == "naql":
            if self.settings.model and not pool.client and len(self.sources) > FEW_SOURCES:
                # Among so many sources LaBSE will have something to read, and loads while they are ranked.
                pool.threads.submit(load_model().encoder)
            self.sources.prepare(self.settings.lexical, pool)
        elif not pool.client:
            self._method()

    def search(self, text: Text, left_out: Sequence[str]) -> list[Passage]:
        if self.settings.method != "naql":  # a published method does its own retrieval
            return self.among(text, set(self.sources).difference(left_out))
        try:
            return self._through_index(text, left_out)
        except SourceRemovedError:
            return self._through_index(text, left_out)

    def among(self, text: Text, names: Iterable[str]) -> list[Passage]:
        if self.settings.method != "naql":
            return self._method()(text, sorted(names))
        return find_passages(
            text, map(self.sources.__getitem__, sorted(names)), self.settings, self._haystack
        )

    def _through_index(self, text: Text, left_out: Sequence[str]) -> list[Passage]:
        """Parts only show whether a source is worth reading: passages come from the whole texts."""
        leads = self.sources.candidates(Query(text, self.settings.lexical), left_out)
        excerpts = self.sources.excerpts(leads)
        parts = {name: found for name, lead in leads.items() if (found := sections(text, lead.places))}

        def tried(names: Iterable[str]) -> list[Passage]:
            texts = (analyse(excerpts[name]) if name in excerpts else self.sources[name] for name in names)
            return find_passages(text, texts, self.settings, self._haystack, sections=parts)

        passages = tried(leads)
        fruitful = {name for passage in passages for name in (passage.source, *passage.also_in)}
        # Sources on the same topic can use up the reading that the aligner allows a document.
        crowded_out = {name for name in standouts(leads, text) if name not in fruitful and tried([name])}
        if crowded_out or not fruitful.isdisjoint(excerpts | parts):
            return self.among(text, fruitful | crowded_out)
        return passages

    def _method(self) -> registry.Find:
        with self._lock:
            self._find = self._find or registry.prepare(self.settings)(self.sources, self.sources.keep())
            return self._find


def _unreadable_report(document: Document) -> DocumentReport:
    return DocumentReport(document.name, "unreadable", warnings=document.warnings)


def make_report(
    settings: Settings,
    documents: Sequence[Document],
    found: Iterable[DocumentReport],
    unread: Mapping[str, str],
) -> Report:
    """`found` holds a report for each readable document."""
    by_name = {report.name: report for report in found}
    reports = tuple(by_name.get(document.name) or _unreadable_report(document) for document in documents)
    warnings = [f"The source {name} was not read in full: {cause}" for name, cause in unread.items()]
    if more := len(warnings[_MOST_UNREAD_NAMED:]):
        warnings[_MOST_UNREAD_NAMED:] = [f"Nor were {more:,} more sources."]
    notes = (_WORDS_ONLY,) if settings.lexical else registry.notes(settings)
    return Report(settings, reports, (*notes, *warnings), tuple(unread))
