"""Fact-checking as a task for the solver: divide a draft into claims, and judge each apart."""

import logging
from collections.abc import Sequence

from dac.drafts.claims import Claim
from dac.errors import DacError, cause
from dac.evidence.library import OpenSources
from dac.findings import FRAMING, Finding, Skipped, Verdict
from dac.judges.judge import Ruling, Statement
from dac.verify.agenda import Agenda
from dac.verify.cited import CitedSources
from dac.verify.place import Placer
from dac.verify.plan import Plan
from dac.verify.rulings import Rulings

log = logging.getLogger(__name__)

_LONGEST = 2000  # Characters in a sentence.

Claims = Sequence[Claim]
Answer = list[Finding | Skipped]


class FactCheck:
    def __init__(self, plan: Plan, opened: OpenSources, rulings: Rulings, agenda: Agenda) -> None:
        self._agenda = agenda
        self._plan = plan
        self._cited = CitedSources(plan, opened, rulings)
        self._placer = Placer(plan)

    def size(self, claims: Claims) -> int:
        return len(claims)

    async def divide(self, claims: Claims) -> Sequence[Claims]:
        return [[claim] for claim in claims]

    async def solve(self, claims: Claims) -> Answer:
        [claim] = claims
        statement = _statement(claim)
        async with self._agenda.turn(claim):
            ruling = await self._rule(claim, statement)
        # Whoever cites a source for a sentence takes it for a statement of fact.
        if ruling.framing and not (claim.links or claim.labels):
            line = self._plan.file(claim.path).lines.locate(claim.span.start)[0] + 1
            return [Skipped(claim.path, claim.span, FRAMING, line)]
        return [self._placer.place(claim, ruling, len(statement.text) - len(claim.prose.text))]

    async def merge(self, claims: Claims, answers: Sequence[Answer]) -> Answer:
        return [item for answer in answers for item in answer]

    async def _rule(self, claim: Claim, statement: Statement) -> Ruling:
        try:
            if len(statement.text) > _LONGEST:
                raise DacError(f"This sentence is over {_LONGEST:,} characters long. Split it.")
            return await self._cited.rule(claim, statement)
        except DacError as error:
            return Ruling(Verdict.UNCHECKED, str(error))
        except Exception as error:  # A fault of ours on one odd sentence must not lose the rest.
            log.exception("Judging a claim failed")
            return Ruling(Verdict.UNCHECKED, f"dac failed here ({cause(error)}). Please report it.")


def _statement(claim: Claim) -> Statement:
    """A cell is read with its row and column before it."""
    if not (cell := claim.labels):
        return Statement(claim.prose.text, claim.context)
    lead = ", ".join(filter(None, [cell.row, cell.column]))
    return Statement(f"{lead}: {claim.prose.text}", cell.caption, cell)
