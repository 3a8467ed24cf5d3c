"""`naql serve`"""

import os
from argparse import Namespace
from pathlib import Path
from typing import Any

from naql.cli.console import FINISHED, add_command, say
from naql.core.errors import import_extra


def register(subparsers: Any) -> None:
    parser = add_command(
        subparsers,
        "serve",
        "run the web app and its JSON API",
        "naql serve --library theses.naql",
        "NAQL_SECRET=... naql serve --host 0.0.0.0   # for other machines too",
    )
    add = parser.add_argument
    add("--library", type=Path, help="the library to offer (default: one in the state folder)")
    add("--port", type=int, default=8765, metavar="N", help="default: %(default)s; 0 picks a free port")
    add("--host", default="127.0.0.1", help="the address to listen on; any but loopback needs NAQL_SECRET")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a further host name to answer to")
    add(
        "--state",
        type=Path,
        metavar="FOLDER",
        help="where to keep jobs and reports (default: your data folder)",
    )
    add("--max-upload", type=int, default=200, metavar="MB", help="the largest upload (default: %(default)s)")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    from naql.web.config import Config, usual_state

    state = arguments.state or usual_state(arguments.library)
    config = Config(
        state=state,
        library=arguments.library or state / "library",
        host=arguments.host,
        host_names=tuple(arguments.allow_host),
        secret=os.environ.get("NAQL_SECRET") or None,
        upload_megabytes=arguments.max_upload,
    )
    import_extra("python_multipart", "web")
    import_extra("naql.web.server", "web").serve(
        config, arguments.port, lambda address: say(f"naql is at {address} (Ctrl-C stops it; state: {state})")
    )
    return FINISHED
