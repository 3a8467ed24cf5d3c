import io
import json
import re
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import openapi_spec_validator
import pytest
from web.running import client_for
from web.texts import CONTEXT, ESSAY, HONEST, SHARED, SOURCE, files

import naql
from naql.core.progress import announce


def described(client):
    """From now on, every answer from the API must be as its OpenAPI description says."""
    description = client.get("/openapi.json").json()

    def compare(response):
        request = response.request
        if not request.url.path.startswith("/api/"):
            return
        [operations] = [
            operations
            for path, operations in description["paths"].items()
            if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", path), request.url.path)
        ]
        answers = operations[request.method.lower()]["responses"]
        promised = answers.get(str(response.status_code)) or answers[f"{response.status_code // 100}XX"]
        if response.read():
            schema = promised["content"][response.headers["content-type"].split(";")[0]].get("schema")
            if schema:
                jsonschema.Draft202012Validator(schema | {"components": description["components"]}).validate(
                    response.json()
                )

    client.event_hooks["response"].append(compare)
    return client


@pytest.fixture
def client(tmp_path):
    return described(client_for(tmp_path))


def check(client, data=(), wait=200, **uploads):
    answer = client.post(
        f"/api/checks?wait={wait}", data={"lexical": True, **dict(data)}, files=files(**uploads)
    )
    assert answer.status_code == 202, answer.text
    return answer.json()["id"]


def add(client, **named):
    answer = client.post("/api/library?wait=200", data={"lexical": True}, files=files(files=named))
    return answer.json()["outcome"]


def found(client, job):
    return client.get(f"/api/checks/{job}/report").json()


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def pause(monkeypatch):
    """Holds each check between finding its passages and storing them."""
    reached, resume, real = threading.Event(), threading.Event(), naql.check

    def paused(*inputs, **options):
        report = real(*inputs, **options)
        announce("Pausing", 1, 2)
        reached.set()
        resume.wait(200)
        return report

    monkeypatch.setattr(naql, "check", paused)
    yield reached, resume
    resume.set()


def test_the_description_is_valid_openapi(client):
    openapi_spec_validator.validate(client.get("/openapi.json").json())


def test_the_api_reports_what_python_does(client):
    job = check(client, documents={"essay.txt": ESSAY}, sources={"book.txt": SOURCE})
    direct = naql.check(naql.Document("essay.txt", ESSAY), naql.Document("book.txt", SOURCE), lexical=True)
    assert found(client, job) == json.loads(direct.to_json())
    assert found(client, job)["documents"][0]["passages"][0]["text"] == SHARED


def test_one_broken_file_blocks_nothing(client):
    job = check(client, documents={"bad.pdf": b"%PDF-1.4 cut", "essay.txt": ESSAY}, sources={"book": SOURCE})
    assert [each["status"] for each in found(client, job)["documents"]] == ["unreadable", "checked"]


def test_a_zipped_class_is_checked_for_collusion_and_no_name_leaves_its_folder(client, tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("../../../../../escaped.txt", ESSAY)
        archive.writestr("bilal.txt", SOURCE)
    uploads = {"class.zip": packed.getvalue(), "../../../../out.txt": HONEST}
    job = check(client, {"collude": True}, documents=uploads)
    assert list(map(sorted, found(client, job)["groups"])) == [["bilal.txt", "escaped.txt"]]
    assert not list(tmp_path.rglob("*.txt"))


@pytest.mark.parametrize(
    ("data", "status", "cause"),
    [
        ({}, 400, "nothing to check"),
        ({"text": ESSAY}, 400, "nothing to compare with"),
        ({"text": ESSAY, "min_words": 0}, 422, "min_words"),
        ({"text": ESSAY, "method": "guess"}, 422, "method"),
        ({"text": ESSAY, "sources": "/a/path"}, 422, "sources"),
        ({"text": ESSAY, "lexcal": True}, 422, "lexcal"),
    ],
)
def test_a_wrong_call_is_told_its_cause(client, data, status, cause):
    answer = client.post("/api/checks", data=data)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)


def test_a_job_that_cannot_be_done_says_why(client):
    job = check(client, {"text": ESSAY}, sources={"empty.txt": ""})
    assert "empty.txt" in client.get(f"/api/jobs/{job}").json()["error"]
    assert client.get(f"/api/checks/{job}/report").status_code == 409


def test_ten_uploads_at_once_all_finish(client):
    def one(number):
        job = check(client, documents={f"{number}.txt": ESSAY}, sources={"book": SOURCE})
        [document] = found(client, job)["documents"]
        return document["name"], len(document["passages"])

    with ThreadPoolExecutor(10) as pool:
        assert list(pool.map(one, range(10))) == [(f"{number}.txt", 1) for number in range(10)]


def test_reports_and_dismissals_survive_a_restart_and_reach_the_gradebook(client, tmp_path):
    job = check(client, {"text": ESSAY, "source_text": SOURCE})
    before, url = found(client, job), f"/api/checks/{job}/documents/0/dismissed"
    assert client.put(url, json={"passages": [1]}).status_code == 400
    client.put(url, json={"passages": [0]})
    restarted = described(client_for(tmp_path))
    assert [each["id"] for each in restarted.get("/api/jobs").json()] == [job]
    assert found(restarted, job) == before
    assert restarted.get(url).json() == {"passages": [0], "similarity": 0}
    gradebook = restarted.get(f"/api/checks/{job}/download?format=csv").text
    assert '"checked",0.0,' in gradebook and "dismissed 1 passage" in gradebook


