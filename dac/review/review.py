"""A draft's decisions: which of them hold, and making new ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from dac.drafts.draft import Draft
from dac.errors import DacError
from dac.evidence.source import Source
from dac.findings import FRAMING, Action, Decision, Finding, Passage, Report, Span, Unjudged, worst
from dac.review import log
from dac.review.anchors import Anchors
from dac.review.basis import Basis
from dac.review.records import Decided, Record, Undone, new_id, now, storable
from dac.review.sentences import Sentence

LONGEST_REASON = 10_000
_REPLACED = "A later decision replaced it."
_OVERRULED = "Another reviewer decided otherwise at the same time."


@dataclass(frozen=True)
class Choice:
    """A decision to be made. `span` is the sentence, or any stretch or point inside it."""

    path: Path
    span: Span
    action: Action
    reason: str = ""
    findings: Sequence[Finding] = ()  # What the reviewer was shown about the sentence.
    attached: Sequence[Passage] = ()


class Standing(NamedTuple):
    decision: Decision | None = None
    history: tuple[Decision, ...] = ()


class Review:
    """The logs of `files` as they are when it is made, with what it then records itself.

    Without `sources`, as when only arithmetic is checked, no decision lapses over its evidence.
    It reads and writes files, so servers call it in a thread.
    """

    def __init__(self, files: Sequence[Draft], sources: Mapping[Path, Source] | None) -> None:
        self._files = {file.path: _File(file, sources) for file in files}

    def sentences(self, path: Path) -> list[Sentence]:
        return self._files[path].anchors.sentences

    def sentence_at(self, path: Path, span: Span) -> Sentence | None:
        return self._files[path].anchors.at(span)

    def standing(self, path: Path, span: Span, findings: Sequence[Finding] = ()) -> Standing:
        """For the sentence at `span`, given what the check found about it."""
        file = self._files[path]
        sentence = file.anchors.at(span) if file.log.decisions else None
        return file.standing(sentence, findings) if sentence else Standing()

    def apply(self, finding: Finding) -> Finding:
        decision, history = self.standing(finding.path, finding.span, [finding])
        return replace(finding, decision=decision, history=history)

    def annotate(self, report: Report) -> Report:
        """The report with every decision in it. One that has them already gets them afresh."""
        judged = {(f.path, f.span) for f in report.findings if f.kind == "claim"}
        unjudged = [
            item
            for path, file in self._files.items()
            for item in file.unjudged({span for home, span in judged if home == path}, report)
        ]
        logs = {log.log_path(path) for path in self._files}
        problems = [problem for problem in report.problems if problem.path not in logs]
        return replace(
            report,
            findings=tuple(map(self.apply, report.findings)),
            unjudged=tuple(unjudged),
            orphans=tuple(d for file in self._files.values() for d in file.orphans()),
            problems=(*problems, *(p for f in self._files.values() for p in f.log.problems)),
        )

    def source_changes(self, path: Path, since: datetime) -> dict[str, str]:
        """The sources added, changed or removed since the last decision before that time."""
        return self._files[path].source_changes(since)

    def record(self, choices: Sequence[Choice], reviewer: str) -> list[str]:
        """Returns the new decisions' ids, once they are on the disk."""
        name = _named(reviewer)
        made = [(c.path, self._files[c.path].draw_up(c, name)) for c in choices]
        for path, file in self._files.items():
            file.write([record for home, record in made if home == path])
        return [record.id for _, record in made]

    def undo(self, ids: Iterable[str], reviewer: str) -> None:
        """Take decisions back, which brings back any that they replaced."""
        name, wanted = _named(reviewer), set(ids)
        if wanted.difference(*(file.log.decisions for file in self._files.values())):
            raise DacError("That decision is not in this draft's log.", "unknown-decision")
        for file in self._files.values():
            if own := tuple(sorted(wanted & file.log.decisions.keys() - file.log.undone)):
                undone = Undone(id=new_id(), action="undo", reviewer=name, time=now(), undoes=own)
                file.write([undone])


