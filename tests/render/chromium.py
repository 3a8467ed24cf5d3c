"""Fixtures for pages in a real browser. Import both into a conftest.py."""

import os
import shutil

import pytest
from playwright.sync_api import Error, sync_playwright


@pytest.fixture(scope="module")
def browser():
    """One for each module, since Playwright's event loop is in other tests' way while it runs."""
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("needs Chromium: install it, or run `playwright install chromium`")
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """It fails the test if a script throws, or if the page asks for anything beyond this machine."""
    faults = []
    page = browser.new_page(viewport={"width": 1300, "height": 800})
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("request", lambda request: _is_local(request.url) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


def _is_local(url):
    return url.startswith(("file:", "data:", "about:", "blob:", "http://127.0.0.1:"))
