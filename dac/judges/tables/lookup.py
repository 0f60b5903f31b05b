"""The one entry to this package: all that the tables have on a claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from dac.evidence.source import Source
from dac.findings import Fix, Passage, Span
from dac.judges.judge import Ruling, Statement


@dataclass(frozen=True)
class Fact:
    """A cell, or a result worked out from cells, as a sentence that the model can read alone."""

    sentence: str
    passages: tuple[Passage, ...]
    fit: float  # From 0 to 1: how well its row, column and period match the claim's words.
    unsure: bool = False  # The place of a cell is unsure.
    ocr: bool = False


@dataclass(frozen=True)
class CellCheck:
    """A figure, rank or comparison of the claim, set against the fact that answers to it."""

    span: Span
    fact: Fact
    agrees: bool
    fix: Fix | None = None


@dataclass(frozen=True)
class TableEvidence:
    facts: tuple[Fact, ...] = ()  # Best first.
    checks: tuple[CellCheck, ...] = ()
    ruling: Ruling | None = None  # Only if code accounts for the whole claim.
    note: str = ""  # Such as that the row was found, and the column was not.


def look_up(statement: Statement, sources: Sequence[Source]) -> TableEvidence:
    """Blocks, so it is called in a thread."""
    return TableEvidence()
