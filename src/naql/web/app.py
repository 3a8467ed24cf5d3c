"""The app, put together."""

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from naql.api.library import Library
from naql.core.errors import NaqlError
from naql.core.version import __version__
from naql.store.errors import LibraryBusyError
from naql.web import checks, corpus, job_routes, library, login
from naql.web.config import Config
from naql.web.guard import Guard
from naql.web.jobs import Jobs
from naql.web.reports import Reports
from naql.web.schemas import Problem
from naql.web.site import Site

_MOST_FILES = 10_000


def create_app(config: Config) -> ASGIApp:
    """The app, with its jobs under way."""
    sources = Library(config.library)
    site = Site(config, Jobs(config.state / "jobs"), sources, Reports(sources))
    app = FastAPI(
        title="naql",
        summary="Finds copied, rewritten and translated passages.",
        version=__version__,
        # These two pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        max_body_size=config.upload_bytes,
        form_limits={"max_files": _MOST_FILES, "max_part_size": config.upload_bytes},
        responses={"4XX": {"model": Problem, "description": "The request was refused."}},
    )
    app.state.site = site
    app.mount("/static", StaticFiles(packages=[("naql.web", "static")]))
    app.include_router(_routes(site))
    for failure in (NaqlError, OSError, HTTPException, RequestValidationError):
        app.add_exception_handler(failure, _explain)
    site.jobs.start()
    for folder in site.jobs.folders():
        site.reports.purge(folder)
    return Guard(app, config)


def _routes(site: Site) -> APIRouter:
    # The guard checks the secret. This only tells the API's readers how to send it.
    bearer = [Depends(HTTPBearer(auto_error=False))] if site.config.secret else []
    routes = APIRouter(dependencies=bearer)
    parts = (checks, library, corpus)
    for part in parts:
        part.register(site)
    for part in (*parts, job_routes):
        routes.include_router(part.api)
        routes.include_router(part.pages)
    routes.include_router(login.pages)
    return routes


def _explain(request: Request, error: Exception) -> Response:
    status, reason = _status_and_reason(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": reason}, status, getattr(error, "headers", None))
    return request.app.state.site.page("problem.html", status=status, reason=reason)


def _status_and_reason(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            return 422, f"{'.'.join(map(str, first['loc'][1:] or first['loc']))}: {first['msg']}"
        case LibraryBusyError():
            return 409, str(error)
        case OSError():
            return 500, f"naql could not read or write its files: {error.strerror}"
    return 400, str(error)
