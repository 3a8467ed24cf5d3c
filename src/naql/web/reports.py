"""The reports of finished checks, with what has happened to them since: dismissals and removed sources."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import RLock

from pydantic import BaseModel, TypeAdapter

from naql.api.library import Library
from naql.core.passage import Passage
from naql.core.report import DocumentReport, Report
from naql.render.anonymous import without_names
from naql.render.wording import counted
from naql.web.storage import replace_file

_REPORT = TypeAdapter(Report)


class Notes(BaseModel):
    library: Path
    from_library: dict[str, str]
    """The library's documents in the report: from their names there to their names in the library."""
    dismissed: dict[int, list[int]] = {}
    """For the index of a document, the indexes of its dismissed passages."""
    removed: int = 0
    """How many of its sources have been erased from it."""


class Reports:
    """Each method takes a job's folder."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = RLock()
        self._running: dict[Path, set[str]] = {}
        # A reader stays with one report, which each page and dismissal would otherwise parse again.
        self._latest: dict[Path, Report] = {}

    @contextmanager
    def making(self, folder: Path, uses_library: bool) -> Iterator[Callable[[Report], None]]:
        """Yields the function that stores the report, less any source that is removed in the meantime."""

        def store(report: Report) -> None:
            with self._lock:
                held = dict(self._library_sources(report, self._running[folder])) if uses_library else {}
                _write_notes(folder, Notes(library=self._library.path, from_library=held))
                self._write(folder, report)
                self.purge(folder)

        with self._lock:
            self._running[folder] = set()
        try:
            yield store
        finally:
            with self._lock:
                del self._running[folder]

    def load(self, folder: Path) -> tuple[Report, Notes]:
        with self._lock:
            # A source may have been removed by a command, behind the app's back.
            self.purge(folder)
            return self._read(folder), _read_notes(folder)

    def dismiss(self, folder: Path, document: int, passages: Iterable[int]) -> None:
        with self._lock:
            notes = _read_notes(folder)
            notes.dismissed[document] = sorted(set(passages))
            _write_notes(folder, notes)

    def remove_source(self, name: str, folders: Callable[[], Iterable[Path]]) -> None:
        """Erase a document from the library and from every report, finished or not."""
        # Told before and after, since a check may end or begin while the library is at work.
        self._tell_running(name)
        self._library.remove(name)
        self._tell_running(name)
        for folder in folders():
            self.purge(folder, only=name)

    def purge(self, folder: Path, only: str | None = None) -> None:
        """Erase from a report the sources that the library no longer holds."""
        with self._lock, suppress(FileNotFoundError):  # a job without a report, or one being deleted
            notes = _read_notes(folder)
            gone = [
                shown
                for shown, held in notes.from_library.items()
                if only in (None, held) and notes.library == self._library.path and held not in self._library
            ]
            if gone:
                numbered = enumerate(gone, notes.removed + 1)
                report = _without(self._read(folder), {name: f"Removed source {n}" for n, name in numbered})
                self._write(folder, report)
                notes.from_library = {
                    name: held for name, held in notes.from_library.items() if name not in gone
                }
                notes.removed += len(gone)
                _write_notes(folder, notes)

    def _read(self, folder: Path) -> Report:
        if folder not in self._latest:
            self._latest = {folder: _REPORT.validate_json((folder / "report.json").read_bytes())}
        return self._latest[folder]

    def _write(self, folder: Path, report: Report) -> None:
        replace_file(folder / "report.json", _REPORT.dump_json(report))
        self._latest = {folder: report}

    def _tell_running(self, name: str) -> None:
        with self._lock:
            for removed in self._running.values():
                removed.add(name)

    def _library_sources(self, report: Report, removed: set[str]) -> Iterator[tuple[str, str]]:
        """A library's document that has an upload's name is shown with the library's name in front."""
        samples = {passage.source: passage for document in report.documents for passage in document.passages}
        for shown in sorted(_source_names(report)):
            for held in {shown, shown.removeprefix(f"{self._library.path.name}/")}:
                if held in removed or (held in self._library and self._holds(held, samples.get(shown))):
                    yield shown, held

    def _holds(self, name: str, passage: Passage | None) -> bool:
        return passage is None or passage.source_text in self._library.document(name).text


def reviewed(report: Report, notes: Notes) -> Report:
    """The report without the passages that its reader dismissed."""
    documents = (
        _reviewed(document, set(notes.dismissed.get(index, ())))
        for index, document in enumerate(report.documents)
    )
    return replace(report, documents=tuple(documents))


def _reviewed(document: DocumentReport, dismissed: set[int]) -> DocumentReport:
    if not dismissed:
        return document
    kept = tuple(passage for index, passage in enumerate(document.passages) if index not in dismissed)
    note = f"The reader dismissed {counted(len(dismissed), 'passage')}, which the score leaves out."
    return replace(document, passages=kept, warnings=(*document.warnings, note))


def _source_names(report: Report) -> set[str]:
    names = set(report.unread_sources)
    for document in report.documents:
        names.update(document.left_out, document.set_aside)
        for passage in document.passages:
            names.update((passage.source, *passage.also_in))
    return names


def _without(report: Report, aliases: dict[str, str]) -> Report:
    """The findings stand. The sources' text and names go."""

    def renamed(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(aliases.get(name, name) for name in names)

    def reworded(warnings: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(without_names(warning, aliases) for warning in warnings)

    def purged(passage: Passage) -> Passage:
        passage = replace(passage, also_in=renamed(passage.also_in))
        if passage.source not in aliases:
            return passage
        return replace(
            passage,
            source=aliases[passage.source],
            source_text="",
            source_before="",
            source_after="",
            links=(),
            sentences=(),
        )

    documents = tuple(
        replace(
            document,
            passages=tuple(map(purged, document.passages)),
            left_out=renamed(document.left_out),
            set_aside=renamed(document.set_aside),
            warnings=reworded(document.warnings),
        )
        for document in report.documents
    )
    unread = renamed(report.unread_sources)
    return replace(report, documents=documents, unread_sources=unread, warnings=reworded(report.warnings))


def _read_notes(folder: Path) -> Notes:
    return Notes.model_validate_json((folder / "notes.json").read_bytes())


def _write_notes(folder: Path, notes: Notes) -> None:
    replace_file(folder / "notes.json", notes.model_dump_json().encode())
