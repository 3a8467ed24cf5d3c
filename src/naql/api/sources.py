"""All the sources of one run, each under a name that no other document in the report has."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from threading import Lock

from naql.api.inputs import Inputs, library_at, listed, read_all
from naql.core.document import Document
from naql.core.errors import InputError
from naql.core.workers import Workers
from naql.detect.excerpts import excerpt
from naql.detect.retrieve import Leads, Query, prepare_retrieval, retrieve
from naql.intake.collect import Names
from naql.methods.registry import Keep
from naql.store.catalogue import transaction
from naql.store.collection import Collection, Loose, Stored
from naql.store.errors import SourceRemovedError
from naql.store.folder import KEPT, open_library
from naql.store.holding import is_same_document, key_of
from naql.text.analysis import Text, analyse

_KEPT_WORDS = 2_200_000


class Sources(Mapping[str, Text]):
    """Analyses a source when it is asked for, and keeps those asked for last."""

    def __init__(self, collections: Sequence[Collection], checked: Sequence[Document] = ()) -> None:
        self._collections = collections
        self._shown_as = _new_names(collections, checked)
        self._held_as = {shown: held for held, shown in self._shown_as.items()}
        self._recent = _Recent()

    def __getitem__(self, name: str) -> Text:
        return self._recent.get(name) or self._recent.put(analyse(self._document(name)))

    def __iter__(self) -> Iterator[str]:
        return iter(self._shown([collection.names() for collection in self._collections]))

    def __len__(self) -> int:
        return sum(collection.totals()[0] for collection in self._collections)

    def characters(self) -> int:
        return sum(collection.totals()[1] for collection in self._collections)

    def is_one_file(self) -> bool:
        return all(isinstance(collection, Loose) for collection in self._collections) and len(self) == 1

    def prepare(self, lexical: bool, pool: Workers) -> None:
        prepare_retrieval(self._collections, lexical, pool)

    def own_work(self, document: Document) -> list[str]:
        return self._shown([collection.own_work(document) for collection in self._collections])

    def candidates(self, query: Query, left_out: Sequence[str]) -> Leads:
        passed_over = [
            {held for name in left_out if (held := self._held_name(place, name))}
            for place in range(len(self._collections))
        ]
        found = retrieve(query, self._collections, passed_over)
        shown = {
            self._shown_as.get((place, name), name): lead
            for place, leads in enumerate(found)
            for name, lead in leads.items()
        }
        return dict(sorted(shown.items()))

    def excerpts(self, leads: Leads) -> dict[str, Document]:
        """Of those sources that are much longer than what their leads point to."""
        found = {name: excerpt(self._document(name), at) for name, (at, *_) in leads.items() if at}
        return {name: part for name, part in found.items() if part}

    def keep(self) -> Keep | None:
        """Where a published method may keep its work, if the sources are one library."""
        match self._collections:
            case [Stored() as library] if not self._shown_as:
                return Keep(library.folder / KEPT, library.stamp())
        return None

    def _shown(self, names: Sequence[Iterable[str]]) -> list[str]:
        return sorted(
            {self._shown_as.get((place, name), name) for place, of in enumerate(names) for name in of}
        )

    def _held_name(self, place: int, shown: str) -> str | None:
        if shown in self._held_as:
            return self._held_as[shown][1] if self._held_as[shown][0] == place else None
        return None if (place, shown) in self._shown_as else shown

    def _document(self, shown: str) -> Document:
        for place, collection in enumerate(self._collections):
            if (name := self._held_name(place, shown)) and (document := collection.document(name)):
                return replace(document, name=shown)
        raise SourceRemovedError(f"{shown}: was removed from the library during the check. Run it again")


class _Recent:
    def __init__(self) -> None:
        self._texts: OrderedDict[str, Text] = OrderedDict()
        self._words = 0
        self._lock = Lock()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Recent, ()

    def get(self, name: str) -> Text | None:
        with self._lock:
            if name in self._texts:
                self._texts.move_to_end(name)
            return self._texts.get(name)

    def put(self, text: Text) -> Text:
        with self._lock:
            if self._texts.setdefault(text.document.name, text) is text:
                self._words += len(text)
            while self._words > _KEPT_WORDS and len(self._texts) > 1:
                self._words -= len(self._texts.popitem(last=False)[1])
        return text


def gather_sources(
    against: Inputs | None, checked: Sequence[Document], names: Names, pool: Workers
) -> tuple[Sources, dict[str, str]]:
    """The sources, and the cause for each one that could not be read in full."""
    given = list(listed(against))
    folders = dict.fromkeys(folder.resolve() for folder in map(library_at, given) if folder)
    loose = read_all([each for each in given if not library_at(each)], names, pool, "Reading sources")
    unread = {source.name: "; ".join(source.warnings) for source in loose if source.status != "checked"}
    readable = [source for source in loose if source.status != "unreadable"]
    collections: list[Collection] = [Loose(readable)] if readable else []
    for folder in folders:
        open_library(folder, create=False)
        collections.append(Stored(folder))
        with transaction(folder) as catalogue:
            unread |= {held.name: "; ".join(held.warnings) for held in catalogue.partly_read()}
    sources = Sources(collections, checked)
    if given and not sources:
        causes = [f"{name}: {cause}" for name, cause in unread.items()]
        causes += [f"{folder}: the library is empty" for folder in folders]
        more = f" (and {len(causes) - 1} more)" if causes[1:] else ""
        raise InputError(f"there is no source to check against: {causes[0]}{more}")
    return sources, unread


def _new_names(collections: Sequence[Collection], checked: Sequence[Document]) -> dict[tuple[int, str], str]:
    """A library's document that has the name of another gets the library's name in front of its own."""
    everyone = [Loose(checked), *collections]
    new: dict[tuple[int, str], str] = {}
    given: set[str] = set()
    for place, library in enumerate(collections):
        if isinstance(library, Stored):
            for name in sorted(_clashes(library, everyone[: place + 1])):
                choices = (f"{library.folder.name}{f' ({n})' if n > 1 else ''}/{name}" for n in count(1))
                free = (one for one in choices if not any(each.document(one) for each in everyone))
                new[place, name] = next(one for one in free if one not in given)
                given.add(new[place, name])
    return new


def _clashes(library: Stored, earlier: Sequence[Collection]) -> set[str]:
    """The checked documents come first in `earlier`, and an older draft of one may go by its name."""
    return {
        name
        for place, collection in enumerate(earlier)
        for name in library.names_of(map(key_of, collection.names()))
        if (held := library.document(name)) and (other := collection.document(name))
        if not is_same_document(other, held) or (place and other.text != held.text)
    }
