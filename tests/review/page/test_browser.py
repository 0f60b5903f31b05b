"""The review page in Chromium."""

import io

from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas

from support import run, write
from support.page import FILES, SALES, STAFF, WRONG, YARD, drop, hold_decisions, opened, sentence


def test_a_whole_review_with_the_real_model(model, serve, page, tmp_path):
    canvas = Canvas(pdf := io.BytesIO())
    canvas.drawString(72, 720, "Annual report")
    canvas.showPage()
    canvas.drawString(72, 420, "Revenue grew 12% in 2023.")
    canvas.drawString(72, 320, "The museum opened in 1998.")
    canvas.save()
    text = "\ufeffThe museum opened in 1998.\r\n\r\nRevenue grew 21% in 2023.\r\n"
    write(tmp_path, {"a.md": text, "a.evidence/report.pdf": pdf.getvalue()})

    def signoff():
        return run("check", "a.md", "--require-signoff", cwd=tmp_path).returncode

    with serve(tmp_path, "a.md", scripted=False) as site:
        opened(page, site.url)
        sentence(page, "Supported: The museum").click()
        page.keyboard.press("a")
        expect(page.locator("#tally")).to_have_text("1 of 2 claims signed off")

        sentence(page, "Supported, Approved: The museum").click()
        page.keyboard.press("e")
        page.get_by_label("New wording").fill("The museum was opened in 1998.")
        page.keyboard.press("Enter")
        expect(sentence(page, "Supported, Changed since it was reviewed")).to_be_visible()
        expect(page.locator("#record")).to_contain_text("Lapsed. The sentence has changed.")
        expect(page.locator("#record ins")).to_contain_text("was")
        expect(page.locator("#notices")).to_contain_text("1 decision lapsed")
        expect(page.locator("#tally")).to_have_text("0 of 2 claims signed off")

        page.keyboard.press("j")
        expect(page.locator("#finding h2")).to_contain_text("Contradicted")
        expect(page.get_by_alt_text("Page 2 of a.evidence/report.pdf")).to_have_js_property(
            "naturalHeight", 1900
        )
        expect(page.locator(".marked[aria-label='Revenue grew 12% in 2023.']")).to_be_in_viewport()
        page.keyboard.press("f")
        expect(sentence(page, "Supported: Revenue grew 12% in 2023.")).to_be_visible()
        assert signoff() == 1

        page.get_by_role("button", name="Approve 2 supported").click()
        expect(page.locator("#notices")).to_contain_text("Signed off.")
    edited = text.replace("21%", "12%").replace("opened", "was opened")
    assert (tmp_path / "a.md").read_bytes() == edited.encode()
    assert (signoff(), site.process.returncode) == (0, 0)


def test_keys_pressed_quickly_act_in_turn_and_can_be_undone(served, page):
    draft = served(FILES)
    opened(page, draft.url)
    page.keyboard.type("dac")
    expect(sentence(page, "Unsupported, Error confirmed: The yard")).to_be_visible()
    actions = [s["decision"]["action"] for s in draft.checked()["sentences"][1:]]
    assert actions == ["dismiss", "approve", "confirm"]
    page.keyboard.type("uuuf")
    expect(sentence(page, f"Supported: {SALES}")).to_be_visible()
    page.keyboard.press("u")
    expect(sentence(page, f"Contradicted: {WRONG}")).to_be_visible()
    expect(page.locator("#tally")).to_have_text("0 of 3 claims signed off")
    assert draft.path.read_text() == FILES["a.md"]


def test_letters_typed_for_a_field_that_is_yet_to_open_decide_nothing(served, page):
    draft = served(FILES)
    opened(page, draft.url)
    release = hold_decisions(page)
    page.keyboard.type("deadc")
    release()
    expect(page.get_by_label("New wording")).to_have_value(STAFF)
    page.keyboard.press("Escape")
    expect(page.get_by_label("New wording")).to_be_hidden()
    assert [s["text"] for s in draft.checked()["sentences"] if s["decision"]] == [WRONG]


def test_a_filter_narrows_what_the_keys_go_through(served, page):
    opened(page, served(FILES | {"a.md": f"{YARD} {STAFF} {WRONG} Rent is 9 pounds."}).url)
    page.get_by_role("button", name="Unsupported 2").click()
    page.keyboard.press("j")
    expect(page.locator("#finding")).to_contain_text("Rent is")
    page.keyboard.press("k")
    expect(page.locator("#finding")).to_contain_text(YARD)


