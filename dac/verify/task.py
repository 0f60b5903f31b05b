"""Fact-checking as a task for the solver: a draft into sentences, a sentence into clauses."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dac.drafts.claims import Claim
from dac.errors import DacError, cause
from dac.evidence.index import Scope
from dac.evidence.library import Shelf
from dac.findings import Finding, Problem, Verdict
from dac.judges.judge import Ruling, Statement
from dac.verify import clauses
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
    def __init__(self, plan: Plan, shelf: Shelf, rulings: Rulings, divides: bool) -> None:
        self._plan = plan
        self._shelf = shelf
        self._rulings = rulings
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
            scope = self._cited(claim)
            ruling = await self._rulings.on(statement, scope)
            if scope and ruling.verdict is not Verdict.SUPPORTED:
                ruling = await self._look_elsewhere(statement, scope, ruling)
                ruling = self._mind_gaps(claim, scope, ruling)
        except DacError as error:
            return Ruling(Verdict.UNCHECKED, str(error))
        except Exception as error:  # A fault of ours on one odd sentence must not lose the rest.
            log.exception("Judging a claim failed")
            return Ruling(Verdict.UNCHECKED, f"dac failed here ({cause(error)}). Please report it.")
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
        unread = [p for p in scope if p not in self._shelf.sources]
        if unread:
            raise DacError(next(p.message for p in self._shelf.problems if p.path == unread[0]))
        if not self._shelf.sources:
            raise DacError("None of the draft's sources could be read.")
        return scope or None

    def _mind_gaps(self, claim: Claim, cited: Scope, ruling: Ruling) -> Ruling:
        """What the sentence needs may be in a part of its citations that could not be read."""
        errors = [error for path in cited for error in self._shelf.sources[path].content.errors]
        if errors and ruling.verdict is Verdict.UNSUPPORTED:
            raise DacError(errors[0][1])
        found = (self._plan.evidence.cited.get((claim.path, link)) for link in claim.links)
        gaps = [gap.message for gap in found if isinstance(gap, Problem)]
        return replace(ruling, message=" ".join([ruling.message, *gaps]))

    async def _look_elsewhere(self, statement: Statement, cited: Scope, ruling: Ruling) -> Ruling:
        """The sentence may be true, and only its citation wrong."""
        others = dict.fromkeys(path for path in self._shelf.sources if path not in cited)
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
