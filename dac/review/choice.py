"""A decision that is about to be made, and what its maker had in front of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dac.errors import DacError
from dac.findings import Action, Decision, Finding, Passage, Span, worst

_DONE = {
    "approve": "approved this sentence",
    "dismiss": "dismissed this finding",
    "confirm": "confirmed an error here",
    "note": "left a note here",
}
_AGAIN = "Nothing was recorded. Look again."


class Standing(NamedTuple):
    decision: Decision | None = None
    history: tuple[Decision, ...] = ()

    @property
    def live(self) -> list[Decision]:
        """All that has not been withdrawn, whether it still holds or not."""
        return [d for d in (self.decision, *self.history) if d and not d.withdrawn]


@dataclass(frozen=True)
class Shown:
    """What was on screen for a sentence.

    With no `verdict` the request named nothing, and `decisions` are those last sent to its maker.
    """

    decisions: frozenset[str]
    verdict: str | None = None


@dataclass(frozen=True)
class Choice:
    """A decision to be made. `span` is the sentence, or any stretch or point inside it."""

    path: Path
    span: Span
    action: Action
    reason: str = ""
    findings: Sequence[Finding] = ()  # What the check now says of the sentence.
    attached: Mapping[Passage, str] = field(default_factory=dict)  # A row has its reading.
    shown: Shown | None = None

    def refuse_if_unseen(self, standing: Standing, reviewer: str) -> None:
        """A note overrules nothing, so it is always taken."""
        if self.shown is None or self.action == "note":
            return
        unseen = [d for d in standing.live if d.id not in self.shown.decisions]
        if self.shown.verdict is None:
            # What was seen is only a guess, so it stops no more than the loss of another's error.
            held = (d for d in unseen if d is standing.decision and d.reviewer != reviewer)
            unseen = [d for d in held if d.action == "confirm" != self.action]
        elif not unseen and len(standing.live) != len(self.shown.decisions):
            raise DacError(
                f"A decision on this sentence has just been withdrawn. {_AGAIN}", "stale"
            )
        if unseen:
            raise DacError(f"{unseen[0].reviewer} has {_DONE[unseen[0].action]}. {_AGAIN}", "stale")
        if self.shown.verdict not in (None, verdict_of(self.findings)):
            raise DacError(f"The verdict on this sentence has just changed. {_AGAIN}", "stale")


def verdict_of(findings: Sequence[Finding]) -> str:
    return worst(finding.verdict for finding in findings).value if findings else "skipped"
