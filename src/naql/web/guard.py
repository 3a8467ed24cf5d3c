"""What a request must satisfy before the app sees it."""

import hmac
import socket
from http import HTTPStatus
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from naql.intake.limits import MEGABYTE
from naql.web.config import Config, is_loopback

SESSION_COOKIE = "naql-session"
OPEN_PATHS = ("/login", "/static/", "/volunteer/")
"""These need no secret. A volunteer's link carries a token that its own routes check."""
_OPEN_BODY_BYTES = 2 * MEGABYTE
_READING_METHODS = ("GET", "HEAD")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def session_token(secret: str) -> str:
    """What a browser keeps in place of the secret."""
    return hmac.new(secret.encode(), b"naql session", "sha256").hexdigest()


def same_secret(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


class Guard:
    def __init__(self, app: ASGIApp, config: Config) -> None:
        self._app = app
        self._config = config
        names = {"localhost", "127.0.0.1", "::1", config.host, *config.host_names}
        if not is_loopback(config.host):
            names.add(socket.gethostname())
        self._names = {name.lower() for name in names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._refusal(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        path = request.scope["path"]
        is_open = path.startswith(OPEN_PATHS)
        if not self._is_own_host(request):
            return _refuse(HTTPStatus.BAD_REQUEST, "naql does not answer to this host name: see --allow-host")
        if request.method not in _READING_METHODS and _is_from_another_site(request):
            return _refuse(HTTPStatus.FORBIDDEN, "another site cannot send requests to naql")
        if not is_open and not self._knows_secret(request):
            if request.method in _READING_METHODS and "text/html" in request.headers.get("accept", ""):
                return RedirectResponse(f"/login?then={quote(path)}", HTTPStatus.SEE_OTHER)
            return _refuse(HTTPStatus.UNAUTHORIZED, "send the secret as 'Authorization: Bearer SECRET'")
        limit = min(_OPEN_BODY_BYTES, self._config.upload_bytes) if is_open else self._config.upload_bytes
        if is_open and "transfer-encoding" in request.headers:
            return _refuse(HTTPStatus.LENGTH_REQUIRED, "state the request's length in Content-Length")
        if int(request.headers.get("content-length", 0)) > limit:
            return _refuse(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the upload is over the limit of {limit // MEGABYTE} MB"
            )
        return None

    def _is_own_host(self, request: Request) -> bool:
        """A hostile page can point its own domain at this machine, but cannot hide that domain's name."""
        host = request.headers.get("host", "").lower()
        name, colon, port = host.rpartition(":")
        name = (name if colon and port.isdigit() else host).removeprefix("[").removesuffix("]")
        own_address, _ = request.scope.get("server") or (None, None)
        return name in self._names or name == own_address

    def _knows_secret(self, request: Request) -> bool:
        if (secret := self._config.secret) is None:
            return True
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        cookie = request.cookies.get(SESSION_COOKIE, "")
        return same_secret(bearer, secret) or same_secret(cookie, session_token(secret))


def _is_from_another_site(request: Request) -> bool:
    """Browsers say where a request comes from. Scripts say nothing, and no site can direct them."""
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return True
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2].lower() != request.headers["host"].lower()


def _refuse(status: HTTPStatus, reason: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else None
    return JSONResponse({"detail": reason}, status, headers)
