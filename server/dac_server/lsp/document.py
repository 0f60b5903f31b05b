"""An open document or a part of one, and what is known about its present text."""

import asyncio
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from lsprotocol.types import Diagnostic, Location

from dac.findings import Finding, Passage, Problem, Span, Unjudged
from dac_server.lsp.change import Change
from dac_server.lsp.positions import Text
from dac_server.session import Session

if TYPE_CHECKING:
    from dac.settings import Settings
    from dac.verify.plan import Plan
    from dac_server.snapshot import Snapshot

Cause = Literal["type", "save", "demand"]  # Of a check, from the weakest to the strongest.


class Placed(NamedTuple):
    """A finding, where its passages open, and how far edits have moved it since it was made."""

    finding: Finding
    locations: Mapping[Passage, Location]
    wording: object  # What its claim said, with macros expanded.
    shift: int = 0

    @property
    def span(self) -> Span:
        return self.finding.span.shifted(self.shift)

    def underline(self, fault: Finding) -> Span:
        return (fault.focus or fault.span).shifted(self.shift)


@dataclass(eq=False)
class Document:
    uri: str
    path: Path  # For a buffer with no file, the one that it is checked as.
    file: Path | None  # Its real path.
    version: int | None  # None for a main file's own copy of a part.
    text: Text
    editor: Mapping[str, Any] | None = None  # The client's settings, once it has given them.
    snapshot: "Snapshot | None" = None  # What the latest check set out from.
    judged: object = None  # The version and the files of the last check that ran to its end.
    named: bool = False  # Whether the user has asked for it to be checked against what it links.
    parts: dict[Path, "Document"] = field(default_factory=dict)
    entry: Span | None = None  # For a part: where its main file takes it in.
    findings: dict[tuple[Span, str], Placed] = field(default_factory=dict)
    unjudged: dict[Span, Unjudged] = field(default_factory=dict)  # No finding, but a decision.
    problems: dict[Problem, Span | None] = field(default_factory=dict)  # Each with its link.
    state: Literal["checking", "done", "stale"] = "checking"
    pending: int = 0
    edited_at: int = 0
    shown: Span | None = None  # What is on screen, if the editor tells.
    asked: Cause = "type"  # The strongest cause not yet acted on.
    session: Session | None = None  # A main file's copy of a part has none.
    timer: asyncio.TimerHandle | None = None
    published: tuple[int | None, list[Diagnostic]] = (None, [])

    @property
    def plan(self) -> "Plan | None":
        return self.snapshot.plan if self.snapshot else None

    @property
    def planning(self) -> bool:
        return self.session is None or self.session.planning

    @property
    def settings(self) -> "Settings | None":
        return self.plan.project.settings if self.plan else None

    @property
    def files(self) -> list["Document"]:
        return [self, *self.parts.values()]

    def edit(self, text: Text, version: int | None) -> None:
        """Keep what the edit left alone, at its new place, and drop the rest."""
        change = Change(self.text.string, text.string)
        self.text, self.version, self.edited_at = text, version, change.start
        old, self.findings = self.findings, {}
        for placed in old.values():
            if span := change.follow(placed.span):
                self.add(placed._replace(shift=span.start - placed.finding.span.start))
        self.unjudged = {
            span: item for was, item in self.unjudged.items() if (span := change.follow(was))
        }
        self.problems = {
            problem: link and change.follow(link)
            for problem, link in self.problems.items()
            if link is None or change.follow(link)
        }
        for part in self.parts.values():
            part.entry = part.entry and change.follow(part.entry)

    def add(self, placed: Placed) -> None:
        self.findings[placed.span, placed.finding.kind] = placed

    def in_order(self) -> list[Placed]:
        return [self.findings[key] for key in sorted(self.findings)]

    def touching(self, span: Span) -> Iterator[Placed]:
        """A cursor at either end of a sentence counts as on it."""
        keys = [k for k in self.findings if k[0].start <= span.end and span.start <= k[0].end]
        return (self.findings[key] for key in sorted(keys))

    def stop(self) -> None:
        if self.session:
            self.session.stop()
        if self.timer:
            self.timer.cancel()
        self.timer = None
