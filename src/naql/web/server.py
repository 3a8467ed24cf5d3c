"""Running the app."""

import os
import socket
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

import uvicorn

from naql.api.warming import compile_kernels
from naql.core.errors import InputError, NaqlError
from naql.semantic.model import is_ready
from naql.web.app import create_app
from naql.web.config import Config
from naql.web.storage import claimed


def serve(config: Config, port: int, on_ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `on_ready` is told the address."""
    with _listen(config.host, port) as listener, claimed(config.state):
        app = create_app(config)
        Thread(target=_warm_up, daemon=True).start()
        on_ready(_address(config.host, listener.getsockname()[1]))
        # An access log would hold the library's searches and the volunteers' tokens.
        options = uvicorn.Config(
            app, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=1
        )
        uvicorn.Server(options).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else str(error)
        raise InputError(
            f"cannot listen on {host}, port {port}: {cause}. Choose another --port or --host"
        ) from error
    # asyncio skips this for sockets from create_server, and small answers would wait on delayed ACKs.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(host: str, port: int) -> str:
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"


def _warm_up() -> None:
    """Load the model and the kernels now, so that the first check is as quick as the rest."""
    if not is_ready():
        return
    with suppress(NaqlError):  # the first real check meets the same trouble, and reports it
        compile_kernels()
