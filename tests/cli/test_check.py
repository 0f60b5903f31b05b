"""What `dac check` prints and returns. Scripts rely on all of it."""

import hashlib
import json
import shlex
import shutil
from unittest.mock import ANY

import pytest
import yaml

from dac.errors import DacError
from support import ROOT, run, write
from support.scripted import ScriptedJudge

SALES, STAFF = "Sales rose 12 percent in 2023.", "The firm employs 40 people."
WRONG, YARD = SALES.replace("12", "21"), "The yard opened in 1990."
SOURCE = {"a.evidence/s.txt": f"{SALES}\n\n{STAFF}"}
FILES = {"a.md": f"# Year\n\n{STAFF} {WRONG}\n{YARD} Is it so?\n", **SOURCE}


def test_text(dac):
    assert dac("a.md", FILES) == (
        1,
        """\
a.md:3:29: contradicted: s.txt, line 1, says 12, not 21.
    │ Sales rose 21 percent in 2023.
    │            ^^
    = a.evidence/s.txt, line 1:
      “Sales rose 12 percent in 2023.”
    = fix: 21 → 12

a.md:4:1: unsupported: Nothing in the evidence speaks for or against this.
    │ The yard opened in 1990.

3 claims in 1 draft: 1 contradicted, 1 unsupported, 1 supported. \
Skipped: heading (1), question (1).
""",
        "",
    )


def test_text_with_decisions(dac, tmp_path):
    shutil.copytree(ROOT / "tests/review/format-1", tmp_path, dirs_exist_ok=True)
    assert dac("report.md --require-signoff")[:2] == (
        1,
        """\
report.md:7:1: unsupported: Nothing in the evidence speaks for or against this.
    │ The harbour froze in 1963.

report.md:8:1: unsupported: Nothing in the evidence speaks for or against this.
    │ Rent costs 950 pounds a month.
    = Approved by Reviewer A on 2026-12-25. Lapsed: The sentence has changed.

report.md:13:1: unsupported: Nothing in the evidence speaks for or against this.
    │ Two boats were launched.

report.md:19:1: confirmed: A reviewer has confirmed an error.
    │ Why did the yard close?
    = Error confirmed by Reviewer B on 2026-12-25: it is still open

7 claims in 1 draft: 1 contradicted, 5 unsupported, 1 supported. 4 of 7 signed off. \
1 error confirmed. Skipped: heading (3), comment (1), question (1).
""",
    )


def test_a_missing_signoff_is_named(dac):
    assert dac("a.md --require-signoff", {"a.md": SALES, **SOURCE}).out == (
        "a.md:1:1: unsigned: The claim has no current approval or dismissal.\n"
        f"    │ {SALES}\n\n1 claim in 1 draft: 1 supported. 0 of 1 signed off.\n"
    )


def test_json_counts_code_points_of_the_text_as_saved(dac):
    text = f"😀 Is it?\r\n\r\n{WRONG}"
    code, out, _ = dac("a.md --format json", {"a.md": f"\ufeff{text}", **SOURCE})
    finding = {
        "id": ANY, "kind": "claim", "path": "a.md", "parts": [], "decision": None, "history": [],
        "text": WRONG, "start": 12, "end": 42, "line": 3, "column": 1,
        "verdict": "contradicted", "confidence": 0.9, "message": "s.txt, line 1, says 12, not 21.",
        "focus": {"start": 23, "end": 25}, "fix": {"start": 23, "end": 25, "text": "12"},
        "evidence": [{"path": "a.evidence/s.txt", "locator": "line 1", "line": 1, "quote": SALES}],
        "nearest": None, "judge": None,
    }  # fmt: skip
    sha256 = hashlib.sha256(SOURCE["a.evidence/s.txt"].encode()).hexdigest()
    draft = {
        "path": "a.md", "verdict": "contradicted", "findings": [finding], "problems": [],
        "skipped": [
            {"path": "a.md", "start": 0, "end": 8, "reason": "question"}
            | {"line": 1, "figures": False}
        ],
        "unjudged": [], "orphans": [], "sources": [{"path": "a.evidence/s.txt", "sha256": sha256}],
    }  # fmt: skip
    report = json.loads(out)
    assert (code, report) == (1, {"format": 1, "drafts": [draft], "stats": ANY})
    assert {"judge_calls", "cache_hits"} <= report["stats"].keys()
    moved = json.loads(dac("a.md --format json", {"a.md": f"{STAFF} {WRONG}"}).out)
    assert moved["drafts"][0]["findings"][1]["id"] == report["drafts"][0]["findings"][0]["id"]


