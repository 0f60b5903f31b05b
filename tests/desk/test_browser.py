"""The desk as its people use it."""

import io

import docx
import pytest
from playwright.sync_api import expect

from support import ROOT, run
from support.browser import axe, watched_page
from support.desk import Desk
from support.page import STAFF, sentence

EXAMPLE = ROOT / "examples" / "word"


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def join(page, link):
    page.goto(link)
    click(page, "Sign in")
    expect(page.locator("#board")).to_be_visible()


def invite(page, name, role):
    page.get_by_label("Name, as decisions").fill(name)
    page.get_by_label("Role of the new person").select_option(role)
    click(page, "Invite")
    expect(page.locator("#invitation")).to_contain_text(f"A link for {name}")
    link = page.get_by_label("Personal link").input_value()
    click(page, "Close")
    return link


def choose(page, files):
    with page.expect_file_chooser() as chooser:
        click(page, "Choose files")
    chooser.value.set_files(files)


def downloaded(page, label):
    with page.expect_download() as download:
        click(page, label)
    return download.value.suggested_filename, download.value.path().read_bytes()


def corrected(path):
    document = docx.Document(EXAMPLE / "library.docx")
    for piece in (piece for paragraph in document.paragraphs for piece in paragraph.runs):
        for old, new in ("£1.8", "£1.3"), ("is open on Sundays", "is closed on Sundays"):
            if old in piece.text:
                piece.text = piece.text.replace(old, new)
    document.add_paragraph("The roof was replaced in 2023.")
    document.save(path)
    return path


def test_from_an_empty_folder_to_a_signed_off_draft_and_through_a_kill(tmp_path, model, browser):
    (folder := tmp_path / "desk").mkdir()
    with (
        Desk(folder, scripted=False) as desk,
        watched_page(browser) as owner,
        watched_page(browser) as editor,
        watched_page(browser) as reviewer,
    ):
        join(owner, desk.link)
        join(editor, invite(owner, "Editor B", "editor"))
        join(reviewer, invite(owner, "Reviewer C", "reviewer"))

        click(editor, "Add a draft")
        choose(editor, [*(EXAMPLE / "library.evidence").iterdir(), EXAMPLE / "library.docx"])
        editor.get_by_label("Part played by library.docx").select_option("Draft")
        click(editor, "Upload and check")
        row = editor.locator("#draft-rows")
        expect(row).to_contain_text("Being checked")
        expect(row).to_contain_text("Not signed off")
        expect(reviewer.locator("#no-drafts")).to_have_text("No draft has been given to you yet.")
        click(editor, "Manage library/library.docx")
        editor.get_by_label("Reviewer C").check()
        click(editor, "Close")
        expect(row).to_contain_text("Reviewer C")

        for page in editor, reviewer:
            page.get_by_role("link", name="library.docx").click()
            expect(page.locator("#tally")).to_contain_text("signed off")
        reviewer.locator("#draft").get_by_text("The work cost").click()
        reviewer.keyboard.press("c")
        expect(sentence(editor, "Contradicted, Error confirmed")).to_be_visible()
        editor.keyboard.press("Shift+A")
        expect(sentence(reviewer, "Supported, Approved").first).to_be_visible()
        expect(owner.locator("#draft-rows")).to_contain_text("Here now: Editor B, Reviewer C")
        expect(owner.locator("#draft-rows")).to_contain_text("2 errors6 of 8 signed off")

        editor.get_by_role("link", name="Desk").click()
        click(editor, "Manage library/library.docx")
        name, copy = downloaded(editor, "Word copy with comments")
        comments = " ".join(c.text for c in docx.Document(io.BytesIO(copy)).comments)
        assert name == "library.checked.docx" and "Reviewer C" in comments
        click(editor, "Upload a new version")
        choose(editor, [corrected(tmp_path / "library v2.docx")])
        click(editor, "Upload and check")

        # The corrected sentence, and one whose "its" refers back to the other correction.
        expect(reviewer.locator("#notices")).to_contain_text("2 decisions lapsed, 2 new claims")
        expect(reviewer.locator("#tally")).to_contain_text("signed off")
        expect(sentence(reviewer, "Supported, Approved").first).to_be_visible()
        waiting = reviewer.locator("#draft .sentence:not(.signed, .skipped)")
        for left in reversed(range(waiting.count())):
            waiting.first.click()
            reviewer.keyboard.press("a")
            expect(waiting).to_have_count(left)
        expect(reviewer.locator("#standing")).to_have_text("Signed off")
        expect(row).to_contain_text("Signed off")

        desk.process.kill()
        expect(reviewer.locator("#standing")).to_have_text("Not connected")
        desk.crash()
        expect(reviewer.locator("#standing")).to_have_text("Signed off")
        for page in owner, editor:
            page.reload()
            expect(page.locator("#draft-rows")).to_contain_text("Signed off")
            expect(page.locator("#draft-rows")).to_contain_text("Reviewer C")
        expect(owner.locator("#people tr")).to_have_count(3)
        click(editor, "Manage library/library.docx")
        first = downloaded(editor, "library.docx, version 1")
        assert first == ("library.docx", (EXAMPLE / "library.docx").read_bytes())
        name, audit = downloaded(editor, "Audit record")
        assert name == "library.audit.html" and b"Editor B" in audit and b"Reviewer C" in audit

        click(owner, "Revoke: Reviewer C")
        click(owner, "Revoke")
        expect(owner.locator("#people")).to_contain_text("Revoked")
        reviewer.keyboard.press("c")
        expect(reviewer.locator("#toast")).to_contain_text("You are not signed in")
    assert run("check", folder, "--require-signoff").returncode == 0


