"""What the tests that drive a browser share."""

import os
import signal
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from support import require
from support.lsp import PATIENCE

_QUIET = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync""".split()
expect.set_options(timeout=PATIENCE * 1000)  # For the whole process, so it is never set back.


def npm(folder, *arguments):
    """Run npm, after installing what the folder's lock file names."""
    install = [] if (folder / "node_modules").is_dir() else [["ci", "--no-audit", "--no-fund"]]
    for step in (*install, arguments):
        done = subprocess.run([require("npm"), *step], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def started(command, **options):
    """A process in a group of its own, which ends with all that it started."""
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, start_new_session=True, **options
    )
    with process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def chromium(**options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=require("chromium"), args=_QUIET)
        page = browser.new_context(**options).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        try:
            yield page
        finally:
            browser.close()


def point_at(page, container, words):
    """Move the mouse onto some words inside an element."""
    box = container.evaluate(
        """(element, words) => {
          const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
          while (walker.nextNode()) {
            const at = walker.currentNode.data.replaceAll("\\u00a0", " ").indexOf(words);
            if (at < 0) continue;
            const range = new Range();
            range.setStart(walker.currentNode, at);
            range.setEnd(walker.currentNode, at + words.length);
            return range.getBoundingClientRect().toJSON();
          }
        }""",
        words,
    )
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x - 3, y)
    page.mouse.move(x, y)
    return x, y
