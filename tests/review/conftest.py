from contextlib import aclosing

import pytest

from dac.findings import Span
from dac.review import Choice
from dac.settings import load_settings
from dac.verify.checker import Checker
from dac.verify.plan import Request, prepare
from support import write
from support.scripted import ScriptedJudge


class Desk:
    """A draft and its sources, checked and reviewed as the servers do it."""

    def __init__(self, folder, checker):
        self.folder, self.checker = folder, checker
        self.path = folder / "report.md"

    def write(self, draft=None, **sources):
        files = {f"{self.path.stem}.evidence/{name}.txt": text for name, text in sources.items()}
        write(self.folder, files | ({} if draft is None else {self.path.name: draft}))

    async def check(self):
        return await self.checker.check(Request(self.path))

    async def review(self):
        return await self.checker.review(prepare(Request(self.path)))

    async def decide(self, words, action="approve", reason="", reviewer="Reviewer A", **more):
        start = self.path.read_bytes().decode("utf-8-sig").index(words)
        span = Span(start, start + 1)
        findings = [f for f in (await self.check()).findings if f.span.contains(span)]
        choice = Choice(self.path, span, action, reason, findings, **more)
        return (await self.review()).record([choice], reviewer)[0]

    async def actions(self):
        return [f.decision and f.decision.action for f in (await self.check()).findings]

    async def lapses(self):
        return [[d.lapsed for d in f.history] for f in (await self.check()).findings]


@pytest.fixture
async def desk(tmp_path):
    async with aclosing(Checker(load_settings(), judge=ScriptedJudge())) as checker:
        yield Desk(tmp_path, checker)
