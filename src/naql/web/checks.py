"""Starting a check, and reading what it found."""

import io
import zipfile
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException
from fastapi.responses import HTMLResponse, Response

import naql
from naql.core.errors import InputError
from naql.core.report import DocumentReport, Format, Report
from naql.core.settings import DEFAULT_MIN_WORDS, METHODS
from naql.intake.collect import Input
from naql.render import wording
from naql.render.html.evidence import ReviewLink, evidence_page
from naql.render.html.overview import overview_context
from naql.render.write import FOLDER_FORMATS, encoded, file_content, folder_files, render
from naql.semantic.model import is_ready
from naql.web.jobs import Job, Outcome, Task
from naql.web.reports import Notes, reviewed
from naql.web.schemas import CheckForm, CheckOptions, CheckReport, Dismissals, Review
from naql.web.site import CurrentSite, Site, Wait, download
from naql.web.uploads import pasted, title_of

api = APIRouter(prefix="/api/checks", tags=["checks"])
pages = APIRouter(include_in_schema=False)

_MEDIA_TYPES = {"text": "text/plain", "json": "application/json", "csv": "text/csv", "zip": "application/zip"}


def register(site: Site) -> None:
    site.jobs.register("check", partial(_run, site))


@api.post("", status_code=202)
async def start_check(
    site: CurrentSite, form: Annotated[CheckForm, Form(media_type="multipart/form-data")], wait: Wait = 0
) -> Job:
    """Check documents against sources, the library or each other."""
    documents = [*form.documents, *pasted(form.text, "Pasted text")]
    sources = [*form.sources, *pasted(form.source_text, "Pasted source")]
    if form.library is None:
        form.library = not (sources or form.collude)
    if not documents:
        raise InputError("there is nothing to check: the form holds no documents and no text")
    if not (sources or form.collude or (form.library and len(site.library))):
        raise InputError("there is nothing to compare with: add sources here or to the library")
    options = form.model_dump(include=set(CheckOptions.model_fields))
    files = {"documents": documents, "sources": sources, "template": form.template}
    return await site.start_job("check", form.title.strip() or title_of(documents), options, files, wait)


def _run(site: Site, task: Task, folder: Path) -> Outcome:
    options = CheckOptions(**task.options)
    against: list[Input] = [*task.entries(folder, "sources")]
    if options.library and len(site.library):
        against.append(site.library)
    with site.reports.making(folder, bool(options.library)) as store:
        report = (naql.collude if options.collude else naql.check)(
            task.entries(folder, "documents"),
            against,
            template=task.entries(folder, "template") or None,
            **options.model_dump(exclude={"library", "collude"}),
        )
        store(report)
    page = "/documents/0" if len(report.documents) == 1 else ""
    return Outcome(summary=_summary(report), url=f"/checks/{task.job.id}{page}")


def _summary(report: Report) -> str:
    matched = sum(bool(document.similarity) for document in report.documents)
    parts = [f"{wording.counted(len(report.documents), 'document')}, {matched} with matches"]
    if report.groups:
        parts.append(f"{wording.counted(len(report.groups), 'group')} sharing text")
    if not report.fully_read:
        parts.append("some files could not be read in full")
    return "; ".join(parts)


@api.get("/{job_id}/report", response_model=CheckReport)
def read_report(site: CurrentSite, job_id: str) -> Response:
    """All that the check found, dismissed or not."""
    report, _ = _stored(site, job_id)
    return Response(encoded(render(report, "json")), media_type="application/json")


@api.get(
    "/{job_id}/download",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
def download_report(site: CurrentSite, job_id: str, format: Format, anonymous: bool = False) -> Response:
    """The report as `--format` writes it, without the dismissed passages. A folder comes as a zip archive."""
    report = reviewed(*_stored(site, job_id))
    name = site.jobs.get(job_id).title + (" (anonymous)" if anonymous else "")
    if format not in FOLDER_FORMATS:
        content = encoded(file_content(report, format, anonymous))
        return download(content, name, ".txt" if format == "text" else f".{format}", _MEDIA_TYPES[format])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, text in folder_files(report, format, anonymous):
            archive.writestr(member, encoded(text))
    return download(packed.getvalue(), name, ".zip", _MEDIA_TYPES["zip"])


@api.get("/{job_id}/documents/{index}/dismissed")
def read_dismissals(site: CurrentSite, job_id: str, index: int) -> Review:
    report, notes = _stored(site, job_id)
    document = _document(reviewed(report, notes), index)
    return Review(passages=notes.dismissed.get(index, []), similarity=document.similarity)


@api.put("/{job_id}/documents/{index}/dismissed")
def set_dismissals(site: CurrentSite, job_id: str, index: int, dismissals: Dismissals) -> Review:
    """Replace the set of a document's passages that its reader has dismissed."""
    report, _ = _stored(site, job_id)
    if unknown := set(dismissals.passages) - set(range(len(_document(report, index).passages))):
        raise InputError(f"the document has no passage {min(unknown)}")
    site.reports.dismiss(site.jobs.folder(job_id), index, dismissals.passages)
    return read_dismissals(site, job_id, index)


@pages.get("/")
def home_page(site: CurrentSite) -> HTMLResponse:
    return site.page(
        "home.html",
        jobs=[job for job in site.jobs.newest_first() if job.kind == "check"],
        holdings=len(site.library),
        methods=METHODS,
        min_words=DEFAULT_MIN_WORDS,
        model_ready=is_ready(),
    )


@pages.get("/checks/{job_id}")
def overview_page(site: CurrentSite, job_id: str) -> HTMLResponse:
    report = reviewed(*_stored(site, job_id))
    urls = {each.name: f"/checks/{job_id}/documents/{index}" for index, each in enumerate(report.documents)}
    return site.page("check.html", job=site.jobs.get(job_id), **overview_context(report, urls))


@pages.get("/checks/{job_id}/documents/{index}")
def document_page(site: CurrentSite, job_id: str, index: int) -> HTMLResponse:
    report, notes = _stored(site, job_id)
    review = ReviewLink(f"/api/checks/{job_id}/documents/{index}/dismissed", notes.dismissed.get(index, []))
    page = evidence_page(report, _document(report, index), f"/checks/{job_id}", review)
    # The page carries a policy of its own, which names its one script.
    return HTMLResponse(encoded(page), headers={"Content-Security-Policy": "frame-ancestors 'none'"})


def _stored(site: Site, job_id: str) -> tuple[Report, Notes]:
    job = site.jobs.get(job_id)
    if job.kind != "check":
        raise HTTPException(404, "this job is not a check")
    if job.state != "done":
        raise HTTPException(409, job.error or "the check has not finished")
    return site.reports.load(site.jobs.folder(job_id))


def _document(report: Report, index: int) -> DocumentReport:
    if index not in range(len(report.documents)):
        raise HTTPException(404, f"the check has no document {index}")
    return report.documents[index]
