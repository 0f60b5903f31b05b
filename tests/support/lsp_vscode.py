"""Real VS Code (code-server) with the extension installed, in Chromium."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from support import require, write
from support.lsp_web import chromium, point_at, started

_QUIET = {
    "workbench.startupEditor": "none",
    "workbench.enableExperiments": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.welcomePage.walkthroughs.openOnInstall": False,
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "chat.disableAIFeatures": True,
    "security.workspace.trust.startupPrompt": "never",
    "files.autoSave": "off",
    "remote.autoForwardPorts": False,
    "git.enabled": False,
    "editor.minimap.enabled": False,
    "window.commandCenter": False,
}


class Window:
    def __init__(self, page):
        self.page = page
        self.status = page.locator('[id="dac.dac-factcheck.status"]')
        self.editor = page.locator(".editor-group-container.active .view-lines")
        self.tab = page.locator(".editor-group-container.active .tab.active")
        self.errors = page.locator(".editor-group-container.active .squiggly-error")
        self.hover = page.locator(".monaco-hover:visible")
        self.notices = page.locator(".notifications-toasts")
        self.input = page.locator(".quick-input-widget input[type=text]")

    def open(self, name):
        self.page.get_by_role("treeitem", name=name, exact=True).dblclick()
        expect(self.tab).to_contain_text(name)

    def command(self, title):
        self.page.keyboard.press("F1")
        self.input.fill(f">{title}")
        self.page.locator(".quick-input-list .label-name").get_by_text(
            title, exact=True
        ).first.click()

    def point_at(self, words):
        self.shows(words)
        return point_at(self.page, self.editor, words)

    def click(self, words):
        self.page.keyboard.press("Escape")
        self.page.mouse.click(*self.point_at(words))

    def menu(self, words):
        self.click(words)
        self.page.keyboard.press("Control+.")
        return self.page.locator(".action-widget").first

    def act(self, words, title):
        # A layer over the menu keeps the mouse off it until the mouse has moved.
        box = self.menu(words).get_by_text(title).bounding_box()
        self.page.mouse.move(box["x"] + 10, box["y"] + 5, steps=3)
        self.page.mouse.click(box["x"] + 12, box["y"] + 5)

    def pick(self, path):
        """Answer the file picker."""
        expect(self.input).to_have_value(re.compile("^/"))
        self.input.fill(f"{path.parent}/")
        self.page.locator(".quick-input-list").get_by_text(path.name).click()

    def shows(self, words):
        expect(self.editor).to_contain_text(words)


def path_without(*programs):
    folders = os.environ["PATH"].split(os.pathsep)
    return [f for f in folders if not any(Path(f, name).exists() for name in programs)]


@contextmanager
def vscode(vsix, home, folder, *, path, settings=None, trusted=True, **browser):
    """`path` is the whole of the PATH that the extension sees, but for code-server's own."""
    program = require("code-server")
    command = [program, "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    env = os.environ | {
        "PATH": os.pathsep.join(map(str, [Path(program).parent, *path])),
        "XDG_CONFIG_HOME": str(home / "xdg"),
        "XDG_DATA_HOME": str(home / "xdg"),
        "EXTENSIONS_GALLERY": "{}",
        "VSCODE_CLI": "1",  # Or it would take PATH from a login shell.
    }
    write(home, {"data/User/settings.json": json.dumps(_QUIET | (settings or {}))})
    subprocess.run([*command, "--install-extension", vsix], env=env, check=True, timeout=600)
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry"]
    command += ["--disable-update-check", "--disable-proxy"]
    command += ["--disable-workspace-trust"] * trusted
    browser = {"viewport": {"width": 1280, "height": 760}} | browser
    with started(command, env=env) as server, chromium(**browser) as page:
        addresses = (re.search(r"listening on (http://\S+)", line) for line in server.stdout)
        address = next(filter(None, addresses))[1]
        page.goto(f"{address}?folder={folder}")
        try:
            yield Window(page)
        except Exception:
            page.screenshot(path=home / "failure.png")
            raise
