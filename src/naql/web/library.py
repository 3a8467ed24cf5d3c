"""Adding to, searching and removing from the library."""

from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Query
from fastapi.responses import HTMLResponse

from naql.core.errors import InputError
from naql.render.html.markup import paragraphs
from naql.web.jobs import Job, Outcome, Task
from naql.web.schemas import AdditionForm, AdditionOptions, LibraryDocument, Shelf, SourceText
from naql.web.site import CurrentSite, Site, Wait
from naql.web.uploads import title_of

api = APIRouter(prefix="/api/library", tags=["library"])
pages = APIRouter(prefix="/library", include_in_schema=False)

_PAGE = 50
Offset = Annotated[int, Query(ge=0, le=10**12)]


def register(site: Site) -> None:
    site.jobs.register("library", partial(_add, site))


@api.post("", status_code=202)
async def add_documents(
    site: CurrentSite, form: Annotated[AdditionForm, Form(media_type="multipart/form-data")], wait: Wait = 0
) -> Job:
    if not form.files:
        raise InputError("there is nothing to add: choose some files")
    options = form.model_dump(include=set(AdditionOptions.model_fields))
    return await site.start_job(
        "library", f"Adding {title_of(form.files)}", options, {"files": form.files}, wait
    )


def _add(site: Site, task: Task, folder: Path) -> Outcome:
    options = AdditionOptions(**task.options)
    added = site.library.add(
        task.entries(folder, "files"),
        author=options.author.strip() or None,
        collection=options.collection.strip() or None,
        lexical=options.lexical,
    )
    counts = {
        "added": added.added,
        "replaced": added.replaced,
        "unchanged": added.unchanged,
        "not read in full": added.unread,
    }
    summary = ", ".join(f"{len(names):,} {what}" for what, names in counts.items() if names)
    return Outcome(summary=summary, url="/library", warnings=list(added.warnings))


@api.get("")
def list_documents(
    site: CurrentSite,
    search: Annotated[str, Query(description="Words of a name, title, author or text.")] = "",
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = _PAGE,
) -> Shelf:
    words = search.strip() or None
    holdings = site.library.list(words, limit=limit, offset=offset)
    return Shelf(
        total=site.library.count(words), documents=list(map(LibraryDocument.model_validate, holdings))
    )


@api.get("/document")
def read_document(site: CurrentSite, name: str) -> SourceText:
    return SourceText(name=name, text=site.library.document(_held(site, name)).text)


@api.delete("/document", status_code=204)
def remove_document(site: CurrentSite, name: str) -> None:
    """Remove a document, and erase its name and text from every stored report."""
    site.reports.remove_source(_held(site, name), site.jobs.folders)


@pages.get("")
def library_page(site: CurrentSite, search: str = "", offset: Offset = 0) -> HTMLResponse:
    additions = [job for job in site.jobs.newest_first() if job.kind == "library"]
    return site.page(
        "library.html",
        shelf=list_documents(site, search, offset),
        search=search,
        offset=offset,
        step=_PAGE,
        jobs=[job for job in additions if job.outcome is None or job.outcome.warnings],
    )


@pages.get("/document")
def document_page(site: CurrentSite, name: str) -> HTMLResponse:
    return site.page("source.html", name=name, text=paragraphs(read_document(site, name).text, "und", []))


def _held(site: Site, name: str) -> str:
    if name not in site.library:
        raise HTTPException(404, f"the library holds no document called '{name}'")
    return name