@pytest.fixture
def home(desk, owner, page):
    me = owner.do("me")["person"]["id"]
    join(page, owner.do("person", {"id": me, "action": "link"})["link"])
    return page


def test_a_refused_upload_keeps_its_files_and_names_stay_text(home):
    name = "<img src=x onerror=alert(1)>"
    invite(home, name, "reviewer")
    expect(home.locator("#people")).to_contain_text(name)
    dropped = home.evaluate_handle(
        """text => {
          const files = new DataTransfer();
          for (const name of ["notes.txt", "a&amp;b.md", ".DS_Store"])
            files.items.add(new File([text], name));
          files.items.add(new File([], "empty.txt"));
          return files;
        }""",
        STAFF,
    )
    home.dispatch_event("main", "drop", {"dataTransfer": dropped})
    click(home, "Upload and check")
    expect(home.locator("#refusal")).to_have_text("empty.txt is empty.")
    click(home, "Leave out empty.txt")
    click(home, "Upload and check")
    home.get_by_role("link", name="a&amp;b.md").click()
    expect(sentence(home, "Supported")).to_be_visible()
    expect(home.locator("#reviewer")).not_to_be_editable()


def drop(page, *paths):
    """As from a file manager: a script's own drop event cannot carry a folder."""
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for step in "dragEnter", "dragOver", "drop":
        session.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 400, "data": data})


def test_a_dropped_folder_arrives_whole_without_its_litter(owner, home, tmp_path):
    # Chromium lists a folder 100 entries at a time.
    sources = {f"sources/{n}.txt": f"Shelf {n} is full." for n in range(120)}
    sources["sources/old/staff.txt"] = STAFF
    litter = {".git/config": "x", "sources/Thumbs.db": "x", "~$shelves.docx": "x"}
    for name, text in ({"shelves.md": STAFF} | sources | litter).items():
        (path := tmp_path / "job" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    drop(home, tmp_path / "job")
    expect(home.locator("#chosen li")).to_have_count(122)
    expect(home.get_by_label("Part played by shelves.md")).to_have_value("Draft")
    click(home, "Upload and check")
    home.get_by_role("link", name="shelves.md").click()
    expect(sentence(home, "Supported")).to_be_visible()
    assert len(owner.checked("shelves/shelves.md")["sources"]) == len(sources)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 400)])
def test_axe_finds_nothing(owner, home, scheme, width):
    draft = owner.upload({f"{scheme}.md": STAFF.replace("40", "41"), "s.txt": STAFF})
    home.emulate_media(color_scheme=scheme)
    home.set_viewport_size({"width": width, "height": 820})
    expect(home.locator("tr", has_text=draft)).to_contain_text("1 error")
    assert home.evaluate("document.documentElement.scrollWidth") <= width
    assert axe(home) == []
    click(home, f"Manage {draft}")
    expect(home.locator("#details li")).to_be_visible()
    assert axe(home) == []
    click(home, "Upload a new version")
    assert axe(home) == []
