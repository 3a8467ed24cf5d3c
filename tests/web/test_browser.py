"""`naql serve`, in Chromium."""

import subprocess

import pytest
from playwright.sync_api import expect
from web.running import serve_command, server
from web.texts import ESSAY, HONEST, SHARED, SOURCE

# The first check may have kernels to compile.
PATIENT = {"timeout": 200_000}
TRAP = "<img src=x id=trap>.txt"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("app")


@pytest.fixture(scope="module")
def address(folder):
    with server(folder) as address:
        yield address


def drop(page, field, **named):
    carried = page.evaluate_handle(
        """named => {
            const carried = new DataTransfer();
            for (const [name, text] of Object.entries(named)) carried.items.add(new File([text], name));
            return carried;
        }""",
        named,
    )
    page.dispatch_event(f".drop[data-field={field}]", "drop", {"dataTransfer": carried})
    expect(page.locator(f".drop[data-field={field}] li")).to_have_count(len(named))


def submit_words_only(page):
    page.get_by_text("Options").click()
    page.get_by_label("words only").check()
    page.locator("button.primary").click()


def test_pasted_text_is_checked_and_a_dismissal_outlasts_a_crash(page, tmp_path):
    secret = "a secret for this test"
    with server(tmp_path, secret) as address:
        page.goto(address)
        page.get_by_label("Secret").fill(secret)
        page.keyboard.press("Enter")
        page.get_by_label("Text to check").fill(ESSAY)
        page.set_input_files("[name=sources]", {"name": "book", "mimeType": "", "buffer": SOURCE.encode()})
        submit_words_only(page)
        expect(page.locator("#document mark")).to_have_text(SHARED, **PATIENT)
        with page.expect_response("**/dismissed"):
            page.get_by_role("button", name="Dismiss").click()
    page.get_by_role("button", name="Restore all").click()
    expect(page.get_by_role("alert")).to_contain_text("could not be saved")
    with server(tmp_path, secret) as address:
        page.goto(address)
        page.get_by_role("link", name="Pasted text").click()
        expect(page.locator("#score")).to_have_text("0%")


def test_a_dropped_class_is_checked_for_collusion_and_then_deleted(page, address):
    page.goto(address)
    drop(page, "documents", **{TRAP: ESSAY, "bilal.txt": SOURCE, "chitra.txt": HONEST})
    page.get_by_label("Collusion").check()
    submit_words_only(page)
    expect(page.locator(".group li bdi")).to_have_text([TRAP, "bilal.txt"], **PATIENT)
    expect(page.locator("#trap")).to_have_count(0)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("h1")).to_have_text("Check documents")
    expect(page.get_by_text(TRAP)).to_have_count(0)


def test_the_library_is_added_to_searched_and_removed_from(page, address):
    page.goto(f"{address}/library")
    drop(page, "files", **{TRAP: SOURCE, "cycling.txt": HONEST})
    submit_words_only(page)
    expect(page.get_by_role("heading", name="2 documents")).to_be_visible(**PATIENT)
    page.get_by_label("Search the library").fill("schooner")
    page.keyboard.press("Enter")
    expect(page.locator("td a")).to_have_text([TRAP])
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("heading", name="0 documents found")).to_be_visible()


def test_a_form_with_nothing_in_it_says_so(page, address):
    page.goto(address)
    page.locator("button.primary").click()
    expect(page.get_by_role("alert")).to_contain_text("There is nothing to check")


def test_a_second_server_on_the_same_state_or_port_is_refused_in_one_line(address, folder, tmp_path):
    port = address.rpartition(":")[2]
    for command, cause in (
        (serve_command(folder), "another naql serve"),
        (serve_command(tmp_path, "--port", port), "cannot listen"),
    ):
        ended = subprocess.run(command, capture_output=True, text=True, check=False, timeout=100)
        assert (ended.returncode, ended.stderr.count("\n"), cause in ended.stderr) == (2, 1, True)
