"""The corpus builder's pages. They import the builder late, as the app must start without its extra."""

from functools import partial

from fastapi import APIRouter

from naql.web.corpus import analyses, collecting, corpora, volunteer
from naql.web.site import Site

api = APIRouter(prefix="/api/corpus", tags=["corpora"])
pages = APIRouter(include_in_schema=False)
for _part in (corpora, analyses, collecting):
    api.include_router(_part.api)
    pages.include_router(_part.pages, prefix="/corpus")
pages.include_router(volunteer.pages)


def register(site: Site) -> None:
    site.jobs.register(corpora.KIND, corpora.build)
    site.jobs.register(analyses.KIND, partial(analyses.analyse, site))
    site.jobs.register(collecting.KIND, collecting.make_tasks)
