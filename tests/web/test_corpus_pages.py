import io
import json
import zipfile

import pytest
from lab.corpus_files import files_of
from lab.corpus_inputs import articles, as_jsonl, save_resources
from playwright.sync_api import expect
from web.running import client_for, server

from naql.lab.corpus.build import build_corpus
from naql.lab.corpus.settings import CorpusSettings

SECRET = "a secret of the tests"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "urdu.jsonl").write_text(as_jsonl(save_resources(folder)))
    (folder / "articles.jsonl").write_text(as_jsonl(articles(24)))
    return folder


@pytest.fixture
def client(tmp_path):
    return client_for(tmp_path)


def post(client, what, files=(), **fields):
    uploads = [(field, (path.name, path.read_bytes())) for field, path in files]
    return client.post(f"/api/corpus/{what}?wait=120", data=fields, files=uploads or None).json()


def build(client, inputs, **fields):
    files = [("documents", inputs / "articles.jsonl"), ("thesaurus", inputs / "wordnet.tab")]
    return post(client, "corpora", files, **fields)


def collect(client, inputs, **fields):
    job = post(client, "collections", [("documents", inputs / "articles.jsonl")], paraphrases=2, **fields)
    return f"/api/corpus/collections/{job['id']}", job["id"]


def test_the_form_builds_the_same_bytes_as_python(client, inputs, tmp_path):
    job = build(client, inputs, seed=3, **{"fragment_words.short": " 20 – 40 ", "reuse_weights.much": "0"})
    zipfile.ZipFile(io.BytesIO(client.get(f"/api/corpus/corpora/{job['id']}/download").content)).extractall(
        tmp_path / "web"
    )
    settings = CorpusSettings(seed=3, fragment_words={"short": (20, 40)}, reuse_weights={"much": 0})
    build_corpus(inputs / "articles.jsonl", tmp_path / "python", settings, thesaurus=inputs / "wordnet.tab")
    assert files_of(tmp_path / "web") == files_of(tmp_path / "python")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"fragment_words.short": "thirty"}, "fragment_words.short must be two numbers"),
        ({"sead": "1"}, "unknown setting 'sead'"),
        ({"translator": "command:echo"}, "translator"),
        ({"translator": "aligned"}, "need two files"),
    ],
)
def test_a_wrong_form_is_refused_before_any_work(client, inputs, fields, cause):
    assert cause in build(client, inputs, **fields)["detail"]
    assert client.get("/api/jobs").json() == []


def test_a_bad_upload_is_named_without_the_servers_folders(client, inputs, tmp_path):
    error = post(
        client, "corpora", [("documents", inputs / "articles.jsonl"), ("treebank", inputs / "en.txt")]
    )["error"]
    assert "en.txt: " in error
    assert str(tmp_path) not in error


def test_a_downloaded_corpus_can_be_uploaded_for_analysis(client, inputs, tmp_path):
    built = build(client, inputs)["id"]
    (tmp_path / "corpus.zip").write_bytes(client.get(f"/api/corpus/corpora/{built}/download").content)
    jobs = (
        post(client, "analyses", corpus=built),
        post(client, "analyses", [("files", tmp_path / "corpus.zip")]),
    )
    here, uploaded = (client.get(f"/api/corpus/analyses/{job['id']}").json() for job in jobs)
    assert here == uploaded
    assert here["tables"][0]["rows"][1][:2] == ["1-gram", 1.0]
    assert "no file named pairs" in post(client, "analyses", [("files", inputs / "en.txt")])["error"]


def test_a_volunteers_link_reaches_its_task_and_nothing_else(tmp_path, inputs):
    client = client_for(tmp_path, secret=SECRET)
    client.headers["Authorization"] = f"Bearer {SECRET}"
    url, job_id = collect(client, inputs, independent=1)
    mine, other, independent = client.get(url).json()
    del client.headers["Authorization"]
    page = client.get(mine["link"]).text
    assert mine["task"]["prompt"]["source"] in page
    assert not any(
        part in page for part in (other["task"]["prompt"]["source"], other["link"], job_id, 'href="/corpus')
    )
    assert independent["task"]["prompt"]["source"][:30] not in client.get(independent["link"]).text
    assert {client.get(path).status_code for path in (url, "/corpus", f"{url}/accepted", "/api/jobs")} == {
        401
    }
    assert client.get(f"/volunteer/{'0' * 32}").status_code == 404


