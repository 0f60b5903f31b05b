import asyncio
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from functools import partial

import psutil
import pytest

import dac
from dac.verify import checker
from support import ROOT, write
from support.scripted import ScriptedJudge

DRAFT = "The bridge opened in 1923. The river is 40 metres wide. The tower is made of stone."
FILES = {"report.md": DRAFT, "sources/notes.txt": DRAFT.replace("1923", "1932")}


@pytest.fixture
def judge(monkeypatch, tmp_path):
    monkeypatch.chdir(write(tmp_path, FILES))
    monkeypatch.setattr(checker, "make_judge", lambda *_: judge)
    judge = ScriptedJudge()
    return judge


def test_every_public_name_is_there_and_no_other():
    assert [getattr(dac, name).__name__ for name in dac.__all__] == dac.__all__
    assert set(dac.__all__) <= set(dir(dac))
    assert not hasattr(dac, "load_settings")


@pytest.mark.parametrize("evidence", [["sources"], "sources/notes.txt"])
def test_check(judge, evidence):
    report = dac.check("report.md", evidence=evidence)
    assert (report.verdict, report.complete) == ("contradicted", True)
    assert report.findings[0].fix.apply(DRAFT) == FILES["sources/notes.txt"]


async def test_check_works_inside_a_running_loop_as_in_a_notebook(judge):
    assert dac.check("report.md", evidence=["sources"]).verdict == "contradicted"


def test_settings_apply_and_a_check_with_no_evidence_is_incomplete(judge):
    report = dac.check("report.md", evidence=["sources"], settings=dac.Settings(exclude="sources"))
    assert (report.verdict, report.complete) == ("unchecked", False)


def test_a_missing_draft_raises(judge):
    with pytest.raises(dac.DacError, match="does not exist"):
        dac.check("reprot.md")


async def test_findings_stream_and_the_report_comes_last(judge):
    *findings, report = [r async for r in dac.check_async("report.md", evidence=["sources"])]
    assert (len(findings), tuple(findings)) == (3, report.findings)


async def test_closing_the_stream_stops_the_work_and_its_processes(judge):
    others = set(psutil.Process().children())
    async with aclosing(dac.check_async("report.md", evidence=["sources"])) as results:
        await anext(results)
    assert len(judge.asked) < 3
    assert set(psutil.Process().children()) <= others
    assert asyncio.all_tasks() == {asyncio.current_task()}


def test_the_manuals_examples_print_what_it_says(model, tmp_path, start):
    """With the real model. Each comment after a `print` is a line of output."""
    manual = (ROOT / "docs/python.md").read_text("utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.S))
    files = {"report.md": "The bridge opened in 1923.", "notes.txt": "The bridge opened in 1932."}
    process = start(sys.executable, "-c", code, cwd=write(tmp_path, files))
    output, errors = process.communicate(timeout=600)
    assert output.splitlines() == re.findall(r"print\(.*\)  # (.*)", code), errors
    assert process.returncode == 0


def test_one_checker_loads_the_model_once_for_many_drafts_and_threads(tmp_path, model):
    years = (1923, 1924, 1932)
    drafts = {f"{year}.md": f"It was in {year} that the bridge opened." for year in years}
    write(tmp_path, drafts | {"notes.txt": "The bridge opened in 1932."})
    others = set(psutil.Process().children())
    with dac.Checker() as opened, ThreadPoolExecutor(2) as pool:
        check = partial(opened.check, evidence=tmp_path / "notes.txt")
        first = check(tmp_path / "1923.md")
        later = list(pool.map(check, [tmp_path / "1924.md", tmp_path / "1932.md"]))
        write(tmp_path, {"notes.txt": "The bridge opened in 1923."})
        last = check(tmp_path / "1923.md")
    verdicts = [report.verdict for report in (first, *later, last)]
    assert verdicts == ["contradicted", "contradicted", "supported", "supported"]
    assert [report.stats.models_loaded for report in (first, *later, last)] == [1, 0, 0, 0]
    assert [report.stats.sources_read for report in (first, *later, last)] == [1, 0, 0, 1]
    assert set(psutil.Process().children()) <= others
    with pytest.raises(dac.DacError, match="closed"):
        check(tmp_path / "1923.md")
