import os
import subprocess

import pytest
from web.running import client_for, serve_command
from web.texts import files

from naql.core.errors import InputError

SECRET = "a secret for these tests"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8765", 200),
        ("127.0.0.1:8765", 200),
        ("[::1]:8765", 200),
        ("LOCALHOST", 200),
        ("rebound.example:8765", 400),
        ("localhost.example", 400),
        ("localhost:1@rebound.example", 400),
        ("", 400),
    ],
)
def test_it_answers_only_to_its_own_names(tmp_path, host, status):
    assert client_for(tmp_path).get("/api/jobs", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 404),
        ({"Origin": "http://localhost:8765", "Sec-Fetch-Site": "same-origin"}, 404),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_sites_cannot_change_anything(tmp_path, headers, status):
    assert client_for(tmp_path).delete("/api/jobs/none", headers=headers).status_code == status


def test_pages_cannot_be_framed_cached_or_made_to_load_from_elsewhere(tmp_path):
    client = client_for(tmp_path)
    headers = client.get("/").headers
    assert "default-src 'self'" in headers["content-security-policy"]
    assert (headers["x-frame-options"], headers["cache-control"]) == ("DENY", "no-store")
    assert client.get("/docs").status_code == 404


def test_an_upload_over_the_limit_is_refused_and_told_the_limit(tmp_path):
    client = client_for(tmp_path, upload_megabytes=1)
    answer = client.post("/api/library", files=files(files={"big.txt": b"a " * 600_000}))
    assert (answer.status_code, answer.json()["detail"]) == (413, "the upload is over the limit of 1 MB")
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    unannounced = client.post("/api/checks", content=iter([b"text=", b"a" * 1_200_000]), headers=form)
    assert unannounced.status_code == 413
    assert client.get("/api/jobs").json() == []


def test_listening_beyond_this_machine_needs_a_secret(tmp_path):
    command = serve_command(tmp_path, "--allow-host", "naql.example")
    ended = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"NAQL_SECRET": ""}, check=False
    )
    assert (ended.returncode, ended.stderr.count("\n"), "NAQL_SECRET" in ended.stderr) == (2, 1, True)
    with pytest.raises(InputError, match="needs a secret"):
        client_for(tmp_path, host="0.0.0.0")
    with pytest.raises(InputError, match="too easy"):
        client_for(tmp_path, host="0.0.0.0", secret="1234")


@pytest.mark.parametrize(
    "path", ["/", "/library", "/api/jobs", "/api/library", "/openapi.json", "/volunteer/%2e%2e/api/jobs"]
)
def test_without_the_secret_nothing_is_shown(tmp_path, path):
    client = client_for(tmp_path, secret=SECRET)
    assert client.get(path, headers={"Authorization": "Bearer wrong"}).status_code in (401, 404)


def test_the_secret_lets_a_script_or_a_browser_in(tmp_path):
    client = client_for(tmp_path, secret=SECRET)
    assert client.get("/api/jobs", headers={"Authorization": f"Bearer {SECRET}"}).status_code == 200
    assert client.post("/login", data={"secret": "wrong ب"}).status_code == 401
    answer = client.post("/login", data={"secret": SECRET, "then": "//other.example"}, follow_redirects=False)
    assert answer.headers["location"] == "/"
    assert "HttpOnly" in answer.headers["set-cookie"] and SECRET not in answer.headers["set-cookie"]
    assert client.get("/api/jobs").status_code == 200