def test_a_verdict_is_on_the_text_that_the_researcher_saw(client, inputs):
    url, _ = collect(client, inputs)
    link = client.get(url).json()[0]["link"]
    assert client.put(f"{url}/tasks/1", json={"state": "accepted", "revision": 0}).status_code == 409
    for text in ("First try.", "Second try."):
        client.post(link, data={"text": text})
    assert client.put(f"{url}/tasks/1", json={"state": "accepted", "revision": 1}).status_code == 409
    assert client.put(f"{url}/tasks/1", json={"state": "accepted", "revision": 2}).status_code == 204
    late = client.post(link, data={"text": "Third try."})
    assert (late.status_code, "Third try." in late.text) == (400, True)
    assert json.loads(client.get(f"{url}/accepted").text)["text"] == "Second try."


def test_texts_survive_a_restart_and_go_with_their_collection(client, inputs, tmp_path):
    url, job_id = collect(client, inputs)
    link = client.get(url).json()[0]["link"]
    client.post(link, data={"text": "Kept words."})
    restarted = client_for(tmp_path)
    assert "Kept words." in restarted.get(link).text
    restarted.delete(f"/api/jobs/{job_id}")
    assert restarted.get(link).status_code == 404
    assert not any(b"Kept words." in content for content in files_of(tmp_path).values())


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with server(tmp_path_factory.mktemp("app")) as running:
        yield running


def choose_aligned(page, inputs):
    page.set_input_files("[name=documents]", inputs / "urdu.jsonl")
    page.select_option("[name=translator]", "aligned")
    page.set_input_files("[name=aligned]", [inputs / "ur.txt", inputs / "en.txt"])


def test_a_researcher_builds_and_analyses_in_the_browser(page, address, inputs):
    page.goto(f"{address}/corpus")
    for field, name in (
        ("documents", "articles.jsonl"),
        ("treebank", "treebank.conllu"),
        ("thesaurus", "wordnet.tab"),
    ):
        page.set_input_files(f"[name={field}]", inputs / name)
    page.click("summary")
    page.fill("[name=plagiarised_percent]", "100")
    page.get_by_role("button", name="Build").click()
    expect(page.get_by_role("row", name="Suspicious documents with plagiarism 12")).to_be_visible(
        timeout=60_000
    )
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_role("heading", name="Mean overlap by level")).to_be_visible(timeout=60_000)
    page.wait_for_load_state()
    assert (
        page.locator(".plot").evaluate_all("plots => plots.map(plot => plot.naturalWidth > 0)") == [True] * 5
    )


def test_only_the_accepted_paraphrase_becomes_a_case(page, address, inputs):
    page.goto(f"{address}/corpus/collections")
    choose_aligned(page, inputs)
    page.fill("[name=paraphrases]", "2")
    page.get_by_role("button", name="Make tasks").click()
    expect(page.locator(".links a")).to_have_count(2, timeout=60_000)
    collection, links = page.url, page.locator(".links a").all_inner_texts()
    for link, text in zip(links, (f"These are the words of a volunteer. {MARKUP}", None), strict=True):
        page.goto(link)
        page.fill("textarea", text or page.locator("p.prose").inner_text())
        page.get_by_role("button", name="Send").click()
        expect(page.get_by_role("status")).to_contain_text("your text is saved")
    page.goto(collection)
    expect(page.locator("#task-1")).to_contain_text(MARKUP)
    expect(page.locator("#task-2 .overlap")).to_contain_text("5-gram 1.00")
    page.locator("#task-1").get_by_role("button", name="Accept").click()
    page.locator("#task-2").get_by_role("button", name="Discard").click()
    page.get_by_role("link", name="Build a corpus with them").click()
    choose_aligned(page, inputs)
    page.set_input_files("[name=thesaurus]", inputs / "wordnet.tab")
    page.get_by_label("1 accepted text").check()
    page.get_by_role("button", name="Build").click()
    expect(page.get_by_role("row", name="manual-paraphrase 1 ")).to_have_count(1, timeout=60_000)
    expect(page.get_by_text(MARKUP)).to_be_visible()
