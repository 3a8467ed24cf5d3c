"""Signing in with the secret, where the app has one."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import RedirectResponse, Response

from naql.web.guard import SESSION_COOKIE, same_secret, session_token
from naql.web.site import CurrentSite

pages = APIRouter(include_in_schema=False)

_OWN_PATH = re.compile(r"(/[\w-]+)+", re.ASCII)


@pages.get("/login")
def login_page(site: CurrentSite, then: str = "/") -> Response:
    if site.config.secret is None:
        return RedirectResponse("/", 303)
    return site.page("login.html", then=then, wrong=False)


@pages.post("/login")
def sign_in(
    site: CurrentSite, request: Request, secret: Annotated[str, Form()], then: Annotated[str, Form()] = "/"
) -> Response:
    if site.config.secret is None or not same_secret(secret, site.config.secret):
        return site.page("login.html", status=401, then=then, wrong=True)
    response = RedirectResponse(then if _OWN_PATH.fullmatch(then) else "/", 303)
    secure = request.url.scheme == "https"
    response.set_cookie(SESSION_COOKIE, session_token(secret), httponly=True, samesite="lax", secure=secure)
    return response
