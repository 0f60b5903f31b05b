"""Judge a claim against the sources that it cites, and say if another one backs it instead."""

from dataclasses import replace
from pathlib import Path

from dac.drafts.claims import Claim
from dac.errors import DacError
from dac.evidence.index import Scope
from dac.evidence.library import OpenSources
from dac.findings import Problem, Verdict
from dac.judges.judge import Ruling, Statement
from dac.verify.plan import Plan
from dac.verify.rulings import Rulings


class CitedSources:
    def __init__(self, plan: Plan, opened: OpenSources, rulings: Rulings) -> None:
        self._plan = plan
        self._opened = opened
        self._rulings = rulings

    async def rule(self, claim: Claim, statement: Statement) -> Ruling:
        scope = self._cited(claim)
        ruling = await self._rulings.on(statement, scope)
        if scope and ruling.verdict is not Verdict.SUPPORTED:
            ruling = await self._look_elsewhere(statement, scope, ruling)
            ruling = self._note_unread(claim, scope, ruling)
        if not scope and any(link.kind == "web" for link in claim.links):
            note = "The web address was not fetched; this was judged against the draft's evidence."
            ruling = replace(ruling, message=f"{ruling.message} {note}")
        return ruling

    def _cited(self, claim: Claim) -> Scope | None:
        scope: dict[Path, int | None] = {}
        for link in claim.links:
            found = self._plan.evidence.cited.get((claim.path, link), ())
            if isinstance(found, Problem):
                if found.severity == "error":
                    raise DacError(found.message)
            else:
                scope |= {path: link.page or scope.get(path) for path in found}
        unread = [p for p in scope if p not in self._opened.sources]
        if unread:
            raise DacError(next(p.message for p in self._opened.problems if p.path == unread[0]))
        if not self._opened.sources:
            raise DacError("None of the draft's sources could be read.")
        return scope or None

    def _note_unread(self, claim: Claim, cited: Scope, ruling: Ruling) -> Ruling:
        """What the sentence needs may be in a part of its citations that could not be read."""
        errors = [error for path in cited for error in self._opened.sources[path].content.errors]
        if errors and ruling.verdict is Verdict.UNSUPPORTED:
            raise DacError(errors[0][1])
        found = (self._plan.evidence.cited.get((claim.path, link)) for link in claim.links)
        gaps = [gap.message for gap in found if isinstance(gap, Problem)]
        return replace(ruling, message=" ".join([ruling.message, *gaps]))

    async def _look_elsewhere(self, statement: Statement, cited: Scope, ruling: Ruling) -> Ruling:
        """The sentence may be true, and only its citation wrong."""
        others = dict.fromkeys(path for path in self._opened.sources if path not in cited)
        other = await self._rulings.on(statement, others)
        message = ruling.message
        if ruling.verdict is Verdict.UNSUPPORTED:
            message = f"Not found in the cited source, {' or '.join(p.name for p in cited)}."
        if other.verdict is not Verdict.SUPPORTED:
            return replace(ruling, message=message)
        return replace(
            ruling,
            verdict=Verdict.DOUBTFUL if ruling.verdict.flagged else ruling.verdict,
            message=f"{message} But {other.passages[0].where}, backs it. Is the citation right?",
            passages=ruling.passages + other.passages,
            confidence=None,
            fix=None,
        )
