"""Many drafts in one run: shards, shared sources and progress in a log."""

import json
from pathlib import Path

import pytest

from dac.evidence import pool
from dac_server.cli import progress

FACT = "The bridge opened in 1932."
ARCHIVE = {
    "dac.toml": '[[drafts]]\nmatch = "posts/*"\nevidence = "sources"\n',
    "sources/s.txt": FACT,
    **{f"posts/{n}.md": FACT.replace("32", "23") if n == 7 else FACT for n in range(12)},
}


def checked(result):
    return [draft["path"] for draft in json.loads(result.out)["drafts"]]


def test_shards_hold_each_draft_once_and_only_the_one_with_the_error_fails(dac):
    shares = [dac(f". --shard {n}/3 --format json", ARCHIVE) for n in (1, 2, 3)]
    assert sorted(p for share in shares for p in checked(share)) == sorted(list(ARCHIVE)[2:])
    assert all(checked(share) for share in shares)
    assert [share.code for share in shares] == ["posts/7.md" in checked(s) for s in shares]
    again = dac(". --shard 1/3 --format json", {"posts/00.md": FACT})
    assert set(checked(again)) - {"posts/00.md"} == set(checked(shares[0]))


@pytest.mark.parametrize("format", ["text", "json", "github", "sarif", "html"])
def test_a_shard_with_no_drafts_passes_and_says_so(dac, format):
    result = dac(f". --shard 1/999999 --format {format}", ARCHIVE)
    assert result.code == 0
    assert "No draft falls to this shard" in result.err


def test_a_wrong_path_fails_in_every_shard(dac):
    assert [dac(f"post --shard {n}/3", ARCHIVE).code for n in (1, 2, 3)] == [2, 2, 2]


@pytest.mark.parametrize("shard", ["0/8", "9/8", "2", "2/0", "a/b", "1/2/3"])
def test_a_shard_that_cannot_be_is_refused(dac, shard):
    result = dac(f". --shard {shard}", ARCHIVE)
    assert (result.code, f"2/8, not {shard}" in result.err) == (2, True)


def test_a_shared_folder_is_looked_through_once(dac, monkeypatch):
    looked = []
    monkeypatch.setattr(pool, "is_own_report", lambda path: looked.append(path.name))
    assert dac(".", ARCHIVE).code == 1
    assert looked == ["s.txt"]


def test_a_draft_among_the_shared_sources_backs_others_but_never_itself(dac):
    files = {"a.md": FACT, "b.md": "The tower is made of stone.", "b.html": "<p>Typeset.</p>"}
    drafts = json.loads(dac("a.md b.md -e . --format json", files).out)["drafts"]
    sources = [sorted(Path(s["path"]).name for s in draft["sources"]) for draft in drafts]
    assert sources == [["b.html", "b.md"], ["a.md"]]


def test_a_log_gets_progress_and_the_report_stays_clean(dac, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    result = dac(". --format json", ARCHIVE)
    assert "Checking 0.md, draft 1 of 12 (1/1)..." in result.err.splitlines()
    assert len(checked(result)) == 12
