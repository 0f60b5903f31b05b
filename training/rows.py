"""The examples as the model has read them."""

import pickle
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from dac.findings import Span
from dac.judges.judge import Search
from dac.judges.local.premise import Premise
from dac.models.runtime import States
from training.examples import Example, holds
from training.scorer import KeptStates

FOLDS = 4


@dataclass(eq=False)
class Row:
    job: str
    origin: str
    example: Example
    search: Search
    premise: Premise
    states: States

    @property
    def fold(self) -> int:
        """By document, so that no figure comes from a document that was trained on."""
        return zlib.crc32(self.job.encode()) % FOLDS

    @cached_property
    def found(self) -> bool:
        """Whether the deciding passage, where it is known, was given to the model."""
        return holds(self.premise.text, self.example)

    def is_at_fault(self, span: Span) -> bool:
        fault = self.example.fault
        return bool(fault and self.premise.in_statement(span).overlaps(fault))


def load(work: Path, scorer: KeptStates) -> list[Row]:
    rows = []
    # An empty file is a job that is still being read.
    for path in sorted(p for p in (work / "jobs").glob("*.pickle") if p.stat().st_size):
        name, origin, search, done = pickle.loads(path.read_bytes())
        for example, premise in done:
            states = scorer.states(premise.text, premise.claim())
            rows.append(Row(name, origin, example, search, premise, states))
    return rows
