"""Analysing a corpus that was built here, or an uploaded one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException
from fastapi.responses import HTMLResponse, Response

from naql.core.document import Document
from naql.core.errors import InputError
from naql.intake.collect import list_entries
from naql.intake.entry import Entry
from naql.render.wording import counted
from naql.web.corpus import corpora
from naql.web.corpus.forms import AnalysisForm, translator_of
from naql.web.corpus.results import FILES, Figures, finished, output_of, without_places, zipped
from naql.web.jobs import Job, Outcome, Task, uploads_folder
from naql.web.site import CurrentSite, Site, Wait
from naql.web.uploads import title_of

KIND = "analysis"

api = APIRouter(prefix="/analyses")
pages = APIRouter(prefix="/analyses")


@api.post("", status_code=202)
async def start_analysis(
    site: CurrentSite, form: Annotated[AnalysisForm, Form(media_type="multipart/form-data")], wait: Wait = 0
) -> Job:
    """Measure overlap and count edit operations."""
    if bool(form.corpus) == bool(form.files):
        raise InputError("give one corpus: a zip archive or folder, or one that was built here")
    if form.corpus:
        finished(site, form.corpus, corpora.KIND)
    name = site.jobs.get(form.corpus).title if form.corpus else title_of(form.files)
    options = form.translating() | {"corpus": form.corpus}
    files = {"files": form.files, "aligned": form.aligned}
    return await site.start_job(KIND, f"Analysis of {name}", options, files, wait)


def analyse(site: Site, task: Task, folder: Path) -> Outcome:
    from naql.lab.corpus.analyse import analyse_corpus
    from naql.lab.corpus.plots import check_can_write, write_analysis

    with output_of(folder) as out:
        check_can_write(out)
        if built := task.options["corpus"]:
            corpus = site.jobs.folder(built) / FILES
            if not corpus.is_dir():
                raise InputError("the corpus has been deleted")
        else:
            corpus = _unpack(task.entries(folder, "files"), uploads_folder(folder, "corpus"))
        analysis = analyse_corpus(corpus, translator_of(task, folder))
        write_analysis(analysis, out)
    unread = [without_places(line, folder) for line in analysis.unread]
    Figures(tables=analysis.tables(), notes=[*unread, *analysis.notes]).save(folder)
    return Outcome(
        summary=counted(len(analysis.comparisons), "comparison"), url=f"/corpus/analyses/{task.job.id}"
    )


def _unpack(uploads: Iterable[Entry], root: Path) -> Path:
    """The topmost folder with a list of pairs, once the uploads lie below `root` under their own names."""
    root.mkdir(exist_ok=True)
    causes = []
    for entry in list_entries(uploads):
        path, content = root / entry.name, entry.content
        if isinstance(content, Document):
            causes += [f"{entry.name}: {warning}" for warning in content.warnings]
        elif path.resolve().is_relative_to(root.resolve()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.read_bytes())
    found = [path.parent for path in root.rglob("pairs") if (path.parent / "src").is_dir()]
    if not found:
        detail = f" ({causes[0]})" if causes else ""
        raise InputError(f"the upload holds no file named pairs beside src and susp folders{detail}")
    return min(found, key=lambda path: (len(path.parts), path))


@api.get("/{job_id}")
def read_analysis(site: CurrentSite, job_id: str) -> Figures:
    return Figures.load(finished(site, job_id, KIND))


@api.get("/{job_id}/download", response_class=Response, responses={200: {"content": {"application/zip": {}}}})
def download_analysis(site: CurrentSite, job_id: str) -> Response:
    """The tables, the plots, and a spreadsheet with a row for each case."""
    return zipped(site, job_id, KIND)


@pages.get("")
def analyse_page(site: CurrentSite) -> HTMLResponse:
    return site.page(
        "corpus/analyse.html", jobs=[job for job in site.jobs.newest_first() if job.kind == KIND]
    )


@pages.get("/{job_id}")
def analysis_page(site: CurrentSite, job_id: str) -> HTMLResponse:
    plots = _plots(site, job_id)
    return site.page(
        "corpus/analysis.html", job=site.jobs.get(job_id), figures=read_analysis(site, job_id), plots=plots
    )


@pages.get("/{job_id}/{name}.svg")
def plot(site: CurrentSite, job_id: str, name: str) -> Response:
    if name not in _plots(site, job_id):
        raise HTTPException(404, "there is no such plot")
    return Response(
        (site.jobs.folder(job_id) / FILES / f"{name}.svg").read_bytes(), media_type="image/svg+xml"
    )


def _plots(site: Site, job_id: str) -> dict[str, str]:
    from naql.lab.corpus.plots import PLOTS

    files = finished(site, job_id, KIND) / FILES
    return {name: title for name, title in PLOTS.items() if (files / f"{name}.svg").is_file()}
