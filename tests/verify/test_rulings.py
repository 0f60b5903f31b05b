"""A kept ruling stands for just as long as nothing that it rests on changes."""

from contextlib import aclosing
from dataclasses import replace

import pytest

from dac.settings import load_settings
from dac.verify import rulings
from dac.verify.checker import Checker
from dac.verify.plan import Request
from support import write
from support.scripted import ScriptedJudge

SALES, STAFF = "Sales rose 12 percent in 2023.", "The firm employs 40 people."
WRONG = SALES.replace("12", "21")
FILES = {"a.md": f"{WRONG}\n\n{STAFF}", "a.evidence/s.txt": f"{SALES}\n\n{STAFF}"}


async def checked(folder, files=None, identity="one", judge=None):
    """The findings of a new process, and what its judge was asked."""
    judge = judge or ScriptedJudge()
    judge.identity = identity
    async with aclosing(Checker(load_settings(), judge=judge)) as checker:
        report = await checker.check(Request(write(folder, files or {}) / "a.md"))
    return report.findings, judge.asked


async def test_a_second_check_gives_the_same_findings_and_asks_nothing(tmp_path):
    first, asked = await checked(tmp_path, FILES)
    assert (asked, first[0].fix.text) == ([WRONG, STAFF], "12")
    assert await checked(tmp_path) == (first, [])


async def test_an_edit_asks_about_its_own_sentence_and_moves_the_others(tmp_path):
    await checked(tmp_path, FILES)
    draft = f"{STAFF.replace('40', '400')}\n\n{WRONG}"
    findings, asked = await checked(tmp_path, {"a.md": draft})
    assert asked == ["The firm employs 400 people."]
    assert [finding.fix.span.of(draft) for finding in findings] == ["400", "21"]


async def test_a_changed_source_is_heard_again(tmp_path):
    await checked(tmp_path, FILES)
    findings, _ = await checked(tmp_path, {"a.evidence/s.txt": f"{SALES}\n\n{STAFF}\n\n{WRONG}"})
    assert findings[0].verdict == "supported"


async def test_a_new_citation_is_followed(tmp_path):
    await checked(tmp_path, FILES | {"a.evidence/t.txt": STAFF.replace("40", "50")})
    cited = STAFF.replace("firm", "[firm](a.evidence/t.txt)")
    [finding], _ = await checked(tmp_path, {"a.md": cited})
    assert (finding.verdict, finding.evidence[0].path.name) == ("doubtful", "t.txt")


@pytest.mark.parametrize(("identity", "code"), [("another", "old"), ("one", "new")])
async def test_another_model_or_version_rules_anew(tmp_path, monkeypatch, identity, code):
    monkeypatch.setattr(rulings, "code_digest", lambda: "old")
    await checked(tmp_path, FILES)
    monkeypatch.setattr(rulings, "code_digest", lambda: code)
    assert (await checked(tmp_path, identity=identity))[1] == [WRONG, STAFF]


async def test_a_kept_quotation_that_the_source_lacks_is_not_shown(tmp_path):
    class Misquoting(ScriptedJudge):
        async def weigh(self, statement, search):
            ruling = await super().weigh(statement, search)
            return replace(ruling, passages=(replace(ruling.passages[0], quote="Other words."),))

    await checked(tmp_path, FILES, judge=Misquoting())
    findings, _ = await checked(tmp_path)
    assert [finding.evidence[0].quote for finding in findings] == [SALES, STAFF]
