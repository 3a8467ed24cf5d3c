"""The researcher's side of collecting texts: making tasks, handing out links, accepting and discarding."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from pydantic import BaseModel

from naql.core.errors import InputError
from naql.lab.corpus.settings import CorpusSettings
from naql.lab.corpus.written import INDEPENDENT, PARAPHRASE, Written, as_json_lines
from naql.render.wording import counted
from naql.text.languages import language
from naql.web.corpus.assignments import Assignment, assignments_in, changed
from naql.web.corpus.forms import CollectionForm, translator_of
from naql.web.corpus.results import finished, output_of
from naql.web.corpus.review import Review, review
from naql.web.jobs import Job, Outcome, Task
from naql.web.site import CurrentSite, Site, Wait, download
from naql.web.uploads import title_of

KIND = "collection"

api = APIRouter(prefix="/collections")
pages = APIRouter(prefix="/collections")


class Verdict(BaseModel):
    state: Literal["accepted", "discarded", "open"]
    """With "open", the volunteer may write again."""
    revision: int


class Reviewed(BaseModel):
    task: Assignment
    link: str
    review: Review | None


@api.post("", status_code=202)
async def start_collection(
    site: CurrentSite, form: Annotated[CollectionForm, Form(media_type="multipart/form-data")], wait: Wait = 0
) -> Job:
    """Cut fragments from documents, and make tasks of them for volunteers."""
    if not form.documents:
        raise InputError("there is nothing to make tasks from: add some documents")
    if not form.paraphrases + form.independent:
        raise InputError("ask for at least one paraphrase or independent text")
    options = form.translating() | form.model_dump(exclude={"documents", "aligned", "model"})
    title = form.title.strip() or f"Texts for {title_of(form.documents)}"
    return await site.start_job(
        KIND, title, options, {"documents": form.documents, "aligned": form.aligned}, wait
    )


def make_tasks(task: Task, folder: Path) -> Outcome:
    from naql.lab.corpus.prompts import make_prompts

    form = CollectionForm(**task.options)
    due = {PARAPHRASE: form.paraphrases, INDEPENDENT: form.independent}
    settings = CorpusSettings(seed=form.seed, target_language=form.language, fragments=max(due.values()))
    with output_of(folder) as out:
        prompts, notes = make_prompts(
            task.entries(folder, "documents"), settings, translator_of(task, folder)
        )
        out.mkdir()
    wanted = [(level, prompt) for level, count in due.items() for prompt in prompts[:count]]
    for number, (level, prompt) in enumerate(wanted, 1):
        assignment = Assignment(
            number=number,
            level=level,
            language=form.language,
            instructions=form.instructions,
            prompt=prompt,
        )
        assignment.save(assignment.path(folder))
    return Outcome(
        summary=counted(len(wanted), "task"), url=f"/corpus/collections/{task.job.id}", warnings=notes
    )


def accepted(site: Site, job_id: str) -> list[Written]:
    tasks = assignments_in(finished(site, job_id, KIND))
    return [
        Written(one.level, one.prompt.source, one.text, one.prompt.domain)
        for one in tasks
        if one.state == "accepted"
    ]


@api.get("/{job_id}")
def list_tasks(site: CurrentSite, job_id: str) -> list[Reviewed]:
    """Each task with its link and, once there is a text, its overlap with the source."""
    tasks = assignments_in(finished(site, job_id, KIND))
    return [Reviewed(task=one, link=one.link, review=review(one) if one.text else None) for one in tasks]


@api.put("/{job_id}/tasks/{number}", status_code=204)
def decide(site: CurrentSite, job_id: str, number: int, verdict: Verdict) -> None:
    folder = finished(site, job_id, KIND)
    paths = [one.path(folder) for one in assignments_in(folder) if one.number == number]
    if not paths:
        raise HTTPException(404, f"the collection has no task {number}")
    with changed(paths[0]) as assignment:
        if not assignment.text:
            raise HTTPException(409, "nothing has been written for this task yet")
        if assignment.revision != verdict.revision:
            raise HTTPException(
                409, "the volunteer has changed the text since you saw it: go back and reload"
            )
        assignment.state = verdict.state


@api.get(
    "/{job_id}/accepted", response_class=Response, responses={200: {"content": {"application/jsonl": {}}}}
)
def download_accepted(site: CurrentSite, job_id: str) -> Response:
    """The accepted texts, as `naql corpus build --written` reads them."""
    content = as_json_lines(accepted(site, job_id)).encode()
    return download(content, site.jobs.get(job_id).title, ".jsonl", "application/jsonl")


@pages.get("")
def collect_page(site: CurrentSite) -> HTMLResponse:
    return site.page(
        "corpus/collect.html", jobs=[job for job in site.jobs.newest_first() if job.kind == KIND]
    )


@pages.get("/{job_id}")
def collection_page(site: CurrentSite, job_id: str, request: Request) -> HTMLResponse:
    tasks = list_tasks(site, job_id)
    return site.page(
        "corpus/collection.html",
        job=site.jobs.get(job_id),
        tasks=tasks,
        states=Counter(one.task.state for one in tasks),
        origin=str(request.base_url).rstrip("/"),
        language=language,
    )


@pages.post("/{job_id}/tasks/{number}")
def decide_on_page(
    site: CurrentSite, job_id: str, number: int, verdict: Annotated[Verdict, Form()]
) -> Response:
    decide(site, job_id, number, verdict)
    return RedirectResponse(f"/corpus/collections/{job_id}#task-{number}", 303)
