"""The log keeps every decision that was acknowledged."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dac.errors import DacError
from dac.review import log, log_path
from dac.review.records import Anchor, Decided, line, now
from support import require

SAMPLE = Path(__file__).with_name("format-1")
LINES = (SAMPLE / "report.md.review.jsonl").read_bytes().splitlines(keepends=True)
SALES, STAFF = "Sales rose 12 percent in 2023.", "The firm employs 40 people."

WRITER = """
import sys
from pathlib import Path
from dac.review import log
from dac.review.records import Anchor, Decided, new_id, now
{prelude}
for _ in range({count}):
    record = Decided(
        id=new_id(), action="note", reviewer="A", time=now(), reason="x" * 9000,
        anchor=Anchor(sentence="A sentence."),
    )
    log.append(Path(sys.argv[1]), [record])
    print(record.id, flush=True)
"""


def writer(path, count, prelude=""):
    command = [sys.executable, "-B", "-c", WRITER.format(count=count, prelude=prelude), path]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def note(name, reason="A note."):
    anchor = Anchor(sentence=SALES)
    return Decided(id=name, action="note", reviewer="A", time=now(), reason=reason, anchor=anchor)


def meaning(data):
    read = log.parse(data, Path("log"))
    return read.live, read.snapshots


async def test_the_sample_of_format_1_means_what_it_always_has(desk):
    """Never change the sample, nor this test: users' logs look like it."""
    shutil.copytree(SAMPLE, desk.folder, dirs_exist_ok=True)
    report = await desk.check()
    assert not report.problems
    assert [
        (
            item.line,
            item.decision and (item.decision.action, item.decision.reviewer),
            [(d.action, bool(d.lapsed)) for d in item.history],
        )
        for item in (*report.findings, *report.unjudged)
    ] == [
        (5, ("approve", "Reviewer A"), []),
        (6, ("dismiss", "Reviewer B"), [("confirm", True)]),
        (7, None, []),
        (8, None, [("approve", True)]),
        (9, ("approve", "Reviewer A"), [("note", False)]),
        (13, None, []),
        (17, ("approve", "Reviewer A"), []),
        (19, ("confirm", "Reviewer B"), []),
    ]
    assert report.findings[4].decision.reason == "confirmed by phone ☎"


@given(st.permutations(LINES), st.lists(st.sampled_from(LINES)))
def test_order_and_repeats_change_nothing(shuffled, repeats):
    assert meaning(b"".join(shuffled + repeats)) == meaning(b"".join(LINES))


@given(st.integers(0, len(LINES)), st.binary(), st.sampled_from(LINES), st.integers(1, 30))
def test_damage_costs_only_its_own_line(at, noise, whole, cut):
    damaged = [*LINES[:at], whole[:-1][:-cut] + b"\n", noise + b"\n", *LINES[at:]]
    assert meaning(b"".join(damaged)) == meaning(b"".join(LINES))
    [problem, *_] = log.parse(b"".join(damaged), Path("log")).problems
    assert f" {at + 1}" in problem.message


@given(st.text())
def test_any_reason_comes_back_as_written(reason):
    [read] = log.parse(line(note("a", reason)), Path("log")).live
    assert read.reason == reason


def test_a_log_saved_on_windows_reads_the_same():
    saved = b"\xef\xbb\xbf" + b"".join(LINES).replace(b"\n", b"\r\n")
    assert log.parse(saved, Path("log")) == log.parse(b"".join(LINES), Path("log"))


def test_new_fields_are_passed_over_but_a_new_format_is_an_error():
    read = log.parse(line(note("a")).replace(b"{", b'{"colour": 1, ', 1) + b'{"format": 2}', Path())
    assert [d.id for d in read.live] == ["a"]
    assert [(p.code, p.severity) for p in read.problems] == [("newer-log", "error")]


