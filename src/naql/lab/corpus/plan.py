"""Choosing the suspicious documents that get cases, and the fragments that go into each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from math import inf
from random import Random
from typing import NamedTuple

from naql.lab.corpus.prose import Fragment, Prose
from naql.lab.corpus.quota import Quota
from naql.lab.corpus.settings import CorpusSettings, Range

MOST_CASES = 30
SOURCES_TRIED = 24
_SOURCES_SCREENED = 200
_RUNS_TRIED = 12


class Plan(NamedTuple):
    band: str
    kept: int
    """How many of the host's sentences stay. It is cut short only where no fragments could outweigh it."""
    fragments: list[tuple[Fragment, str]]
    """Each with the name of its length."""


class Planner:
    def __init__(
        self, sources: Mapping[Prose, Sequence[Prose]], settings: CorpusSettings, random: Random
    ) -> None:
        """`sources` gives, for each suspicious document, the sources of its cluster."""
        self._sources = sources
        self._settings = settings
        self._random = random
        self._lengths = Quota(settings.fragment_weights)
        self._partners: dict[Prose, list[Prose]] = {}

    def partners(self, host: Prose) -> list[Prose]:
        """Sources in its language with which it shares no text yet, so that the truth is the whole truth."""
        if host not in self._partners:
            sources = self._random.sample(
                self._sources[host], min(len(self._sources[host]), _SOURCES_SCREENED)
            )
            usable = (one for one in sources if one.language == host.language and not one.shares_text(host))
            self._partners[host] = list(islice(usable, SOURCES_TRIED))
        return self._partners[host]

    def plan(self, wanted: Mapping[str, int]) -> dict[Prose, Plan]:
        """Fill each band with its number of hosts. What one band cannot take, the others take if they can."""
        hosts = self._random.sample(list(self._sources), len(self._sources))
        bands = sorted(wanted, key=self._settings.reuse_percent.__getitem__)
        plans: dict[Prose, Plan] = {}
        for band in bands:
            plans |= islice(self._plans(band, [host for host in hosts if host not in plans]), wanted[band])
        for band in bands:
            missing = sum(wanted.values()) - len(plans)
            plans |= islice(self._plans(band, [host for host in hosts if host not in plans]), missing)
        return plans

    def _plans(self, band: str, hosts: Sequence[Prose]) -> Iterator[tuple[Prose, Plan]]:
        """Hosts that can stay whole come first."""
        too_long = []
        for host in hosts:
            if plan := self._fill(host, band):
                if plan.kept < len(host.sentences):
                    too_long.append((host, plan))
                else:
                    yield host, self._counted(plan)
        for host, plan in sorted(too_long, key=lambda item: item[0].words):
            yield host, self._counted(plan)

    def _counted(self, plan: Plan) -> Plan:
        self._lengths.used.update(length for _, length in plan.fragments)
        return plan

    def _fill(self, host: Prose, band: str) -> Plan | None:
        low, high = self._settings.reuse_percent[band]
        share = self._random.uniform(low, high)
        fragments: list[tuple[Fragment, str]] = []
        words = 0
        while words < _words_to_reach(share, host) and len(fragments) < MOST_CASES:
            found = self._next_fragment(host, fragments, room=_words_to_reach(high, host) - words)
            if not found:
                break
            fragments.append(found)
            words += found[0].words
        if not fragments:
            return None
        shares = [100 * words / (words + kept) for kept in host.bounds]
        fitting = [kept for kept, reached in enumerate(shares) if low <= reached <= high]
        return Plan(band, fitting[-1], fragments) if fitting else None

    def _next_fragment(
        self, host: Prose, taken: Sequence[tuple[Fragment, str]], room: float
    ) -> tuple[Fragment, str] | None:
        partners = self.partners(host)
        for length in self._lengths.by_need(Counter(length for _, length in taken)):
            fewest, most = self._settings.fragment_words[length]
            if fewest <= room:
                order = self._random.sample(partners, len(partners))
                used = [fragment for fragment, _ in taken]
                if fragment := free_fragment(order, (fewest, min(most, room)), used, self._random):
                    return fragment, length
        return None


def free_fragment(
    sources: Iterable[Prose], words: Range, used: Sequence[Fragment], random: Random
) -> Fragment | None:
    """A fragment of the first source that has one which clashes with none of `used`."""
    for source in sources:
        own = [fragment for fragment in used if fragment.source is source]
        free = (run for run in source.runs(*words, random) if not any(map(run.clashes_with, own)))
        first = None
        for run in islice(free, _RUNS_TRIED):
            if not any(map(run.clashes_with, used)):
                # Tools that count words by spaces should find it in range too, where the script has spaces.
                if words[0] <= len(run.text.split()) <= words[1]:
                    return run
                first = first or run
        if first:
            return first
    return None


def _words_to_reach(percent: float, host: Prose) -> float:
    return host.words * percent / (100 - percent) if percent < 100 else inf
