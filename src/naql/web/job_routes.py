"""Following and deleting jobs of any kind."""

from fastapi import APIRouter
from fastapi.responses import RedirectResponse, Response

from naql.web.jobs import Job
from naql.web.site import CurrentSite, Wait

api = APIRouter(prefix="/api/jobs", tags=["jobs"])
pages = APIRouter(include_in_schema=False)


@api.get("")
def list_jobs(site: CurrentSite) -> list[Job]:
    """Newest first."""
    return site.jobs.newest_first()


@api.get("/{job_id}")
async def read_job(site: CurrentSite, job_id: str, wait: Wait = 0) -> Job:
    return await site.job_after(job_id, wait)


@api.delete("/{job_id}", status_code=204)
def delete_job(site: CurrentSite, job_id: str) -> None:
    """Stop the job if it is running, and erase its uploads, text and report."""
    site.jobs.delete(job_id)


@pages.get("/jobs/{job_id}")
def job_page(site: CurrentSite, job_id: str) -> Response:
    job = site.jobs.get(job_id)
    if job.outcome and job.outcome.url and not job.outcome.warnings:
        return RedirectResponse(job.outcome.url, 303)
    return site.page("job.html", job=job)