async def test_a_damaged_line_is_a_problem_in_the_report(desk):
    desk.write(SALES, a=SALES)
    log_path(desk.path).write_bytes(LINES[1][:50])
    await desk.decide("Sales")
    report = await desk.check()
    assert report.findings[0].signed_off
    assert [(p.code, p.severity) for p in report.problems] == [("damaged-log", "warning")]
    assert "damaged at line 1." in report.problems[0].message


async def test_a_log_that_is_a_link_is_neither_read_nor_written(desk):
    desk.write(SALES, a=SALES)
    (target := desk.folder / "precious").write_text("keep")
    log_path(desk.path).symlink_to(target)
    with pytest.raises(DacError, match="is a link"):
        await desk.decide("Sales")
    assert target.read_text() == "keep"
    assert not (await desk.check()).complete


def test_writers_at_once_lose_nothing(tmp_path):
    writers = [writer(tmp_path / "log", 60) for _ in range(3)]
    acknowledged = {name for w in writers for name in w.communicate(timeout=300)[0].split()}
    read = log.read(tmp_path / "log")
    assert (len(acknowledged), set(read.decisions), read.problems) == (180, acknowledged, [])


def test_a_writer_killed_in_mid_line_loses_nothing_that_was_acknowledged(tmp_path):
    # Past the size limit the kernel cuts the write short, and then ends the process.
    prelude = (
        "import resource, signal; signal.signal(signal.SIGXFSZ, signal.SIG_DFL);"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))"
    )
    process = writer(path := tmp_path / "log", 9, prelude)
    acknowledged = process.communicate(timeout=300)[0].split()
    assert (process.returncode, path.stat().st_size) == (-signal.SIGXFSZ, 30_000)
    log.append(path, [note("later")])
    read = log.read(path)
    assert (len(acknowledged), set(read.decisions)) == (3, {*acknowledged, "later"})
    assert "line 4" in read.problems[0].message


def test_a_write_that_runs_out_of_room_is_refused_and_leaves_no_trace(tmp_path):
    prelude = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))"
    output, errors = writer(tmp_path / "log", 9, prelude).communicate(timeout=300)
    read = log.read(tmp_path / "log")
    assert "The decision was not recorded" in errors
    assert (len(read.decisions), set(read.decisions), read.problems) == (3, {*output.split()}, [])


def test_a_full_disk_that_shows_only_on_syncing_is_refused_too(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    log.append(tmp_path / "log", [note("first")])
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(DacError, match="No space left"):
        log.append(tmp_path / "log", [note("second")])
    assert list(log.read(tmp_path / "log").decisions) == ["first"]


@pytest.mark.parametrize("union", [True, False])
@pytest.mark.parametrize("merge", [("left", "right"), ("right", "left")])
async def test_branches_merge_to_the_same_meaning(desk, merge, union):
    def git(*arguments, check=True):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = [require("git"), *identity, *arguments]
        return subprocess.run(command, cwd=desk.folder, check=check, capture_output=True)

    def commit():
        git("add", ".")
        git("commit", "--no-gpg-sign", "-m", "Review")

    desk.write(f"{SALES} {STAFF} The yard opened in 1990.", a=f"{SALES}\n\n{STAFF}")
    if union:
        (desk.folder / ".gitattributes").write_text("*.review.jsonl merge=union\n")
    git("init", "-b", "left")
    shared = await desk.decide("The yard")
    commit()
    git("branch", "right")
    await desk.decide("Sales", "confirm")
    (await desk.review()).undo([shared], "Reviewer A")
    commit()
    git("switch", "right")
    await desk.decide("Sales", "approve", reviewer="Reviewer B")
    await desk.decide("The firm", "approve", reviewer="Reviewer B")
    commit()
    git("switch", merge[0])
    assert git("merge", "--no-gpg-sign", merge[1], check=False).returncode == (0 if union else 1)
    assert await desk.actions() == ["confirm", "approve", None]
    assert ["merge=union" in p.message for p in (await desk.check()).problems] == [True] * (
        not union
    )
    await desk.decide("Sales", "dismiss")
    assert await desk.actions() == ["dismiss", "approve", None]
