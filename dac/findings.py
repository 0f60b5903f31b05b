"""The results of a check."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal, NamedTuple


class Span(NamedTuple):
    """Half-open code-point offsets."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)


class Verdict(StrEnum):
    """From worst to best."""

    CONTRADICTED = "contradicted"
    DOUBTFUL = "doubtful"
    UNCHECKED = "unchecked"
    UNSUPPORTED = "unsupported"
    SUPPORTED = "supported"

    @property
    def rank(self) -> int:
        return list(Verdict).index(self)

    @property
    def flagged(self) -> bool:
        return self in (Verdict.CONTRADICTED, Verdict.DOUBTFUL)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=lambda verdict: verdict.rank, default=Verdict.UNCHECKED)


@dataclass(frozen=True, slots=True, kw_only=True)
class Place:
    """Where in a source a passage is. `locator` says it for people."""

    locator: str
    page: int | None = None
    line: int | None = None
    paragraph: int | None = None
    sheet: str | None = None
    cell: str | None = None
    seconds: float | None = None


@dataclass(frozen=True, kw_only=True)
class Passage:
    """A verbatim stretch of a source. `span` counts in the text extracted from it."""

    path: Path
    quote: str
    place: Place
    span: Span

    @property
    def where(self) -> str:
        return f"{self.path.name}, {self.place.locator}"


@dataclass(frozen=True)
class Fix:
    span: Span
    text: str

    def apply(self, text: str) -> str:
        return text[: self.span.start] + self.text + text[self.span.end :]


Action = Literal["approve", "confirm", "dismiss", "note"]


@dataclass(frozen=True, kw_only=True)
class Attachment:
    """A passage that a reviewer attached. `source` is a path from the draft's folder."""

    source: str
    quote: str
    locator: str = ""
    reading: str = ""  # For a row of a table: its cells, each with its header.


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What a reviewer recorded. `lapsed` says why it no longer holds, if it does not."""

    id: str
    action: Action
    reviewer: str
    time: str
    reason: str = ""
    sentence: str = ""
    attached: tuple[tuple[str, str], ...] = ()  # Source and quotation.
    lapsed: str | None = None
    withdrawn: bool = False  # By another reviewer, whom `lapsed` names.
    attachments: tuple[Attachment, ...] = ()  # Those in `attached`, with their places.


@dataclass(frozen=True, kw_only=True)
class Reviewed:
    """A stretch of a draft, with what reviewers have said about it."""

    path: Path
    text: str
    span: Span
    line: int
    column: int
    decision: Decision | None = None
    history: tuple[Decision, ...] = ()  # Its notes and other decisions, oldest first.

    @property
    def signed_off(self) -> bool:
        return self.decision is not None and self.decision.action in ("approve", "dismiss")

    @property
    def confirmed(self) -> bool:
        return self.decision is not None and self.decision.action == "confirm"


@dataclass(frozen=True, kw_only=True)
class Unjudged(Reviewed):
    """A sentence with no finding that a reviewer has decided on or, if it is a `claim`, has to."""

    claim: bool = False


@dataclass(frozen=True, kw_only=True)
class Finding(Reviewed):
    id: str
    kind: Literal["claim", "arithmetic"] = "claim"
    verdict: Verdict
    message: str
    confidence: float | None = None
    focus: Span | None = None
    fix: Fix | None = None
    evidence: tuple[Passage, ...] = ()
    parts: tuple["Finding", ...] = ()
    cites: bool = False
    nearest: Passage | None = None  # For an unsupported claim: what came closest to it.
    judge: str = ""  # Which one ruled: local or openai.
    signals: dict[str, float] = field(default_factory=dict, compare=False)  # What was measured.

    @property
    def passages(self) -> tuple[Passage, ...]:
        """What there is to show: the evidence or, failing that, what came closest."""
        return (*self.evidence, self.nearest) if self.nearest else self.evidence

    @property
    def faults(self) -> tuple["Finding", ...]:
        """What to underline: each part that is as wrong as the sentence, or else the sentence."""
        parts = [part for part in self.parts if part.verdict is self.verdict]
        return tuple(parts) if self.verdict.flagged and len(parts) > 1 else (self,)


FRAMING = "framing"  # The reason for a sentence that the judge found to state nothing.


@dataclass(frozen=True)
class Skipped:
    path: Path
    span: Span
    reason: str
    line: int = 0
    figures: bool = False  # Whether a figure went unchecked with it.


@dataclass(frozen=True)
class Problem:
    """Something met on the way. An error means that the check did not do its whole job."""

    code: str
    message: str
    path: Path
    severity: Literal["error", "warning"] = "error"
    link: tuple[Path, Span] | None = None  # The place in a draft that led to it.


@dataclass
class Stats:
    judge_calls: int = 0
    cache_hits: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    models_loaded: int = 0
    sources_read: int = 0

    def __add__(self, other: "Stats") -> "Stats":
        return Stats(**{name: count + getattr(other, name) for name, count in vars(self).items()})

    def __sub__(self, other: "Stats") -> "Stats":
        return Stats(**{name: count - getattr(other, name) for name, count in vars(self).items()})


@dataclass(frozen=True, kw_only=True)
class Report:
    path: Path
    findings: tuple[Finding, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    problems: tuple[Problem, ...] = ()
    unjudged: tuple[Unjudged, ...] = ()
    orphans: tuple[Decision, ...] = ()  # Their sentences are gone.
    sources: dict[Path, str] = field(default_factory=dict)  # The SHA-256 of each as it was read.
    stats: Stats = field(default_factory=Stats)

    @property
    def verdict(self) -> Verdict:
        return worst(finding.verdict for finding in self.findings)

    @property
    def to_sign(self) -> tuple[Reviewed, ...]:
        """All that needs an approval or a dismissal before the draft is signed off."""
        return (*self.findings, *(item for item in self.unjudged if item.claim))

    @property
    def complete(self) -> bool:
        """Whether the check did its whole job. If not, a lack of findings proves nothing."""
        errors = any(problem.severity == "error" for problem in self.problems)
        return not errors and all(f.verdict is not Verdict.UNCHECKED for f in self.findings)
