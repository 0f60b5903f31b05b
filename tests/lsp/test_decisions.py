"""Decisions, from an editor with no extension of ours."""

import json

import pytest
from lsprotocol import types

from support import run, write
from support.lsp import FACTS, FRONT, editor

DRAFT = f"""{FRONT}The ferry carried 999 passengers. The ferry carried 998 passengers.

The bridge opened in 1932. Will it last?
"""
BOTH = [("contradicted", "999"), ("contradicted", "998")]


@pytest.fixture(autouse=True)
def files(tmp_path, cache_dir, monkeypatch):
    write(tmp_path, {"facts.txt": FACTS, "a.md": DRAFT})
    monkeypatch.setenv("DAC_REVIEWER", "Tester")


async def decide(client, words, title):
    await client.act("a.md", words, title)
    await client.settled("a.md")
    return client.marks("a.md")


async def test_a_dismissal_lasts_and_can_be_undone(tmp_path):
    async with editor(tmp_path, encoding="utf-8") as client:
        assert await client.checked("a.md") == BOTH
        assert await decide(client, "999", "Dismiss") == BOTH[1:]
    report = json.loads(run("check", "a.md", "--format=json", cwd=tmp_path, scripted=True).stdout)
    assert report["drafts"][0]["findings"][0]["decision"]["action"] == "dismiss"
    async with editor(tmp_path, encoding="utf-8") as client:
        assert await client.checked("a.md") == BOTH[1:]
        assert "Dismissed by Tester" in await client.hover("a.md", "999")
        assert client.status("a.md").counts.signedOff == 1
        assert await decide(client, "999", "Undo the dismissal") == BOTH


async def test_an_approval_lapses_visibly_and_never_moves_to_a_look_alike(tmp_path):
    async with editor(tmp_path) as client:
        await client.checked("a.md")
        stale = (await client.actions("a.md", "998"))["Approve this sentence"]
        assert await decide(client, "999", "Approve") == BOTH[1:]
        client.replace("a.md", "999", "997")
        await client.perform(stale)
        assert "changed" in client.messages[-1].message
        edited, other = await client.settled("a.md")
        assert "Approved by Tester" in edited.message and "sentence has changed" in edited.message
        assert "Approved" not in other.message


async def test_any_sentence_takes_a_decision_and_other_editors_see_it(tmp_path):
    async with editor(tmp_path) as client, editor(tmp_path) as other:
        await client.checked("a.md")
        await other.checked("a.md")
        await decide(client, "1932", "Confirm")
        await decide(client, "Will", "Confirm")
        marks = await decide(client, "998", "Leave a note")
        assert [text for _, text in marks[2:]] == ["The bridge opened in 1932.", "Will it last?"]
        severities = {found.severity for found in await client.settled("a.md")}
        assert severities == {types.DiagnosticSeverity.Error}
        assert "Needs a better source" in await client.hover("a.md", "998")
        await other.until(lambda: other.marks("a.md") == marks)
        assert "Error confirmed by Tester" in await other.hover("a.md", "Will")
        assert await decide(client, "Will", "Undo") == marks[:3]

        await client.checked("untitled:1", DRAFT)
        assert "Approve this sentence" not in await client.actions("untitled:1", "999")


async def test_a_decision_that_cannot_be_written_is_not_shown_as_made(tmp_path):
    async with editor(tmp_path) as client:
        await client.checked("a.md")
        (tmp_path / "a.md.review.jsonl").mkdir()
        assert (await decide(client, "999", "Dismiss"))[-2:] == BOTH
        assert "not recorded" in client.messages[-1].message


async def test_an_approval_never_replaces_an_error_that_was_not_on_screen(tmp_path):
    async with editor(tmp_path) as client, editor(tmp_path, env={"DAC_REVIEWER": "B"}) as other:
        await client.checked("a.md")
        await other.checked("a.md")
        offered = (await client.actions("a.md", "1932"))["Approve this sentence"]
        await decide(other, "1932", "Confirm")
        await client.perform(offered)
        assert "B has confirmed an error here" in client.messages[-1].message
        await client.settled("a.md")
        assert client.marks("a.md")[-1] == ("confirmed", "The bridge opened in 1932.")
        assert await decide(client, "1932", "Approve") == BOTH


async def test_a_request_in_the_first_releases_form_still_works(tmp_path):
    async with editor(tmp_path) as client:
        await client.checked("a.md")
        place = client.uri("a.md"), client.versions[client.uri("a.md")], *[DRAFT.index("999")] * 2
        await client.run("dac.decide", *place, "confirm")
        await client.run("dac.decide", *place, "dismiss", "By phone")
        await client.settled("a.md")
        assert client.marks("a.md") == BOTH[1:]
        assert "By phone" in await client.hover("a.md", "999")


async def test_anothers_decision_is_withdrawn_only_after_a_question_and_on_record(tmp_path):
    async with editor(tmp_path, env={"DAC_REVIEWER": "B"}) as other:
        await other.checked("a.md")
        await decide(other, "999", "Dismiss")
    async with editor(tmp_path) as client:
        await client.checked("a.md")
        client.choose = lambda titles: "Keep It"
        assert await decide(client, "999", "Undo") == BOTH[1:]
        client.choose = lambda titles: "Withdraw"
        assert await decide(client, "999", "Undo") == BOTH
        assert "Tester withdrew it" in await client.hover("a.md", "999")


async def test_a_confirmed_error_is_neither_listed_nor_counted_as_supported(tmp_path):
    async with editor(tmp_path) as client:
        await client.checked("a.md")
        await decide(client, "1932", "Confirm")
        await decide(client, "Will", "Confirm")
        counts = client.status("a.md").counts
        assert (counts.supported, counts.confirmed, counts.contradicted) == (0, 2, 2)
        groups = [claim["group"] for claim in await client.run("dac.claims", client.uri("a.md"))]
        assert groups == ["contradicted"] * 2 + ["confirmed"] * 2
        assert "Supported" not in await client.hover("a.md", "1932")
