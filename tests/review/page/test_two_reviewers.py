"""A decision covers only what its maker saw."""

from playwright.sync_api import expect

from support import run, write
from support.page import FILES, SALES, STAFF, WRONG, YARD, hold_decisions, opened, sentence


def test_an_approval_from_a_page_that_is_behind_is_refused(serve, page, tmp_path):
    write(tmp_path, FILES)
    other = page.context.new_page()
    with serve(tmp_path, "a.md") as ours, serve(tmp_path, "a.md", DAC_REVIEWER="B") as theirs:
        opened(page, ours.url)
        opened(other, theirs.url)
        release = hold_decisions(page)
        page.keyboard.press("a")
        other.keyboard.press("c")
        expect(other.locator("#standing")).to_contain_text("1 confirmed error")
        release()
        expect(page.locator("#toast")).to_contain_text("B has confirmed an error here")
        expect(page.locator("#record")).to_contain_text("Error confirmed by B")
        expect(page.locator("#standing")).to_have_text(
            "Not signed off: 1 confirmed error, 2 more to review"
        )
        page.keyboard.press("a")
        expect(sentence(other, "Contradicted, Approved")).to_be_visible()


def test_a_request_that_names_nothing_cannot_replace_an_error_it_was_never_sent(served):
    draft = served(FILES)
    before = draft.checked()
    draft.decide("Sales", "confirm")
    log = draft.path.with_name("a.md.review.jsonl")
    aside = log.rename(draft.folder / "aside")
    assert draft.decisions() == {}
    aside.rename(log)  # As if another server had just written it.
    body = {"revision": before["revision"], "sentences": ["0-1"], "action": "approve"}
    assert draft.ask("decide", body | {"reviewer": "A"})[0] == 409
    assert draft.decide("Sales", "approve", "A")[0] == 200


def test_withdrawing_anothers_decision_asks_and_stays_on_record(served, page):
    draft = served(FILES)
    draft.decide("Sales", "confirm", reason="Checked twice")
    opened(page, draft.url)
    undo = page.get_by_role("button", name="Undo: Error confirmed by Reviewer B")
    undo.dblclick()
    page.get_by_role("button", name="Keep it").click()
    assert draft.decisions() == {WRONG: "confirm"}
    undo.click()
    page.get_by_role("button", name="Withdraw").click()
    expect(page.locator("#record")).to_contain_text("Reviewer A withdrew it on")
    expect(undo).to_be_hidden()
    audit = run("check", "a.md", "--format=html", cwd=draft.folder, scripted=True).stdout
    assert "Checked twice" in audit and "Reviewer A withdrew it on" in audit


def test_a_double_click_acts_once(served, page):
    draft = served(FILES | {"a.md": f"{STAFF} {WRONG}"})
    opened(page, draft.url)
    page.get_by_role("button", name="Approve", exact=True).dblclick(delay=150)
    expect(page.locator("#finding")).to_contain_text(WRONG)
    page.keyboard.type("nfirst\n")
    expect(page.locator("#record li")).to_have_count(1)
    page.keyboard.type("nsecond\n")
    expect(page.locator("#record li")).to_have_count(2)
    page.get_by_role("button", name="Undo: Note").first.dblclick(delay=150)
    page.keyboard.type("j")
    expect(page.locator("#finding")).to_contain_text(STAFF)  # So all before it has been done.
    [staff, wrong] = draft.checked()["sentences"]
    assert (staff["decision"]["action"], wrong["decision"]) == ("approve", None)
    assert [note["reason"] for note in wrong["history"]] == ["first"]


def test_a_key_pressed_ahead_does_not_approve_a_flagged_claim(served, page):
    draft = served(FILES | {"a.md": f"{STAFF} {WRONG}"})
    opened(page, draft.url)
    release = hold_decisions(page)
    page.keyboard.type("aa")
    release()
    expect(page.locator("#toast")).to_contain_text("had not been shown yet")
    assert draft.decisions() == {STAFF: "approve"}


def test_undo_says_so_when_there_was_nothing_left_to_undo(served, page):
    draft = served(FILES)
    opened(page, draft.url)
    page.keyboard.press("d")
    expect(page.locator("#toast")).to_contain_text("Dismissed")
    ids = [draft.checked()["sentences"][1]["decision"]["id"]]
    draft.ask("undo", {"ids": ids, "reviewer": "Reviewer B"})
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("withdrawn already, so nothing changed")


def test_approving_in_bulk_leaves_a_confirmed_error_that_has_lapsed(served, page):
    draft = served(FILES | {"a.md": f"{STAFF.replace('firm', 'shop')} {SALES}"})
    draft.decide("employs", "confirm")
    write(draft.folder, {"a.md": f"{STAFF} {SALES}"})
    opened(page, draft.url)
    page.keyboard.press("Shift+A")
    expect(page.locator("#toast")).to_contain_text("Approved 1 supported claim")
    assert draft.decisions() == {SALES: "approve"}


