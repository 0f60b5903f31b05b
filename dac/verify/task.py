"""Fact-checking as a task for the solver: a draft into sentences, a sentence into clauses."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from dac.drafts.claims import Claim
from dac.errors import DacError, cause
from dac.evidence.library import OpenSources
from dac.findings import Finding, Verdict
from dac.judges.judge import Ruling, Statement
from dac.verify import clauses
from dac.verify.cited import CitedSources
from dac.verify.clauses import Clause
from dac.verify.merge import merge_clauses
from dac.verify.place import Placer
from dac.verify.plan import Plan
from dac.verify.rulings import Rulings

log = logging.getLogger(__name__)

_LONGEST = 2000  # Characters in a sentence.


@dataclass(frozen=True)
class Sentence:
    claim: Claim
    clauses: tuple[Clause, ...] = ()


@dataclass(frozen=True)
class Part:
    """One clause of a sentence or, with no clause, the sentence taken whole."""

    claim: Claim
    clause: Clause | None = None


Piece = Sequence[Claim] | Sentence | Part


class FactCheck:
    def __init__(self, plan: Plan, opened: OpenSources, rulings: Rulings, divides: bool) -> None:
        self._cited = CitedSources(plan, opened, rulings)
        self._divides = divides
        self._placer = Placer(plan)
        self._wholes: dict[Claim, Ruling] = {}

    def size(self, piece: Piece) -> int:
        if isinstance(piece, Part):
            return 1
        return max(len(piece.clauses), 1) if isinstance(piece, Sentence) else _LONGEST

    async def divide(self, piece: Piece) -> Sequence[Piece]:
        if isinstance(piece, Sentence):
            # Most sentences are plainly supported, and their clauses would add nothing but time.
            ruling = self._wholes[piece.claim] = await self._rule(piece.claim)
            settled = ruling.verdict in (Verdict.SUPPORTED, Verdict.UNCHECKED) or ruling.fix
            parts = [] if settled else [Part(piece.claim, clause) for clause in piece.clauses]
            return [Part(piece.claim), *parts]
        assert not isinstance(piece, Part)
        return [Sentence(claim, self._clauses(claim)) for claim in piece]

    async def solve(self, piece: Piece) -> list[Finding]:
        assert isinstance(piece, Sentence | Part)
        clause = piece.clause if isinstance(piece, Part) else None
        ruling = None if clause else self._wholes.pop(piece.claim, None)
        ruling = ruling or await self._rule(piece.claim, clause)
        return [self._placer.place(piece.claim, clause, ruling)]

    async def merge(self, piece: Piece, answers: Sequence[list[Finding]]) -> list[Finding]:
        findings = [finding for answer in answers for finding in answer]
        return [merge_clauses(*findings)] if isinstance(piece, Sentence) else findings

    def _clauses(self, claim: Claim) -> tuple[Clause, ...]:
        text = claim.prose.text
        return tuple(clauses.split(text)) if self._divides and len(text) <= _LONGEST else ()

    async def _rule(self, claim: Claim, clause: Clause | None = None) -> Ruling:
        statement = Statement(claim.prose.text, claim.context)
        if clause:
            statement = Statement(clause.text, clause.context or claim.context)
        try:
            if len(statement.text) > _LONGEST:
                raise DacError(f"This sentence is over {_LONGEST:,} characters long. Split it.")
            return await self._cited.rule(claim, statement)
        except DacError as error:
            return Ruling(Verdict.UNCHECKED, str(error))
        except Exception as error:  # A fault of ours on one odd sentence must not lose the rest.
            log.exception("Judging a claim failed")
            return Ruling(Verdict.UNCHECKED, f"dac failed here ({cause(error)}). Please report it.")