def test_a_job_that_was_under_way_is_run_after_a_restart(client, tmp_path, pause, monkeypatch):
    job = check(client, wait=0, documents={"essay.txt": ESSAY}, sources={"book": SOURCE})
    pause[0].wait(200)
    assert client.get(f"/api/jobs/{job}").json()["progress"] == {"label": "Pausing", "done": 1, "total": 2}
    monkeypatch.undo()
    restarted = client_for(tmp_path)
    assert restarted.get(f"/api/jobs/{job}?wait=200").json()["state"] == "done"
    assert found(restarted, job)["documents"][0]["passages"]


def test_deleting_a_check_erases_its_text(client, tmp_path):
    job = check(client, documents={"essay.txt": ESSAY}, sources={"book": SOURCE})
    assert b"Perpetua" in stored_bytes(tmp_path)
    assert client.delete(f"/api/jobs/{job}").status_code == 204
    assert b"Perpetua" not in stored_bytes(tmp_path)
    assert client.get(f"/api/checks/{job}/report").status_code == 404


def test_a_check_deleted_while_it_runs_leaves_nothing_and_blocks_nothing(client, tmp_path, pause):
    reached, resume = pause
    job = check(client, wait=0, documents={"essay.txt": ESSAY}, sources={"book": SOURCE})
    reached.wait(200)
    client.delete(f"/api/jobs/{job}")
    resume.set()
    later = check(client, documents={"honest.txt": HONEST}, sources={"book": SOURCE})
    assert [(each["id"], each["state"]) for each in client.get("/api/jobs").json()] == [(later, "done")]
    assert b"Perpetua" not in stored_bytes(tmp_path)


def test_the_library_can_be_added_to_searched_and_read(client):
    assert add(client, book=SOURCE, cycling=HONEST, blank="")["summary"] == "2 added, 1 not read in full"
    shelf = client.get("/api/library?search=schooner").json()
    assert (shelf["total"], shelf["documents"][0]["name"]) == (1, "book")
    assert client.get("/api/library/document?name=book").json()["text"] == SOURCE
    assert client.delete("/api/library/document?name=missing").status_code == 404


@pytest.mark.parametrize("essay_name", ["essay.txt", "rahim.txt"])
def test_removing_a_source_erases_it_from_stored_reports(client, tmp_path, essay_name):
    add(client, **{"rahim.txt": SOURCE})
    job = check(client, documents={essay_name: ESSAY})
    [before] = found(client, job)["documents"]
    assert CONTEXT.encode() in stored_bytes(tmp_path / "state")
    client.delete("/api/library/document?name=rahim.txt")
    assert CONTEXT.encode() not in stored_bytes(tmp_path)
    [after] = found(client, job)["documents"]
    assert after["similarity"] == before["similarity"] > 0
    assert (after["passages"][0]["source"], after["passages"][0]["source_text"]) == ("Removed source 1", "")
    assert "was removed from the library" in client.get(f"/checks/{job}/documents/0").text


def test_removing_a_source_leaves_an_upload_of_the_same_name_alone(client):
    add(client, book=HONEST)
    job = check(client, {"library": True}, documents={"essay": ESSAY}, sources={"book": SOURCE})
    client.delete("/api/library/document?name=book")
    assert found(client, job)["documents"][0]["passages"][0]["source_text"] == SHARED


def test_a_source_removed_by_a_command_is_erased_at_the_next_start(client, tmp_path):
    add(client, book=SOURCE)
    check(client, documents={"essay": ESSAY})
    naql.Library(tmp_path / "library").remove("book")
    client_for(tmp_path)
    assert CONTEXT.encode() not in stored_bytes(tmp_path)


def test_a_source_removed_during_a_check_is_not_kept(client, tmp_path, pause):
    reached, resume = pause
    add(client, book=SOURCE)
    job = check(client, wait=0, documents={"essay": ESSAY})
    reached.wait(200)
    client.delete("/api/library/document?name=book")
    resume.set()
    assert client.get(f"/api/jobs/{job}?wait=200").json()["state"] == "done"
    assert CONTEXT.encode() not in stored_bytes(tmp_path)


def test_a_source_that_collusion_sets_aside_is_named_neither_to_students_nor_after_removal(client, tmp_path):
    add(client, **{"rahim.txt": SOURCE})
    job = check(client, {"collude": True, "library": True}, documents={"amina": ESSAY, "bilal": HONEST})
    assert found(client, job)["documents"][0]["set_aside"] == ["rahim.txt"]
    copies = client.get(f"/api/checks/{job}/download?format=html&anonymous=true").content
    assert b"rahim" not in zipfile.ZipFile(io.BytesIO(copies)).read("amina.html")
    client.delete("/api/library/document?name=rahim.txt")
    assert "rahim" not in json.dumps(found(client, job))


def test_copies_for_students_come_as_a_zip_whose_name_stays_text(client):
    title = 'Term "1"\r\nSet-Cookie: a=ب'
    job = check(client, {"collude": True, "title": title}, documents={"amina": ESSAY, "bilal": SOURCE})
    answer = client.get(f"/api/checks/{job}/download?format=html&anonymous=true")
    assert re.fullmatch(r"attachment; filename\*=UTF-8''[\w%.-]+", answer.headers["content-disposition"])
    with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
        assert archive.namelist() == ["amina.html", "bilal.html"]
        assert b"bilal" not in archive.read("amina.html")