def test_a_half_typed_reason_stays_with_its_own_sentence(served, page):
    draft = served(FILES | {"b.md": STAFF, "b.evidence/s.txt": STAFF})
    reason, drafts = page.get_by_label("Reason or note"), page.get_by_role("combobox", name="Draft")
    opened(page, draft.url)
    reason.fill("Asked the")
    sentence(page, "Supported").click()
    expect(reason).to_have_value("")
    drafts.select_option(f"{draft.folder.name}/b.md")
    expect(page.locator("#tally")).to_have_text("0 of 1 claim signed off")
    expect(reason).to_have_value("")
    drafts.select_option(draft.name)
    expect(reason).to_have_value("Asked the")
    page.reload()
    expect(reason).to_have_value("Asked the")

    reason.click()
    write(draft.folder, {"a.md": f"# Year\n\n{YARD} {STAFF}\n"})
    expect(page.locator("#stranded")).to_contain_text(WRONG)
    page.keyboard.press("End")
    page.keyboard.type(" bank\n")
    expect(page.locator("#toast")).to_contain_text("for a sentence that has changed")
    assert not list(draft.folder.glob("*.jsonl"))
    sentence(page, "Supported").click()
    page.get_by_role("button", name="Use it here").click()
    expect(reason).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#record .reason")).to_have_text("Asked the bank")


def test_each_tab_keeps_its_name_and_goes_on_after_a_restart(serve, page, tmp_path):
    write(tmp_path, FILES)
    other = page.context.new_page()
    with serve(tmp_path, "a.md") as first:
        for tab, name in ((page, "Ann"), (other, "Bo")):
            opened(tab, first.url)
            tab.get_by_label("Reviewer").fill(name)
        page.reload()
        expect(page.get_by_label("Reviewer")).to_have_value("Ann")
        page.get_by_label("Reason or note").fill("By phone")
    expect(page.locator("#standing")).to_have_text("Not connected")
    write(tmp_path, {"a.md": f"Rent is 9 pounds.\n\n{FILES['a.md']}"})
    with serve(tmp_path, "a.md") as second:
        assert second.fetch(first.url)[0] == 403
        expect(page.locator("#tally")).to_have_text("0 of 4 claims signed off")
        expect(page.get_by_text("The server has stopped.")).to_be_hidden()
        page.get_by_role("button", name="Confirm error").click()
        expect(sentence(other, "Contradicted, Error confirmed")).to_be_visible()
        expect(other.locator("#record")).to_contain_text("Error confirmed by Ann")
        expect(other.locator("#record")).to_contain_text("By phone")
        opened(fresh := page.context.new_page(), second.url)
        expect(fresh.get_by_label("Reviewer")).to_have_value("Bo")


def test_only_a_change_to_its_own_sentence_stops_an_edit_or_its_undoing(served, page):
    def elsewhere(words):
        draft.path.write_text(f"{words}\n\n{draft.path.read_text()}")
        expect(sentence(page, f"Unsupported: {words}")).to_be_visible()

    draft = served(FILES)
    opened(page, draft.url)
    page.keyboard.press("f")
    expect(sentence(page, f"Supported: {SALES}")).to_be_visible()
    elsewhere("Rent is 9 pounds.")
    page.keyboard.press("u")
    expect(sentence(page, f"Contradicted: {WRONG}")).to_be_visible()

    page.keyboard.press("e")
    page.get_by_label("New wording").fill("Sales fell by half.")
    elsewhere("Tea is 2 pounds.")
    page.get_by_role("button", name="Save to the draft").click()
    expect(sentence(page, "Unsupported: Sales fell")).to_be_visible()

    page.keyboard.press("e")
    page.get_by_label("New wording").fill("My own words.")
    draft.path.write_text(theirs := draft.path.read_text().replace("Sales", "We deny that Sales"))
    expect(sentence(page, "Unsupported: We deny")).to_be_visible()
    page.get_by_role("button", name="Save to the draft").click()
    expect(page.locator("#toast")).to_contain_text("That sentence has changed")
    expect(page.get_by_label("New wording")).to_have_value("My own words.")
    page.locator("#toast p").click()
    page.keyboard.press("Escape")
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("That sentence has changed")
    assert draft.path.read_text() == theirs


def test_undoing_a_fix_never_lands_on_a_look_alike(served):
    draft = served(FILES | {"a.md": f"{WRONG}\n\n{YARD}\n\n{SALES}\n"})
    state = draft.checked()
    place = {"file": draft.name, "digest": state["files"][0]["digest"]}
    back = draft.ask("edit", place | state["sentences"][0]["fixes"][0])[1]["back"]
    draft.path.write_text(theirs := f"{YARD}\n\n{SALES}\n")
    assert (draft.ask("edit", back)[0], draft.path.read_text()) == (409, theirs)
