"""What a decision means for a report, and when it lapses."""

import subprocess
from contextlib import aclosing
from dataclasses import replace

import pytest

from dac.errors import DacError
from dac.findings import Finding, Skipped, Span, Verdict
from dac.review import Choice, default_reviewer, log_path, reattach
from dac.review.anchors import CHANGED, GONE
from dac.settings import Settings, load_settings
from dac.verify.checker import Checker
from dac.verify.outcome import exit_code
from dac.verify.plan import Request, prepare
from support import require, write

SALES, STAFF = "Sales rose 12 percent in 2023.", "The firm employs 40 people."
WRONG = SALES.replace("12", "21")


async def test_a_decision_is_on_streamed_findings_and_on_the_report(desk):
    desk.write(f"{WRONG} {STAFF}", a=f"{SALES}\n\n{STAFF}")
    await desk.decide("Sales", "dismiss", "confirmed by phone")
    *streamed, report = [result async for result in desk.checker.stream(Request(desk.path))]
    assert all(isinstance(finding, Finding) for finding in streamed)
    assert streamed == list(report.findings)
    decision = report.findings[0].decision
    assert (decision.action, decision.reviewer) == ("dismiss", "Reviewer A")
    assert (decision.reason, decision.sentence) == ("confirmed by phone", WRONG)
    assert report.findings[1].decision is None


@pytest.mark.parametrize(
    ("draft", "action", "plain", "signoff"),
    [
        (WRONG, "approve", 0, 0),
        (WRONG, "dismiss", 0, 0),
        (WRONG, "note", 1, 1),
        (SALES, "note", 0, 1),
        (SALES, "confirm", 1, 1),
    ],
)
async def test_exit_codes(desk, draft, action, plain, signoff):
    desk.write(draft, a=SALES)
    await desk.decide("Sales", action, "why")
    report = await desk.check()
    assert exit_code(report, "contradicted") == plain
    assert exit_code(report, "contradicted", require_signoff=True) == signoff


async def test_an_error_confirmed_on_a_skipped_sentence_fails_the_run(desk):
    desk.write(f"# Record year\n\n{SALES} Why did the firm close?", a=SALES)
    await desk.decide("Sales")
    await desk.decide("Why", "confirm")
    report = await desk.check()
    assert [(u.text, u.line, u.confirmed) for u in report.unjudged] == [
        ("Why did the firm close?", 3, True)
    ]
    assert exit_code(report, "contradicted") == exit_code(report, "never", True) == 1


async def test_a_claim_whose_citation_has_no_file_still_needs_signing(desk):
    desk.write(f"{SALES} The firm employs 40 people [@absent].", a=SALES)
    await desk.decide("Sales")
    assert exit_code(await desk.check(), "contradicted", require_signoff=True) == 1
    await desk.decide("The firm")
    assert exit_code(await desk.check(), "contradicted", require_signoff=True) == 0


async def test_a_sentence_that_the_judge_took_for_framing_needs_no_signing(desk):
    desk.write(SALES, a=SALES)
    report = await desk.check()
    for reason, count in ("framing", 0), ("cited source is excluded", 1):
        skipped = (Skipped(report.findings[0].path, report.findings[0].span, reason),)
        unjudged = replace(report, findings=(), skipped=skipped)
        assert len((await desk.review()).annotate(unjudged).to_sign) == count


async def test_undo_brings_back_what_was_replaced(desk):
    desk.write(SALES, a=SALES)
    first = await desk.decide("Sales", "confirm")
    second = await desk.decide("Sales", "approve")
    assert await desk.actions() == ["approve"]
    (await desk.review()).undo([second], "Reviewer B")
    assert await desk.actions() == ["confirm"]
    assert (await desk.review()).undo([first, second], "Reviewer A") == [first]
    [finding] = (await desk.check()).findings
    [kept] = finding.history  # One's own slip leaves no trace. Another's withdrawal does.
    assert (finding.decision, kept.id, kept.withdrawn) == (None, second, True)
    assert kept.lapsed.startswith("Reviewer B withdrew it on 20")
    with pytest.raises(DacError, match="not in this draft's log"):
        (await desk.review()).undo(["nothing"], "Reviewer B")


async def test_a_report_can_be_given_its_decisions_afresh(desk):
    desk.write(SALES, a=SALES)
    log_path(desk.path).write_text("torn")
    stale = await desk.check()
    await desk.decide("Sales")
    assert replace((await desk.review()).annotate(stale), stats=None) == replace(
        await desk.check(), stats=None
    )


async def test_it_lapses_visibly_when_the_sentence_changes_or_goes(desk):
    desk.write(f"{SALES} {STAFF}", a=SALES)
    await desk.decide("Sales")
    desk.write(f"{WRONG} {STAFF}")
    assert (await desk.actions(), await desk.lapses()) == ([None, None], [[CHANGED], []])
    desk.write(STAFF)
    assert [(d.sentence, d.lapsed) for d in (await desk.check()).orphans] == [(SALES, GONE)]
    desk.write(f"{STAFF}\n\n{SALES}")
    assert await desk.actions() == [None, "approve"]


async def test_it_lapses_when_its_quotation_goes_but_not_for_other_edits(desk):
    desk.write(SALES, a=SALES)
    await desk.decide("Sales")
    desk.write(a=f"{STAFF}\n\nSales rose 12\r\npercent in 2023.")
    assert await desk.actions() == ["approve"]
    desk.write(a=STAFF)
    assert await desk.lapses() == [["The quotation is gone from a.txt."]]


