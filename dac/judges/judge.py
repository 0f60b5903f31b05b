"""What every judge is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from dac.drafts.claims import CellLabels
from dac.evidence.index import Hit
from dac.findings import Fix, Passage, Span, Verdict


@dataclass(frozen=True)
class Statement:
    """A claim as a judge sees it: plain words, and the text before them if they lean on it."""

    text: str
    context: str = ""
    cell: CellLabels | None = None  # Then `text` is "row, column: value".


@dataclass(frozen=True)
class Ruling:
    """A judge's answer. `focus` and `fix` count in the statement's text."""

    verdict: Verdict
    message: str
    passages: tuple[Passage, ...] = ()
    confidence: float | None = None
    focus: Span | None = None
    fix: Fix | None = None


NOTHING_FOUND = "Nothing in the evidence speaks for or against this."


class Judge(Protocol):
    concurrency: int
    divides: bool  # Whether it is worth asking about each clause of a sentence it does not pass.
    identity: str | None  # With one, its rulings are kept, and it is not asked for them again.

    async def weigh(self, statement: Statement, hits: Sequence[Hit]) -> Ruling:
        """Raises DacError if this claim cannot be judged, and never guesses instead."""
        ...

    def retry(self) -> None:
        """Forget a failure that would otherwise be repeated for every claim without trying."""

    async def close(self) -> None: ...
