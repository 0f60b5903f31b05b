"""One file's log, with each decision at its sentence."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from dac.drafts.draft import Draft
from dac.errors import DacError
from dac.evidence.source import Source
from dac.findings import FRAMING, Attachment, Decision, Finding, Report, Span, Unjudged, worst
from dac.review import log
from dac.review.anchors import Anchors
from dac.review.basis import Basis
from dac.review.choice import Choice, Standing
from dac.review.records import Decided, Record, Undone, new_id, now, storable
from dac.review.sentences import Sentence

LONGEST_REASON = 10_000
_REPLACED = "A later decision replaced it."
_OVERRULED = "Another reviewer decided otherwise at the same time."


class FileReview:
    def __init__(self, draft: Draft, sources: Mapping[Path, Source] | None) -> None:
        self._draft = draft
        self._weighed = sources is not None
        self._basis = Basis(draft.path.parent, sources or {})
        self._read()

    @cached_property
    def anchors(self) -> Anchors:
        return Anchors(self._draft)

    def standing(self, sentence: Sentence, findings: Sequence[Finding]) -> Standing:
        placed = self._placed.get(sentence, [])
        rulings = [d for d, lapsed in placed if not lapsed and d.action != "note"]
        replaced = {earlier for d in rulings for earlier in d.replaces}
        lapses = {
            d.id: _REPLACED
            if d.id in replaced and d.id not in self.log.undone
            else lapsed or self._outdated(d, findings)
            for d, lapsed in placed
        }
        # Several hold when they were made on different branches. An error is not outvoted.
        holding = [d for d in rulings if not lapses[d.id]]
        current = max(reversed(holding), key=lambda d: d.action == "confirm", default=None)
        if current is None:
            return Standing(None, tuple(self._shown(d, lapses[d.id]) for d, _ in placed))
        for rival in holding:
            agrees = (rival.action == "confirm") == (current.action == "confirm")
            lapses[rival.id] = None if agrees else _OVERRULED
        history = (self._shown(d, lapses[d.id]) for d, _ in placed if d is not current)
        return Standing(self._shown(current, None), tuple(history))

    def orphans(self) -> list[Decision]:
        return [self._shown(decision, lapsed) for decision, lapsed in self._placed.get(None, [])]

    def source_changes(self, since: datetime) -> dict[str, str]:
        live = self.log.live
        last = [d for d in live if d.time < since][-1:] or live[:1]
        then = self.log.snapshots.get(last[0].evidence) if last and self._weighed else None
        return {} if then is None else self._basis.changes(then)

    def sources_of(self, decision: Decided, name: str) -> list[Source]:
        return self._basis.sources_of(name, self.log.snapshots.get(decision.evidence, {}))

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
        if choice.shown:
            choice.refuse_if_unseen(self.standing(sentence, choice.findings), reviewer)
        own = [d for d, lapsed in self._placed.get(sentence, []) if not lapsed]
        shown = (p for f in choice.findings for part in (f, *f.faults) for p in part.evidence)
        # Passages attached earlier are in front of the reviewer too.
        notes = (d for d in own if d.action == "note" and not self._outdated(d, ()))
        seen = [*map(self._basis.quotation, shown), *(q for note in notes for q in note.attached)]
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
            attached=tuple(self._basis.quotation(*item) for item in choice.attached.items()),
            evidence=self._snapshot.id,
            replaces=tuple(d.id for d in own if ruling and d.action != "note"),
        )

    def record(self, choices: Sequence[Choice], made: list[Decided]) -> list[Decided]:
        """`made` were drawn up from `choices`, and are again if another writer comes between."""
        while made:
            known = self._snapshot.id in self.log.snapshots
            size = self.log.size if any(choice.shown for choice in choices) else None
            try:
                self._write(made if known else [self._snapshot, *made], size)
                break
            except log.Overtaken:
                self._read()
                made = [self.draw_up(choice, made[0].reviewer) for choice in choices]
        return made

    def undo(self, ids: Sequence[str], reviewer: str) -> tuple[str, ...]:
        if own := tuple(sorted(set(ids) - self.log.undone.keys())):
            self._write(
                [Undone(id=new_id(), action="undo", reviewer=reviewer, time=now(), undoes=own)]
            )
        return own

    def _read(self) -> None:
        self.log = log.read(log.log_path(self._draft.path))
        self._placed = self._place()

    def _write(self, records: Sequence[Record], size: int | None = None) -> None:
        for problem in self.log.problems:
            if problem.code == "unreadable-log":  # A line added now might not be read either.
                raise DacError(f"It was not recorded. {problem.message}", "unwritable-log")
        end = log.append(log.log_path(self._draft.path), records, size)
        if size is not None:
            self.log.size = end
        for record in records:
            self.log.add(record)
        self._placed = self._place()

    @cached_property
    def _snapshot(self) -> Record:
        return self._basis.snapshot()

    def _place(self) -> dict[Sentence | None, list[tuple[Decided, str | None]]]:
        placed = defaultdict(list)
        for decision in self.log.told:
            signs_off = decision.action in ("approve", "dismiss")
            by = self.log.undone.get(decision.id)
            withdrawn = by and f"{by.reviewer} withdrew it on {_time(by.time)[:10]}."
            for sentence, lapsed in self.anchors.find_all(decision.anchor, signs_off):
                placed[sentence].append((decision, withdrawn or lapsed))
        return dict(placed)

    def _outdated(self, decision: Decided, findings: Sequence[Finding]) -> str | None:
        if not self._weighed:
            return None
        then = self.log.snapshots.get(decision.evidence, {})
        return self._basis.gone(decision, then) or self._basis.disputed(decision, then, findings)

    def _shown(self, record: Decided, lapsed: str | None) -> Decision:
        return Decision(
            id=record.id,
            action=record.action,
            reviewer=record.reviewer,
            time=_time(record.time),
            reason=record.reason,
            sentence=record.anchor.printed or record.anchor.sentence,
            attached=tuple((quotation.source, quotation.quote) for quotation in record.attached),
            lapsed=lapsed,
            withdrawn=record.id in self.log.undone,
            attachments=tuple(Attachment(**q.model_dump()) for q in record.attached),
        )


def _time(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
