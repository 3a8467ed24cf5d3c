"""A volunteer's page. It needs no secret: the token in its address opens one task and nothing else."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from naql.intake.entry import well_formed
from naql.text.languages import language
from naql.web.corpus.assignments import Assignment, changed, path_of
from naql.web.site import CurrentSite, Site

LONGEST_TEXT = 20_000

pages = APIRouter(prefix="/volunteer")


@pages.get("/{token}")
def task_page(site: CurrentSite, token: str) -> HTMLResponse:
    assignment = Assignment.load(path_of(token, site.jobs.folders()))
    return _page(site, assignment, assignment.text)


@pages.post("/{token}")
def hand_in(site: CurrentSite, token: str, text: Annotated[str, Form()] = "") -> Response:
    text = well_formed(text).replace("\r\n", "\n").strip()
    with changed(path_of(token, site.jobs.folders())) as assignment:
        if problem := _problem(assignment, text):
            return _page(site, assignment, text, problem)
        assignment.text, assignment.state = text, "written"
        assignment.revision += 1
    return RedirectResponse(assignment.link, 303)


def _problem(assignment: Assignment, text: str) -> str | None:
    if assignment.is_closed:
        return "This task has been closed, so the text below was not saved."
    if not any(map(str.isalnum, text)):
        return "Write your text in the box first."
    if len(text) > LONGEST_TEXT:
        return f"That is {len(text):,} characters, and the limit is {LONGEST_TEXT:,}. It was not saved."
    return None


def _page(site: Site, assignment: Assignment, text: str, problem: str | None = None) -> HTMLResponse:
    status = 400 if problem else 200
    return site.page(
        "corpus/volunteer.html", status, task=assignment, text=text, problem=problem, language=language
    )
