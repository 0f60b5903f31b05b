"""Chromium, as fixtures for a conftest to import."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from support import require

PATIENCE = 240_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    chromium = require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@contextmanager
def watched_page(browser):
    """The test fails if a script does, or if the page asks any other host for anything."""
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 820}) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        yield page
    assert not faults


@pytest.fixture
def page(browser):
    with watched_page(browser) as opened:
        yield opened