class _File:
    def __init__(self, draft: Draft, sources: Mapping[Path, Source] | None) -> None:
        self._draft = draft
        self._weighed = sources is not None
        self._basis = Basis(draft.path.parent, sources or {})
        self.log = log.read(log.log_path(draft.path))
        self._placed = self._place()

    @cached_property
    def anchors(self) -> Anchors:
        return Anchors(self._draft)

    def standing(self, sentence: Sentence, findings: Sequence[Finding]) -> Standing:
        placed = self._placed.get(sentence, [])
        rulings = [d for d, lapsed in placed if not lapsed and d.action != "note"]
        replaced = {earlier for d in rulings for earlier in d.replaces}
        lapses = {
            d.id: _REPLACED if d.id in replaced else lapsed or self._outdated(d, findings)
            for d, lapsed in placed
        }
        # Several hold when they were made on different branches. An error is not outvoted.
        holding = [d for d in rulings if not lapses[d.id]]
        current = max(reversed(holding), key=lambda d: d.action == "confirm", default=None)
        if current is None:
            return Standing(None, tuple(_shown(d, lapses[d.id]) for d, _ in placed))
        for rival in holding:
            agrees = (rival.action == "confirm") == (current.action == "confirm")
            lapses[rival.id] = None if agrees else _OVERRULED
        history = (_shown(d, lapses[d.id]) for d, _ in placed if d is not current)
        return Standing(_shown(current, None), tuple(history))

    def orphans(self) -> list[Decision]:
        return [_shown(decision, lapsed) for decision, lapsed in self._placed.get(None, [])]

    def source_changes(self, since: datetime) -> dict[str, str]:
        live = self.log.live
        last = [d for d in live if d.time < since][-1:] or live[:1]
        then = self.log.snapshots.get(last[0].evidence) if last and self._weighed else None
        return {} if then is None else self._basis.changes(then)

    def unjudged(self, judged: set[Span], report: Report) -> list[Unjudged]:
        draft = self._draft
        # A sentence that the judge took for framing states nothing to sign off.
        skipped = {s.span for s in report.skipped if s.path == draft.path and s.reason != FRAMING}
        claims = skipped.intersection(claim.span for claim in draft.claims) if skipped else set()
        decided = {sentence.span for sentence in self._placed if sentence}
        found = []
        for span in sorted((claims | decided) - judged):
            sentence = self.anchors.at(span) if span in decided else None
            decision, history = self.standing(sentence, ()) if sentence else Standing()
            line, column = draft.lines.locate(span.start)
            found.append(
                Unjudged(
                    path=draft.path, text=span.of(draft.text), span=span, line=line + 1,
                    column=column + 1, claim=span in claims, decision=decision, history=history,
                )
            )  # fmt: skip
        return found

    def draw_up(self, choice: Choice, reviewer: str) -> Decided:
        sentence, reason = self.anchors.at(choice.span), storable(choice.reason.strip())
        if sentence is None:
            raise DacError("There is no sentence here to decide on.", "no-sentence")
        if len(reason) > LONGEST_REASON:
            raise DacError(f"A reason or note has at most {LONGEST_REASON:,} characters.")
        if choice.action == "note" and not (reason or choice.attached):
            raise DacError("The note is empty. Write something, or attach a passage.")
        own = [d for d, lapsed in self._placed.get(sentence, []) if not lapsed]
        shown = (p for f in choice.findings for part in (f, *f.faults) for p in part.evidence)
        # Passages attached earlier are in front of the reviewer too.
        notes = (d for d in own if d.action == "note" and not self._outdated(d, ()))
        seen = [*self._basis.quotations(shown), *(q for note in notes for q in note.attached)]
        ruling = choice.action != "note"
        return Decided(
            id=new_id(),
            action=choice.action,
            reviewer=reviewer,
            time=now(),
            reason=reason,
            anchor=self.anchors.anchor(sentence),
            verdict=worst(f.verdict for f in choice.findings) if choice.findings else None,
            seen=tuple(dict.fromkeys(seen)) if ruling else (),
            attached=self._basis.quotations(choice.attached),
            evidence=self._snapshot.id,
            replaces=tuple(d.id for d in own if ruling and d.action != "note"),
        )

    def write(self, records: Sequence[Record]) -> None:
        if not records:
            return
        if isinstance(records[0], Decided) and self._snapshot.id not in self.log.snapshots:
            records = [self._snapshot, *records]
        log.append(log.log_path(self._draft.path), records)
        for record in records:
            self.log.add(record)
        self._placed = self._place()

    @cached_property
    def _snapshot(self) -> Record:
        return self._basis.snapshot()

    def _place(self) -> dict[Sentence | None, list[tuple[Decided, str | None]]]:
        placed = defaultdict(list)
        for decision in self.log.live:
            signs_off = decision.action in ("approve", "dismiss")
            for sentence, lapsed in self.anchors.find_all(decision.anchor, signs_off):
                placed[sentence].append((decision, lapsed))
        return dict(placed)

    def _outdated(self, decision: Decided, findings: Sequence[Finding]) -> str | None:
        if not self._weighed:
            return None
        then = self.log.snapshots.get(decision.evidence, {})
        return self._basis.gone(decision, then) or self._basis.disputed(decision, then, findings)


def _named(reviewer: str) -> str:
    if not (name := " ".join(storable(reviewer).split())[:200]):
        raise DacError("A decision needs a reviewer's name. Give one, or set DAC_REVIEWER.")
    return name


def _shown(record: Decided, lapsed: str | None) -> Decision:
    return Decision(
        id=record.id,
        action=record.action,
        reviewer=record.reviewer,
        time=record.time.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z"),
        reason=record.reason,
        sentence=record.anchor.sentence,
        attached=tuple((quotation.source, quotation.quote) for quotation in record.attached),
        lapsed=lapsed,
    )
