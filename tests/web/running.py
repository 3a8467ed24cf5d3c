"""The app as tests run it: in this process, or as `naql serve` on a loopback port."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from fastapi.testclient import TestClient

from naql.web.app import create_app
from naql.web.config import Config


def client_for(folder, **settings):
    """A second client for the same folder is the app after a restart."""
    (folder / "state").mkdir(exist_ok=True)
    config = Config(folder / "state", folder / "library", **({"upload_megabytes": 5} | settings))
    return TestClient(create_app(config), base_url="http://localhost:8765")


def serve_command(folder, *options):
    places = ["--state", folder / "state", "--library", folder / "library"]
    return [sys.executable, "-m", "naql", "serve", "--port", "0", *places, *options]


@contextmanager
def server(folder, secret=""):
    """Yields the address, without a final slash. The server is then killed, as a crash would."""
    environment = os.environ | {"NAQL_SECRET": secret}
    with subprocess.Popen(
        serve_command(folder), stderr=subprocess.PIPE, text=True, env=environment
    ) as process:
        try:
            line = process.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+", line)
            assert address, line + process.stderr.read()
            yield address[0]
        finally:
            process.kill()
