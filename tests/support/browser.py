"""Chromium, as fixtures for a conftest to import."""

import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from support import ROOT, require
from support.lsp_web import npm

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


@cache
def _axe_core():
    # One test process at a time, as two installs into one folder would spoil each other.
    with FileLock(Path(tempfile.gettempdir(), "dac-tests-axe.lock")):
        npm(folder := ROOT / "tests/review/page/axe", "ls")
    return (folder / "node_modules/axe-core/axe.min.js").read_text("utf-8")


def axe(page):
    """What keeps the page from being accessible."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_axe_core())
    found = page.evaluate("axe.run()")["violations"]
    return [(v["id"], [node["target"] for node in v["nodes"]]) for v in found]