def test_switching_drafts_and_seeing_what_was_removed(served, page):
    first = served(FILES | {"b.md": f"{STAFF} {YARD}", "b.evidence/s.txt": STAFF})
    opened(page, first.url)
    page.get_by_role("combobox", name="Draft").select_option(f"{first.folder.name}/b.md")
    expect(page.locator("#tally")).to_have_text("0 of 2 claims signed off")
    page.keyboard.press("Shift+A")
    expect(page.locator("#tally")).to_have_text("1 of 2 claims signed off")
    write(first.folder, {"b.md": YARD})
    page.get_by_text("1 reviewed sentence removed").click()
    expect(page.locator("#notices del")).to_have_text(STAFF)
    assert [path.name for path in first.folder.glob("*.jsonl")] == ["b.md.review.jsonl"]


def test_hostile_text_is_shown_as_text(served, page):
    hostile = "<img src=x onerror=alert(1)><script>alert(2)</script>"
    said = f"The tag {hostile} is used 7 times."
    draft = served(
        {
            "<b>a.txt": said,
            "<b>a.evidence/<i>s.txt": said.replace("7", "8"),
            "<b>a.evidence/t.csv": f"Name,{hostile}\n{hostile},5\n",
        }
    )
    opened(page, draft.url)
    page.get_by_label("Reviewer").fill(hostile)
    page.get_by_label("Reason or note").fill(hostile)
    page.keyboard.press("Enter")
    expect(page.locator("#record .reason")).to_have_text(hostile)
    for place in ("#draft", "#finding", "#viewer mark", "#record bdi"):
        expect(page.locator(place)).to_contain_text(hostile)
    expect(page.locator("#finding")).to_contain_text("<i>s.txt")
    assert page.locator("main :is(img, script, i)").count() == 0
    page.get_by_label("Source file").select_option(f"{draft.folder.name}/<b>a.evidence/t.csv")
    expect(page.get_by_role("columnheader").last).to_have_text(hostile)
    assert page.locator("main :is(img, script, i)").count() == 0


def test_a_missed_passage_is_found_attached_and_approved_with_a_reason(served, page):
    table = "Site,Opened\nQuay,1971\nBoatyard,1990\n"
    draft = served({"a.md": YARD, "a.evidence/sites.csv": table})
    opened(page, draft.url)
    page.keyboard.type("/boatyard\n")
    page.get_by_role("button", name="sites.csv, row 3").click()
    page.locator("tr.marked", has_text="Boatyard").click()
    page.get_by_role("button", name="Attach to the sentence").click()
    expect(page.locator("#record blockquote")).to_contain_text("Boatyard,1990")
    page.keyboard.type("nconfirmed by phone")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#notices")).to_contain_text("Signed off.")
    expect(page.locator("#record .reason")).to_have_text("confirmed by phone")

    write(draft.folder, {"a.evidence/sites.csv": table.replace("1990", "1991")})
    expect(page.locator("#record")).to_contain_text("The quotation is gone from sites.csv.")
    expect(page.locator("#notices")).to_contain_text("1 decision lapsed, 1 source changed")
    expect(page.locator("#notices")).not_to_contain_text("Signed off.")


def test_from_no_evidence_through_a_dropped_file_to_a_stopped_server(serve, page, tmp_path):
    write(tmp_path, {"a.md": f"{SALES} {STAFF}"})
    with serve(tmp_path, "a.md", SCRIPTED_DELAY="2") as site:
        page.goto(site.url)
        expect(page.locator("#notices")).to_contain_text("a.md has no evidence")
        expect(page.locator("#tally")).to_contain_text("incomplete")
        drop(page, f"{SALES}\n\n{STAFF}")
        expect(page.locator(".sentence.supported + .sentence.pending")).to_be_visible()
        expect(page.locator("#tally")).to_have_text("0 of 2 claims signed off")
        drop(page, "Something else.")
        expect(page.locator("#toast")).to_contain_text("already has a s.txt")
        assert [p.read_text() for p in (tmp_path / "a.evidence").iterdir()] == [
            f"{SALES}\n\n{STAFF}"
        ]
        (tmp_path / "a.md").write_bytes(b"Caf\xe9")
        expect(page.get_by_role("alert").first).to_contain_text("a.md is not UTF-8")
        (tmp_path / "a.md").write_text(STAFF)
        expect(page.locator("#tally")).to_have_text("0 of 1 claim signed off")
    expect(page.get_by_text("The server has stopped.")).to_be_visible()
