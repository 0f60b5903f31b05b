"""The packaged extension in real VS Code, with the real server and model."""

import json
import re
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from support import DAC, ROOT, SCRIPTED_DAC, write
from support.lsp_vscode import path_without, vscode
from support.lsp_web import npm

SOURCE = """\
Lindqvist Glassworks (a fictional firm) was founded in 1921.

The Orsa plant employs 340 people <img src=x> in all.
"""
DRAFT = """\
Ready 😀? The Orsa plant employs 870 people.

Lindqvist Glassworks was founded in 1921.

What is 123,456,789 × 987,654,321?
"""


@pytest.fixture(scope="session")
def vsix(tmp_path_factory):
    file = tmp_path_factory.mktemp("extension") / "dac.vsix"
    npm(ROOT / "client-vscode", "run", "package", "--", str(file))
    return file


def server():
    """The language server that this test's VS Code started."""
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if process.cmdline()[-1:] == ["lsp"]:
                return process
    raise AssertionError("No server is running.")


def test_from_linking_a_source_to_a_clean_draft(tmp_path, vsix, model):
    project = tmp_path / "project"
    # A workspace must not get to choose the program.
    settings = {"dac.path": "/bin/false", "dac.judge": "openai"}
    write(project, {"draft.md": DRAFT, ".vscode/settings.json": json.dumps(settings)})
    write(tmp_path, {"downloads/facts.txt": SOURCE})
    path = [Path(DAC).parent, *path_without("dac")]
    with vscode(vsix, tmp_path / "home", project, path=path) as window:
        page = window.page
        window.open("draft.md")
        window.status.get_by_text("link evidence").click()
        window.pick(tmp_path / "downloads/facts.txt")
        page.get_by_role("button", name="Copy", exact=True).click()
        expect(window.errors).to_have_count(1)
        assert (project / "draft.evidence/facts.txt").read_text() == SOURCE
        expect(window.status).to_have_attribute("aria-label", re.compile("Supported: 1"))

        window.point_at("870")
        expect(window.hover).to_contain_text("Contradicted")
        expect(window.hover.locator("blockquote")).to_contain_text("340 people <img src=x> in")

        window.click("plant employs")
        page.keyboard.press("F12")
        expect(window.tab).to_contain_text("facts.txt")
        expect(page.locator('[id="status.editor.selection"]')).to_contain_text("Ln 3,")
        page.keyboard.press("Control+Alt+Minus")
        expect(window.tab).to_contain_text("draft.md")

        window.act("456", "Insert the exact product")
        window.shows(f"987,654,321 = {123456789 * 987654321:,}?")

        window.command("dac: Toggle Marks on Supported Sentences")
        expect(page.locator(".view-overlays [class*=TextEditorDecorationType]")).to_have_count(1)
        window.status.click()
        claims = page.get_by_role("tree", name="Claims")
        expect(claims).to_contain_text(
            re.compile("Contradicted.*870.*340.*facts.txt.*Supported.*1921")
        )

        window.act("870", "Approve this sentence")
        window.input.fill("Confirmed by phone")
        page.keyboard.press("Enter")
        expect(claims).to_contain_text("Signed off")
        expect(window.errors).to_have_count(0)
        assert "Confirmed by phone" in (project / "draft.md.review.jsonl").read_text()
        window.act("870", "Undo the approval")
        expect(window.errors).to_have_count(1)

        window.command("dac: Restart")
        expect(window.errors).to_have_count(0)
        expect(window.errors).to_have_count(1)
        # After a crash the server comes back by itself, and checks the edit that follows.
        server().kill()
        expect(window.status).not_to_have_attribute("aria-label", re.compile("Contradicted"))
        expect(window.status).to_have_attribute("aria-label", re.compile("Contradicted: 1"))
        window.act("870", "Change “870” to “340”")
        window.shows("employs 340 people")
        expect(window.status).to_have_attribute("aria-label", re.compile("Supported: 2"))
        expect(window.errors).to_have_count(0)

        write(project, {".vscode/settings.json": json.dumps(settings | {"dac.checkOn": "demand"})})
        expect(window.status).to_contain_text("check now")

        window.command("dac: Open the Review Page")
        address = re.search(r"http://\S+", window.notices.get_by_text("page is at").inner_text())[0]
        (review := page.context.new_page()).goto(address)
        expect(review.locator("body")).to_contain_text("employs 340 people")


def test_what_is_scrolled_to_is_checked_next(tmp_path, vsix):
    project, log = tmp_path / "project", tmp_path / "calls"
    lines = [f"The ferry carried {n} passengers." for n in range(1, 201)]
    source = "The ferry carried 900 passengers."
    write(project, {"draft.md": "\n\n".join(lines), "draft.evidence/log.txt": source})
    command = shlex.join(["env", f"SCRIPTED_LOG={log}", "SCRIPTED_DELAY=1", *SCRIPTED_DAC])
    write(tmp_path, {"bin/dac": f'#!/bin/sh\nexec {command} "$@"\n'})
    (tmp_path / "bin/dac").chmod(0o755)
    path = [tmp_path / "bin", *path_without("dac")]
    with vscode(vsix, tmp_path / "home", project, path=path) as window:
        window.open("draft.md")
        expect(window.errors.first).to_be_visible()
        # With the wheel, so the cursor stays at the top.
        window.point_at("carried 3 ")
        for _ in range(200):
            window.page.mouse.wheel(0, 500)
        window.shows("carried 200 ")
        expect(window.errors.first).to_be_visible()
        calls = log.read_text().splitlines()
    assert calls[0] == lines[0]
    assert not set(lines[150:170]) <= set(calls)


def test_restricted_mode_and_a_missing_python_are_explained(tmp_path, vsix):
    write(tmp_path, {"project/draft.md": DRAFT, "bin/dac": "#!/bin/sh\necho another dac 1.0\n"})
    (tmp_path / "bin/dac").chmod(0o755)
    for name in ("sh", "bash", "env", "dirname", "readlink", "uname"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    home, project = tmp_path / "home", tmp_path / "project"
    with vscode(vsix, home, project, path=[tmp_path / "bin"], trusted=False) as window:
        window.open("draft.md")
        window.status.get_by_text("dac: off").click()
        window.page.get_by_role("button", name="Trust", exact=True).click()
        window.notices.get_by_role("button", name="Set Up").click()
        expect(window.notices).to_contain_text("needs Python 3.11 or later")
