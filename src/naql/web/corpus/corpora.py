"""Building a corpus from a form, and showing it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse, Response

from naql.core.errors import InputError
from naql.intake.plain import read_text
from naql.lab.corpus.settings import CorpusSettings
from naql.lab.corpus.written import Written, read_written
from naql.lab.pan.annotation import Annotation
from naql.lab.pan.files import CASE, read_file
from naql.render.wording import counted
from naql.web.corpus import collecting
from naql.web.corpus.forms import BuildForm, translator_of, uploaded
from naql.web.corpus.results import FILES, Figures, finished, output_of, zipped
from naql.web.jobs import Job, Outcome, Task
from naql.web.site import CurrentSite, Wait
from naql.web.uploads import title_of

KIND = "corpus"
_SINGLE_FILES = ("treebank", "thesaurus")

api = APIRouter(prefix="/corpora")
pages = APIRouter()


class Sample(NamedTuple):
    case: Annotation
    text: str
    source_text: str


@api.post("", status_code=202)
async def start_build(
    site: CurrentSite, form: Annotated[BuildForm, Form(media_type="multipart/form-data")], wait: Wait = 0
) -> Job:
    """Build a PAN pairs corpus: cross-lingual with a translator, else monolingual."""
    settings = CorpusSettings.of(form.settings())
    accepted = [asdict(text) for job_id in form.collections for text in collecting.accepted(site, job_id)]
    if not (form.documents or form.written or accepted):
        raise InputError("there is nothing to build from: add some documents")
    for field in _SINGLE_FILES:
        if len(getattr(form, field)) > 1:
            raise InputError(f"give one {field}, not several")
    options = form.translating() | {"settings": asdict(settings), "accepted": accepted}
    files = {field: getattr(form, field) for field in ("documents", "aligned", "written", *_SINGLE_FILES)}
    title = form.title.strip() or (f"Corpus of {title_of(form.documents)}" if form.documents else "Corpus")
    return await site.start_job(KIND, title, options, files, wait)


def build(task: Task, folder: Path) -> Outcome:
    from naql.lab.corpus.build import build_corpus

    with output_of(folder) as out:
        written = [Written(**text) for text in task.options["accepted"]]
        written += [text for path in uploaded(task, folder, "written") for text in read_written(path)]
        treebank, thesaurus = (next(iter(uploaded(task, folder, field)), None) for field in _SINGLE_FILES)
        built = build_corpus(
            task.entries(folder, "documents"),
            out,
            CorpusSettings.of(task.options["settings"]),
            treebank=treebank,
            thesaurus=thesaurus,
            translator=translator_of(task, folder),
            written=written,
        )
    Figures(tables=list(built.tables), notes=[*built.unread, *built.notes]).save(folder)
    return Outcome(summary=counted(built.pairs, "pair"), url=f"/corpus/corpora/{task.job.id}")


@api.get("/{job_id}")
def read_statistics(site: CurrentSite, job_id: str) -> Figures:
    return Figures.load(finished(site, job_id, KIND))


@api.get("/{job_id}/download", response_class=Response, responses={200: {"content": {"application/zip": {}}}})
def download_corpus(site: CurrentSite, job_id: str) -> Response:
    return zipped(site, job_id, KIND)


@pages.get("")
def build_page(site: CurrentSite) -> HTMLResponse:
    jobs = site.jobs.newest_first()
    ready = [job for job in jobs if job.kind == collecting.KIND and job.state == "done"]
    collections = [(job, count) for job in ready if (count := len(collecting.accepted(site, job.id)))]
    return site.page(
        "corpus/build.html",
        defaults=CorpusSettings(),
        collections=collections,
        jobs=[job for job in jobs if job.kind == KIND],
    )


@pages.get("/corpora/{job_id}")
def corpus_page(site: CurrentSite, job_id: str) -> HTMLResponse:
    return site.page(
        "corpus/corpus.html",
        job=site.jobs.get(job_id),
        figures=read_statistics(site, job_id),
        samples=_samples(finished(site, job_id, KIND) / FILES),
    )


def _samples(corpus: Path) -> list[Sample]:
    """The first case in each folder of truth files."""
    firsts = (min(folder.glob("*.xml")) for folder in sorted(corpus.glob("[0-9][0-9]-*")))
    return [
        Sample(
            case,
            case.span.of(read_text(corpus / "susp" / case.document)),
            case.source_span.of(read_text(corpus / "src" / case.source)),
        )
        for path in firsts
        for case in read_file(path, CASE).annotations[:1]
    ]