def test_json_has_the_decisions(dac, tmp_path):
    shutil.copytree(ROOT / "tests/review/format-1", tmp_path, dirs_exist_ok=True)
    [draft] = json.loads(dac("report.md --format json").out)["drafts"]
    assert draft["findings"][1]["decision"] == {
        "id": ANY, "action": "dismiss", "reviewer": "Reviewer B", "time": ANY, "lapsed": None,
        "reason": "four have joined since", "sentence": "The yard employs 44 people.",
        "attached": [],
    }  # fmt: skip
    assert list(draft["findings"][4]["history"][0]["attached"][0]) == ["source", "quote"]
    assert [item["decision"]["action"] for item in draft["unjudged"]] == ["confirm"]


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        (SALES, "--fail-on unsupported", 0),
        (f"{SALES} {YARD}", "", 0),
        (f"{SALES} {YARD}", "--fail-on doubtful", 0),
        (f"{SALES} {YARD}", "--fail-on unsupported", 1),
        (WRONG, "", 1),
        (WRONG, "--fail-on never", 0),
        (WRONG, "--arithmetic-only", 0),
        ("Plainly 12 × 12 = 145 in all.", "--arithmetic-only", 1),
        (SALES, "--require-signoff --fail-on never", 1),
        (SALES, "--require-signoff --arithmetic-only", 2),
        (SALES, "--fail-on sometimes", 2),
    ],
)
def test_exit_codes(dac, text, options, code):
    assert dac(f"a.md {options}", {"a.md": text, **SOURCE}).code == code


def test_the_flag_outranks_the_projects_fail_on(dac):
    assert dac("a.md", FILES | {"dac.toml": 'fail_on = "never"'}).code == 0
    assert dac("a.md --fail-on contradicted").code == 1


@pytest.mark.parametrize(
    ("arguments", "files", "problem"),
    [
        ("a.md", {}, "missing"),
        ("a.md b.md", FILES, "missing"),
        ("a.md -e nowhere", FILES, "missing"),
        ("a.md", {"a.md": WRONG}, "no-evidence"),
        (".", {"README.md": WRONG}, "no-drafts"),
        ("a.md", FILES | {"a.md": "# Year"}, "no-claims"),
        ("a.md", FILES | {"a.md": b"Caf\xe9"}, "not-utf-8"),
        ("a.md", FILES | {"dac.toml": "fail_on = 3"}, "bad-settings"),
        ("a.md", FILES | {"a.evidence/bad.pdf": "not a PDF"}, "corrupt"),
        ("a.md", FILES | {"a.md.review.jsonl": '{"format": 2}'}, "newer-log"),
    ],
)
def test_a_job_not_wholly_done_exits_2_and_is_still_reported(
    dac, tmp_path, arguments, files, problem
):
    result = dac(f"{arguments} --fail-on never --format json -o out.json", files)
    drafts = json.loads((tmp_path / "out.json").read_text())["drafts"]
    errors = [p["code"] for d in drafts for p in d["problems"] if p["severity"] == "error"]
    assert (result.code, result.out, errors) == (2, "", [problem])
    assert result.err.endswith("The check is incomplete. Written to out.json.\n")


@pytest.mark.parametrize("format", ["text", "json", "github", "sarif", "html"])
def test_a_bad_environment_is_reported_in_every_format(dac, monkeypatch, format):
    monkeypatch.setenv("DAC_THREADS", "many")
    result = dac(f"a.md --format {format}", FILES)
    assert (result.code, "`threads` is wrong" in result.out) == (2, True)


def test_a_judge_that_is_not_set_up_is_reported(dac):
    result = dac("a.md --judge openai --format json", FILES)
    [draft] = json.loads(result.out)["drafts"]
    assert (result.code, draft["verdict"]) == (2, "unchecked")
    assert "DAC_OPENAI" in draft["problems"][0]["message"]


def test_unchecked_claims_fail_the_job_and_their_cause_is_told_once(dac, monkeypatch):
    async def broken(*_):
        raise DacError("The model is missing.")

    monkeypatch.setattr(ScriptedJudge, "weigh", broken)
    assert dac("a.md --fail-on never", {"a.md": f"{SALES} {STAFF}", **SOURCE})[:2] == (
        2,
        "a.md: error: The model is missing.\n\n"
        "2 claims in 1 draft: 2 unchecked. The check is incomplete.\n",
    )


def test_an_excluded_source_no_longer_spoils_the_run(dac):
    files = {"a.md": SALES, "a.evidence/bad.pdf": "no", "dac.toml": 'exclude = "**/bad.pdf"'}
    assert dac("a.md", files | SOURCE).code == 0


def test_wholly_unsupported_drafts_get_a_warning(dac):
    result = dac("a.md", {"a.md": YARD, **SOURCE})
    assert (result.code, "a.md: warning: The evidence speaks to no claim" in result.out) == (
        0,
        True,
    )


def test_the_pre_commit_hook_checks_the_drafts_and_only_warns_of_a_readme(dac):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    program, command, *arguments = [*shlex.split(hook["entry"]), *hook["args"]]
    assert (program, command, hook["pass_filenames"]) == ("dac", "check", False)
    assert dac(" ".join(arguments), FILES | {"README.md": WRONG}).code == 1
    assert dac(" ".join(arguments), {"a.md": SALES}).code == 0


def test_the_real_command_fails_a_job_and_then_passes_it(model, tmp_path):
    source = {"a.evidence/s.txt": "Revenue grew 12% in 2023."}
    write(tmp_path, {"a.md": "Revenue grew 21% in 2023.", **source})
    result = run("check", ".", "--format", "github", cwd=tmp_path)
    assert (result.returncode, result.stdout[:24]) == (1, "::error file=a.md,line=1")
    write(tmp_path, {"a.md": "Revenue grew 12% in 2023."})
    result = run("check", ".", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "1 claim in 1 draft: 1 supported.\n")
