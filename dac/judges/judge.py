"""What every judge is asked, and what it answers."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from dac.drafts.claims import CellLabels
from dac.evidence.index import Hit
from dac.evidence.source import Source
from dac.findings import Fix, Passage, Span, Verdict


@dataclass(frozen=True)
class Statement:
    """A claim as a judge sees it: plain words, and the text before them if they lean on it."""

    text: str
    context: str = ""
    cell: CellLabels | None = None  # Then `text` is "row, column: value".


async def _carry_on(suspect: bool) -> None:
    pass


@dataclass(frozen=True)
class Search:
    """The sources that a claim is judged against, and what search found in them."""

    sources: Sequence[Source]
    hits: Sequence[Hit]
    columns: Mapping[str, str] = field(default_factory=dict)  # What coded headers stand for.
    # Awaited before slow work, with whether code has already found a fault.
    give_way: Callable[[bool], Awaitable[None]] = _carry_on


@dataclass(frozen=True)
class Ruling:
    """A judge's answer. `focus` and `fix` count in the statement's text."""

    verdict: Verdict
    message: str
    passages: tuple[Passage, ...] = ()
    confidence: float | None = None
    focus: Span | None = None
    fix: Fix | None = None
    nearest: Passage | None = None
    parts: tuple["Ruling", ...] = ()  # One for each fault, if there are several.
    framing: bool = False  # It states nothing that a source could settle, so it is skipped.
    unsure: bool = False  # Worth a second opinion.
    judge: str = ""
    signals: dict[str, float] = field(default_factory=dict)


NOTHING_FOUND = "Nothing in the evidence speaks for or against this."


class Judge(Protocol):
    concurrency: int
    identity: str | None  # With one, its rulings are kept, and it is not asked for them again.

    async def weigh(self, statement: Statement, search: Search) -> Ruling:
        """Raises DacError if this claim cannot be judged, and never guesses instead."""
        ...

    def retry(self) -> None:
        """Forget a failure that would otherwise be repeated for every claim without trying."""

    async def close(self) -> None: ...