async def test_a_figure_that_grew_a_digit_is_not_the_same_quotation(desk):
    desk.write("Staff in the north: 12", a="Staff in the north: 12")
    await desk.decide("Staff")
    desk.write(a="Staff in the north: 12.5")
    assert await desk.lapses() == [["The quotation is gone from a.txt."]]


async def test_a_renamed_source_lapses_nothing_and_a_deleted_one_does(desk):
    desk.write(SALES, a=SALES, other=STAFF)
    await desk.decide("Sales")
    moved = (desk.folder / "report.evidence/a.txt").rename(desk.folder / "report.evidence/b.txt")
    assert await desk.actions() == ["approve"]
    moved.unlink()
    assert await desk.lapses() == [["a.txt is no longer among the sources that can be read."]]


async def test_new_evidence_lapses_it_only_by_disputing_it(desk):
    desk.write(WRONG, a=STAFF)
    await desk.decide("Sales", reason="confirmed by phone")
    desk.write(b="Sales are made in shops.")
    assert await desk.actions() == ["approve"]
    desk.write(c=SALES)
    assert await desk.lapses() == [["Evidence added or changed since disputes it: c.txt, line 1."]]
    await desk.decide("Sales", "dismiss")
    desk.write(c=f"{STAFF}\n\nWe sell boats.\n\n{SALES}")
    assert await desk.actions() == ["dismiss"]


async def test_with_the_real_model_a_rival_source_lapses_an_approval(model, desk):
    async with aclosing(Checker(load_settings())) as desk.checker:
        desk.write("Revenue grew 12% in 2023.", a="Revenue grew 12% in 2023.")
        await desk.decide("Revenue")
        desk.write(b="Revenue grew 9% in 2023.")
        [[lapse]] = await desk.lapses()
    assert lapse == "Evidence added or changed since disputes it: b.txt, line 1."


async def test_another_model_lapses_nothing(desk):
    desk.write(SALES, a=f"{SALES}\n\nNothing here.\n\nSales fell in 2022.")
    await desk.decide("Sales")
    weigh = desk.checker.judge.weigh

    async def sterner(statement, search):
        ruling, passages = await weigh(statement, search), search.sources[0].passages([2])
        return replace(ruling, verdict=Verdict.CONTRADICTED, passages=passages)

    desk.checker.judge.weigh = sterner
    [finding] = (await desk.check()).findings
    assert (finding.verdict, finding.signed_off) == (Verdict.CONTRADICTED, True)


async def test_an_approval_rests_on_the_passage_attached_before_it(desk):
    desk.write(SALES, a="Turnover was up by an eighth.")
    source = await desk.checker.library.source(desk.folder / "report.evidence/a.txt")
    await desk.decide("Sales", "note", attached=dict.fromkeys(source.passages([0]), ""))
    await desk.decide("Sales")
    [finding] = (await desk.check()).findings
    assert finding.signed_off
    assert finding.history[0].attached == (
        ("report.evidence/a.txt", "Turnover was up by an eighth."),
    )
    desk.write(a="Turnover was flat.")
    assert await desk.actions() == [None]


@pytest.mark.parametrize(
    ("choice", "reviewer", "message"),
    [
        ((Span(0, 1), "note", " "), "A", "note is empty"),
        ((Span(0, 1), "note", "x" * 10_001), "A", "at most 10,000"),
        ((Span(0, 1), "approve"), " ", "needs a reviewer's name"),
        ((Span(36, 37), "approve"), "A", "no sentence here"),
    ],
)
async def test_a_decision_that_makes_no_sense_is_refused(desk, choice, reviewer, message):
    desk.write(f"{SALES}\n\n```\ncode\n```\n", a=SALES)
    with pytest.raises(DacError, match=message):
        (await desk.review()).record([Choice(desk.path, *choice)], reviewer)
    assert not log_path(desk.path).exists()


async def test_decisions_are_reattached_after_a_rename(desk):
    desk.write(f"{SALES} {STAFF}", a=f"{SALES}\n\n{STAFF}")
    await desk.decide("Sales")
    old = desk.path
    desk.path = old.rename(desk.folder / "final.md")
    (desk.folder / "report.evidence").rename(desk.folder / "final.evidence")
    await desk.decide("The firm", "confirm")
    [warning] = (await desk.check()).problems
    assert (warning.code, warning.severity) == ("stray-log", "warning")
    assert reattach(old, prepare(Request(desk.path)).files[0]) == 1
    assert await desk.actions() == ["approve", "confirm"]
    assert not (await desk.check()).problems
    assert not log_path(old).exists()


async def test_reattaching_never_takes_another_drafts_log(desk):
    desk.write(SALES, a=SALES)
    await desk.decide("Sales")
    other = prepare(Request(write(desk.folder, {"other.md": STAFF}) / "other.md")).files[0]
    with pytest.raises(DacError, match="still exists"):
        reattach(desk.path, other)
    desk.path.unlink()
    with pytest.raises(DacError, match="No decision in"):
        reattach(desk.path, other)
    assert log_path(desk.path).exists()


def test_the_reviewers_name_is_the_setting_or_gits_or_the_login(tmp_path, monkeypatch):
    git = require("git")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.delenv("GIT_CONFIG_COUNT", raising=False)
    monkeypatch.setenv("LOGNAME", "login")
    assert default_reviewer(Settings(), tmp_path) == "login"
    subprocess.run([git, "init", "-q", tmp_path], check=True)
    subprocess.run([git, "-C", tmp_path, "config", "user.name", "From Git"], check=True)
    assert default_reviewer(Settings(), tmp_path) == "From Git"
    assert default_reviewer(Settings(reviewer="Set"), tmp_path) == "Set"
