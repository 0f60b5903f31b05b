"""What the review server answers, and what it refuses."""

import io
import socket
import stat
from urllib.parse import urlsplit

import docx
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from dac.evidence import readers
from dac.verify.plan import Request
from dac_server.web import pdf_pages, view, watched
from support import run, write

SALES = "Sales rose 12 percent in 2023."
FILES = {"a.md": SALES.replace("12", "21"), "a.evidence/s.txt": SALES, "private.txt": "Secret."}


def approval(state, **changes):
    fields = {"revision": state["revision"], "sentences": ["0-0"], "action": "approve"}
    return fields | {"reviewer": "A"} | changes


def fix(state, **changes):
    [file], [sentence] = state["files"], [s for s in state["sentences"] if s["fixes"]]
    return {"file": file["name"], "digest": file["digest"], **sentence["fixes"][0]} | changes


def test_it_needs_the_token_and_its_own_host_and_origin(site):
    address = urlsplit(site.url)
    home = f"http://{address.netloc}"
    assert address.hostname == "127.0.0.1"
    status, _, headers = site.fetch("", headers={"Origin": home})
    assert (status, headers["Content-Security-Policy"].split(";")[0]) == (200, "default-src 'self'")
    for path in ("/", "/app.js", "/api/drafts", f"{address.path[:-2]}/api/drafts", "/%C3%A9/"):
        assert site.fetch(home + path)[0] == 403
    for header in (
        {"Host": f"other.test:{address.port}"},
        {"Host": "127.0.0.1.other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert site.fetch("api/drafts", headers=header)[0] == 403
        assert site.fetch("api/retry", b"{}", header)[0] == 403


def test_it_serves_nothing_but_drafts_and_their_sources(site, served):
    draft = served(FILES)
    state, folder = draft.checked(), draft.folder.name
    assert draft.ask("source", source=f"{folder}/a.evidence/s.txt")[0] == 200
    for name in (f"{folder}/private.txt", f"{folder}/a.evidence/../private.txt", draft.folder):
        assert draft.ask("source", source=name)[0] == 404
        assert draft.ask("picture", source=name, page=1)[0] == 404
        assert draft.ask("draft", draft=name)[0] == 404
        assert draft.ask("edit", fix(state, file=str(name)))[0] == 404
    for path in ("../routes.py", "..%2Froutes.py", "routes.py"):
        assert site.fetch(path)[0] == 404


def test_a_fix_changes_its_own_bytes_only(served):
    text = "\ufeff😀 Café.\r\n\r\nSales rose **21** percent\nin 2023.\f\r\n"
    draft = served(FILES | {"a.md": text})
    draft.path.chmod(0o640)
    status, answer = draft.ask("edit", fix(draft.checked()))
    assert (status, draft.path.read_bytes()) == (200, text.replace("21", "12").encode())
    assert stat.S_IMODE(draft.path.stat().st_mode) == 0o640
    assert not list(draft.folder.glob(".*"))
    draft.ask("edit", answer["back"])
    assert draft.path.read_bytes() == text.encode()


def test_new_lines_take_the_drafts_line_ends(served):
    draft = served(FILES | {"a.md": f"{FILES['a.md']}\r\n"})
    draft.ask("edit", fix(draft.checked(), text="by\n12"))
    assert draft.path.read_bytes() == b"Sales rose by\r\n12 percent in 2023.\r\n"


@pytest.mark.parametrize("changed", ["a.md", "a.evidence/s.txt"])
def test_a_decision_on_what_has_since_changed_is_refused(served, changed):
    draft = served(FILES)
    state = draft.checked()
    write(draft.folder, {changed: "Sales fell in 2023."})
    assert draft.ask("decide", approval(state))[0] == 409
    assert not list(draft.folder.glob("*.jsonl"))


def test_malformed_requests_change_nothing(served):
    draft = served(FILES)
    state = draft.checked()
    passage = {"source": state["sources"][0], "units": [9]}
    passage["sha256"] = draft.ask("source", source=passage["source"])[1]["sha256"]
    for route, body in [
        ("decide", b"\xff"),
        ("decide", approval(state, action="delete")),
        ("decide", approval(state, sentences=["0-0", "9-9"])),
        ("decide", approval(state, reviewer="")),
        ("decide", approval(state, attach=passage)),
        ("undo", {"ids": ["none"], "reviewer": "A"}),
        ("edit", fix(state, start=-1)),
        ("edit", fix(state, end=10**9)),
        ("other", {}),
    ]:
        status, answer = draft.ask(route, body)
        assert (status in (400, 404), list(answer)) == (True, ["error"])
    assert draft.path.read_text() == FILES["a.md"]
    assert not list(draft.folder.glob("*.jsonl"))


def test_an_added_source_lands_in_the_linked_folder_or_nowhere(served):
    draft = served({"a.md": f"---\nevidence: notes\n---\n{SALES}", "notes/old.txt": "Old words."})
    draft.checked()
    for name in ("../up.txt", "..\\up.txt", ".hidden.txt", "run.exe", "", "a\0.txt", "old.txt"):
        assert draft.ask("evidence", b"New words.", name=name)[0] in (400, 409)
    assert draft.ask("evidence", b"", name="empty.txt")[0] == 400
    assert draft.ask("evidence", SALES.encode(), name="new é.txt")[0] == 200
    assert sorted(p.name for p in draft.folder.rglob("*.*")) == ["a.md", "new é.txt", "old.txt"]
    assert (draft.folder / "notes/old.txt").read_text() == "Old words."
    assert draft.checked()["sentences"][0]["verdict"] == "supported"


def test_a_word_draft_takes_decisions_but_no_edits(served):
    document = docx.Document()
    document.add_paragraph(FILES["a.md"])
    document.save(data := io.BytesIO())
    draft = served({"a.docx": data.getvalue(), "a.evidence/s.txt": SALES})
    state = draft.checked()
    assert draft.ask("edit", fix(state)) == (
        400,
        {"error": "a.docx is a Word file. Edit it in Word."},
    )
    assert draft.ask("decide", approval(state))[1]["draft"]["signedOff"]
    assert draft.path.read_bytes() == data.getvalue()


def test_each_file_of_a_latex_draft_has_its_own_log(served):
    main = "% evidence: s.txt\n\\documentclass{article}\\begin{document}\\input{b}\\end{document}"
    draft = served({"a.tex": main, "b.tex": SALES, "s.txt": SALES})
    assert draft.ask("decide", approval(draft.checked(), sentences=["1-0"]))[1]["draft"][
        "signedOff"
    ]
    assert [path.name for path in draft.folder.glob("*.jsonl")] == ["b.tex.review.jsonl"]


def test_the_layout_keeps_headings_lists_and_empty_cells(served):
    text = (
        "## Head\n\n1. One **bold** item.\n\n| A | B |\n|---|---|\n|   | 2 |\n\n```\nx\n y\n```\n"
    )
    state = served(FILES | {"a.md": text}).checked()
    heading, item, table, code = state["files"][0]["blocks"]
    assert (heading["level"], item["bullet"], code["text"]) == (2, "1.", "x\n y")
    assert table["rows"] == [[["0-2"], ["0-3"]], [[], ["0-4"]]]
    assert state["sentences"][1]["runs"] == [["One ", ""], ["bold", "strong"], [" item.", ""]]


def test_a_renamed_draft_gets_its_decisions_back(served):
    draft = served(FILES)
    draft.ask("decide", approval(draft.checked()))
    draft.path.unlink()
    renamed = served({"b.md": FILES["a.md"], "b.evidence/s.txt": SALES})
    assert [p["code"] for p in renamed.checked()["problems"]] == ["stray-log"]
    renamed.ask("reattach", {})
    assert renamed.checked()["signedOff"]
    renamed.path.rename(draft.path)
    result = run("review", "a.md", "--reattach", "b.md", cwd=draft.folder)
    assert (result.returncode, result.stdout) == (0, "Reattached 1 decision to a.md.\n")


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_boxes_of_a_quotation_cover_its_ink(tmp_path, rotation):
    canvas = Canvas(str(path := tmp_path / "a.pdf"), pagesize=(400, 400))
    canvas.setPageRotation(rotation)
    canvas.drawString(50, 300, "Sales of hand-made boats rose sub-")
    canvas.drawString(50, 285, "stantially in the second half of")
    canvas.save()
    ink = Image.open(io.BytesIO(pdf_pages.picture(path, 1))).convert("L").point(lambda v: v < 99)
    [unit] = readers.read(path.read_bytes(), path).units
    boxes = [box[1:] for box in unit.boxes]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    covered = [min(lefts), min(tops), max(rights), max(bottoms)]
    assert len(boxes) == 2
    assert covered == pytest.approx([edge / ink.width for edge in ink.getbbox()], abs=0.012)


def test_a_missing_draft_and_a_busy_port_are_told_at_once(tmp_path):
    missing = run("review", "a.md", "--no-open", cwd=tmp_path)
    assert (missing.returncode, missing.stdout) == (2, "")
    assert "a.md does not exist" in missing.stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = run("review", tmp_path, "--no-open", "--port", taken.getsockname()[1])
    assert (busy.returncode, busy.stdout) == (2, "")
    assert "Choose another --port" in busy.stderr


async def test_a_check_that_crashes_does_not_leave_the_draft_signed_off(desk, monkeypatch):
    def page():
        return view.page(draft.state, draft.opened, None, ())

    desk.write(SALES, a=SALES)
    await desk.decide("Sales")
    draft = watched.Watched(Request(desk.path), desk.checker)
    await draft.task
    assert page()["signedOff"]
    monkeypatch.setattr(watched, "take", lambda *_: 1 / 0)
    await draft.restart()
    assert (page()["signedOff"], page()["complete"]) == (False, False)
    assert "failed unexpectedly" in page()["error"]
