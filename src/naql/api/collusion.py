"""`naql.collude`. The index chooses pairs, and each pair is aligned once, for both of its documents."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from naql.api.inputs import Inputs
from naql.api.run import Finder, make_report, make_settings, read_documents, read_templates
from naql.api.sources import Sources, gather_sources
from naql.core.document import Document, Span
from naql.core.errors import InputError
from naql.core.passage import Passage
from naql.core.progress import track
from naql.core.report import DocumentReport, Report
from naql.core.settings import DEFAULT_MIN_WORDS, Settings
from naql.core.workers import Workers, workers
from naql.detect.engine import find_passages
from naql.detect.overlaps import resolve
from naql.detect.retrieve import SPARING, Leads, Query
from naql.detect.sharing import groups_of, mirrored, strongest_first, without
from naql.detect.summary import document_report
from naql.intake.collect import Names
from naql.methods.options import NONE
from naql.store.collection import Loose
from naql.text.analysis import Text


def collude(
    documents: Inputs,
    against: Inputs | None = None,
    *,
    lexical: bool = False,
    min_words: int = DEFAULT_MIN_WORDS,
    template: Inputs | None = None,
    method: str = "naql",
    options: Mapping[str, str] | None = None,
    cluster: str | None = None,
) -> Report:
    """Compare the documents with each other, and group those that share text.

    The template, and whatever two documents took from a source in `against`, is no sign of collusion and is
    set aside. The arguments are those of `check`.
    """
    settings = make_settings(lexical, min_words, method, options)
    with workers(cluster) as pool:
        names = Names()
        checked = read_documents(documents, names, pool)
        readable = [document for document in checked if document.status != "unreadable"]
        if len(readable) < 2:
            causes = [
                f" ({each.name}: {each.warnings[0]})" for each in checked if each.status == "unreadable"
            ]
            raise InputError(f"collusion takes at least two documents that can be read{''.join(causes[:1])}")
        sources, unread = gather_sources(against, checked, names, pool)
        # A library may hold these very documents, and what they share must not pass for a source's.
        theirs = sorted({name for document in readable for name in sources.own_work(document)})
        comparison = _Comparison(
            Finder(settings, Sources([Loose(readable)])),
            Finder(settings, sources) if sources else None,
            theirs,
            read_templates(template, pool),
        )
        report = make_report(settings, checked, comparison.run(readable, pool), unread)
    return replace(report, groups=groups_of(report.documents))


class _Plan(NamedTuple):
    partners: Leads
    taken: list[Passage]
    """From the sources."""
    aside: list[Span]
    """That, and the template's text, in order."""
    own_work: list[str]


class _Partner(NamedTuple):
    name: str
    aside: list[Span]
    by_words_alone: bool


class _Task(NamedTuple):
    name: str
    aside: list[Span]
    partners: list[_Partner]


@dataclass(frozen=True)
class _Comparison:
    classmates: Finder
    outside: Finder | None
    not_outside: list[str]
    templates: list[Text]

    def run(self, documents: Sequence[Document], pool: Workers) -> list[DocumentReport]:
        self.classmates.prepare(pool)
        if self.classmates.settings.method != "naql":
            self.classmates.sources.prepare(self._is_lexical, pool)
        if self.outside:
            self.outside.prepare(pool)
        names = [document.name for document in documents]
        plans = dict(
            zip(names, track(pool.map(self._plan, names), "Choosing pairs", len(names)), strict=True)
        )
        tasks = _pairs(documents, plans)
        shared = defaultdict(list)
        for found in track(pool.map(self._align, tasks), "Comparing", len(tasks)):
            for name, passage in found:
                shared[name].append(passage)
        results = [(name, plans[name], shared[name]) for name in names]
        return list(track(pool.map(self._report, results), "Reporting", len(names)))

    @property
    def _is_lexical(self) -> bool:
        settings = self.classmates.settings
        return settings.model is None and settings.options.get("translator", NONE) == NONE

    def _plan(self, name: str) -> _Plan:
        sources = self.classmates.sources
        text = sources[name]
        taken = self.outside.search(text, self.not_outside) if self.outside else []
        wanted = np.ones(len(text), bool)
        for passage in (*taken, *find_passages(text, self.templates, Settings(lexical=True))):
            wanted[slice(*text.words_in(passage.span))] = False
        own_work = sources.own_work(text.document)
        partners = sources.candidates(Query(text, self._is_lexical, wanted, SPARING), own_work)
        runs = np.flatnonzero(np.diff(wanted, prepend=True, append=True)).reshape(-1, 2).tolist()
        aside = [text.characters_of(Span(*run)) for run in runs]
        return _Plan(partners, taken, aside, [other for other in own_work if other != name])

    def _align(self, task: _Task) -> list[tuple[str, Passage]]:
        name, aside, partners = task
        sources, settings = self.classmates.sources, self.classmates.settings
        min_words = settings.min_words
        text, found = sources[name], []
        for partner, their_aside, by_words_alone in partners:
            other = sources[partner]
            # Words alone are far cheaper, and most such pairs share only a topic and the template.
            if by_words_alone and settings.model:
                by_words = find_passages(text, [other], replace(settings, lexical=True))
                if not any(without(text, by_words, aside, min_words)):
                    continue
            for ours in without(text, self.classmates.among(text, [partner]), aside, min_words):
                for theirs in without(other, [mirrored(ours, text, other)], their_aside, min_words):
                    is_whole = theirs.span == ours.source_span
                    found += [(partner, theirs), (name, ours if is_whole else mirrored(theirs, other, text))]
        return found

    def _report(self, result: tuple[str, _Plan, list[Passage]]) -> DocumentReport:
        name, plan, shared = result
        text = self.classmates.sources[name]
        passages = resolve(text, strongest_first(shared), self.classmates.settings.min_words)
        report = document_report(text, passages, self.templates, plan.own_work)
        if not plan.taken:
            return report
        sources = tuple(dict.fromkeys(passage.source for passage in plan.taken))
        note = f"text that it shares with {', '.join(sources)} was set aside: `naql check` shows it"
        return replace(report, warnings=(*report.warnings, note), set_aside=sources)


def _pairs(documents: Sequence[Document], plans: Mapping[str, _Plan]) -> list[_Task]:
    """Each pair once, under the document whose text sorts first: neither names nor order change a match."""
    ordered = [document.name for document in sorted(documents, key=lambda each: (each.text, each.name))]
    places = {name: place for place, name in enumerate(ordered)}
    later: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    for name, plan in plans.items():
        for partner, lead in plan.partners.items():
            first, second = sorted((name, partner), key=places.__getitem__)
            later[first][second] = later[first].get(second, True) and lead.by_words_alone
    aside = {name: plan.aside for name, plan in plans.items()}
    return [
        _Task(
            name,
            aside[name],
            [_Partner(other, aside[other], alone) for other, alone in others.items()],
        )
        for name, others in later.items()
    ]
