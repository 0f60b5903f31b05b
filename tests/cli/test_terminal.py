"""`dac check` on a real terminal."""

import contextlib
import os
import re
import signal
import subprocess

import pytest

from support import SCRIPTED_DAC, write

pty = pytest.importorskip("pty", reason="Windows has no such terminal", exc_type=ImportError)

SALES, STAFF = "Sales rose 12 percent in 2023.", "The firm employs 40 people."
FILES = {"a.txt": f"{SALES.replace('12', '21')} {STAFF}", "a.evidence/s.txt": f"{SALES}\n\n{STAFF}"}


def on_terminal(folder, *arguments, stdout=None, interrupt_at=None, delay="0"):
    """The exit code, and all that the terminal was sent."""
    ours, theirs = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"}
    environment |= {"TERM": "xterm-256color", "COLUMNS": "100", "SCRIPTED_DELAY": delay}
    command = [*SCRIPTED_DAC, "check", *arguments]
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=theirs,
        stdout=stdout or theirs,
        stderr=theirs,
        # Tests that run as a shell's background job would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    seen = b""
    with contextlib.suppress(OSError), os.fdopen(ours, "rb", 0) as terminal:
        while chunk := terminal.read(4096):
            seen += chunk
            if interrupt_at and interrupt_at in seen:
                interrupt_at = process.send_signal(signal.SIGINT)
    return process.wait(300), seen.decode()


def test_the_bar_counts_claims_and_stays_out_of_the_report(tmp_path):
    with (write(tmp_path, FILES) / "out").open("wb") as out:
        code, seen = on_terminal(tmp_path, "a.txt", stdout=out, delay="1")
    assert (code, "Checking a.txt (1/2)" in seen, "50%" in seen) == (1, True, True)
    assert "contradicted" not in seen
    report = (tmp_path / "out").read_text()
    assert (report[:24], "\x1b" in report) == ("a.txt:1:1: contradicted:", False)


def test_escapes_in_a_draft_a_source_and_their_names_stay_text(tmp_path):
    escapes = "\x1b]0;title\x07\x1b[9m\x9b8m\u202e[blink]"
    files = {
        f"a{escapes}.txt": f"Sales {escapes} rose 21 percent.",
        f"a{escapes}.evidence/s{escapes}.txt": f"Sales {escapes} rose 12 percent.",
    }
    code, seen = on_terminal(write(tmp_path, files), ".")
    assert (code, "\x1b[1;31mcontradicted" in seen) == (1, True)
    assert "“Sales ]0;title [9m 8m [blink] rose 12 percent.”" in seen
    assert not re.search("\x1b\\]|\x07|\x1b\\[9m|\x9b|\u202e", seen)


def test_ctrl_c_is_neither_a_pass_nor_a_traceback(tmp_path):
    write(tmp_path, FILES)
    code, seen = on_terminal(tmp_path, "a.txt", interrupt_at=b"(1/2)", delay="3")
    assert (code, "Traceback" in seen, "claims in" in seen) == (130, False, False)
    assert seen.rfind("\x1b[?25h") > seen.rfind("\x1b[?25l")  # The cursor is back.
