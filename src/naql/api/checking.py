"""`naql.check`."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from naql.api.inputs import Inputs
from naql.api.run import Finder, make_report, make_settings, read_documents, read_templates
from naql.api.sources import gather_sources
from naql.core.document import Document
from naql.core.errors import InputError
from naql.core.progress import track
from naql.core.report import DocumentReport, Report
from naql.core.settings import DEFAULT_MIN_WORDS
from naql.core.workers import workers
from naql.detect.summary import document_report
from naql.intake.collect import Names
from naql.text.analysis import Text, analyse


def check(
    documents: Inputs,
    against: Inputs,
    *,
    lexical: bool = False,
    min_words: int = DEFAULT_MIN_WORDS,
    template: Inputs | None = None,
    method: str = "naql",
    options: Mapping[str, str] | None = None,
    author: str | None = None,
    cluster: str | None = None,
) -> Report:
    """Find each passage of the documents that comes from one of the sources. Nothing is stored.

    `documents`, `against` and `template` each take a file, folder, zip archive, JSON Lines file or Document,
    or a list of them. `against` also takes a Library, or its path. `author` says whose the documents are, so
    that their own earlier work is left out. A file that cannot be read is reported, and stops nothing.
    """
    settings = make_settings(lexical, min_words, method, options)
    with workers(cluster) as pool:
        names = Names()
        checked = [
            replace(each, author=author or each.author) for each in read_documents(documents, names, pool)
        ]
        readable = [document for document in checked if document.status != "unreadable"]
        templates = read_templates(template, pool)
        sources, unread = gather_sources(against, checked, names, pool)
        if not sources:
            raise InputError("there is no source to check against")
        finder = Finder(settings, sources)
        if readable:
            finder.prepare(pool)
        found = pool.map(partial(_check_one, finder, templates), readable)
        return make_report(settings, checked, track(found, "Checking", len(readable)), unread)


def _check_one(finder: Finder, templates: list[Text], document: Document) -> DocumentReport:
    text, left_out = analyse(document), finder.sources.own_work(document)
    if left_out == [document.name] and finder.sources.is_one_file():
        left_out = []  # whoever compares a file with itself alone means to
    return document_report(text, finder.search(text, left_out), templates, left_out)
