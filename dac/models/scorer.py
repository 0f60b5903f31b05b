"""What a judge may ask of a model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from dac.findings import Span


@dataclass(frozen=True)
class Scores:
    entailed: float  # The model's own three chances.
    neutral: float
    contradicted: float
    heads: dict[str, float] = field(default_factory=dict)  # Log-odds, if it has heads.
    faults: tuple[tuple[Span, float], ...] = ()  # Each word's log-odds of being at fault.


class Scorer(Protocol):
    async def score(self, premise: str, claim: str) -> Scores | None:
        """None if the pair does not fit the model's window."""
        ...

    async def rank(self, claim: str, passages: Sequence[str]) -> list[float]:
        """Each passage's relevance in log-odds, or 0 for all if there is no reranker."""
        ...

    def retry(self) -> None: ...

    async def close(self) -> None: ...
