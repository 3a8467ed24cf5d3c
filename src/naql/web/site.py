"""What every route may use."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from time import monotonic
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Query, Request, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, Response
from jinja2 import ChoiceLoader, Environment, PackageLoader

from naql.api.library import Library
from naql.render.filenames import file_names
from naql.render.html.environment import environment
from naql.render.write import encoded
from naql.web.config import Config
from naql.web.jobs import Job, Jobs
from naql.web.reports import Reports

_POLL_SECONDS = 0.01


@dataclass(frozen=True)
class Site:
    config: Config
    jobs: Jobs
    library: Library
    reports: Reports

    async def start_job(
        self,
        kind: str,
        title: str,
        options: dict[str, Any],
        files: Mapping[str, Iterable[UploadFile]],
        wait: float,
    ) -> Job:
        job = await run_in_threadpool(self.jobs.submit, kind, title, options, files)
        return await self.job_after(job.id, wait)

    async def job_after(self, job_id: str, wait: float) -> Job:
        """The job once it has ended, or as it stands after `wait` seconds. Waiting holds no thread."""
        deadline = monotonic() + wait
        while (job := self.jobs.get(job_id)).state in ("queued", "running") and monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
        return job

    def page(self, template: str, status: int = 200, **context: Any) -> HTMLResponse:
        page = _templates().get_template(template).render(config=self.config, **context)
        return HTMLResponse(encoded(page), status)


async def _site(request: Request) -> Site:
    return request.app.state.site


CurrentSite = Annotated[Site, Depends(_site)]
Wait = Annotated[
    float, Query(ge=0, le=600, description="Seconds to wait for the job to end before answering.")
]


def download(content: bytes, name: str, suffix: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(file_names([name], suffix)[0])}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


@cache
def _templates() -> Environment:
    loaders = [PackageLoader("naql.web"), PackageLoader("naql.render.html")]
    return environment().overlay(loader=ChoiceLoader(loaders))
