"""What a report has to say about each sentence, in words that every format shares."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, get_args

from dac.findings import Decision, Finding, Fix, Passage, Report, Reviewed, Span, Stats, Verdict
from dac.text.lines import Lines

Level = Literal["error", "warning", "note"]

RULES: dict[str, tuple[Level, str]] = {
    "contradicted": ("error", "The evidence says otherwise."),
    "arithmetic": ("error", "A stated calculation is wrong."),
    "confirmed": ("error", "A reviewer has confirmed an error."),
    "doubtful": ("warning", "The evidence may disagree, backs only a part, or conflicts."),
    "unchecked": ("warning", "The claim could not be judged."),
    "unsigned": ("warning", "The claim has no current approval or dismissal."),
    "unsupported": ("note", "Nothing was found for or against the claim."),
}
INCOMPLETE = "The check is incomplete."
UNCHECKED_FIGURES = "Warning: figures were skipped"
_PLACES = 5
DONE = {"approve": "Approved", "dismiss": "Dismissed", "confirm": "Error confirmed", "note": "Note"}


@dataclass(frozen=True)
class Remark:
    """`rule` is a key of RULES, or `supported`, or `skipped`."""

    item: Reviewed
    rule: str

    @property
    def faults(self) -> tuple[Finding, ...]:
        return self.item.faults if isinstance(self.item, Finding) else ()

    @property
    def level(self) -> Level:
        if self.rule == "unsupported" and any(fault.cites for fault in self.faults):
            return "warning"
        return RULES[self.rule][0] if self.rule in RULES else "note"

    @property
    def message(self) -> str:
        if self.rule in ("confirmed", "unsigned"):
            return RULES[self.rule][1]
        return " ".join(dict.fromkeys(f.message for f in self.faults)) or "It was not checked."

    @property
    def passages(self) -> list[Passage]:
        return list(dict.fromkeys(p for fault in self.faults for p in fault.evidence))

    @property
    def fixes(self) -> list[Fix]:
        return list(dict.fromkeys(fault.fix for fault in self.faults if fault.fix))

    @property
    def decisions(self) -> list[Decision]:
        """Those worth telling: the notes, and the current decision or else the last that lapsed."""
        notes = [d for d in self.item.history if d.action == "note" and not d.lapsed]
        lapsed = [d for d in self.item.history if d.action != "note"][-1:]
        return [*([self.item.decision] if self.item.decision else lapsed), *notes]

    def written(self, span: Span) -> str:
        return span.shifted(-self.item.span.start).of(self.item.text)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column, from 1, of an offset in the sentence."""
        line, column = Lines(self.item.text).locate(max(offset - self.item.span.start, 0))
        return self.item.line + line, column + (1 if line else self.item.column)

    def lines(self) -> Iterator[str]:
        """All that there is to say, as plain text."""
        yield self.message
        yield from (f"{p.where}: “{p.quote}”" for p in self.passages)
        yield from (f"Fix: {self.written(fix.span)} → {fix.text}" for fix in self.fixes)
        yield from map(told, self.decisions)


def remarks(report: Report, signoff: bool = False) -> list[Remark]:
    """One for each finding and each unjudged sentence, in the order of the draft."""
    items = [*report.findings, *report.unjudged]
    # Findings come in reading order, in which a file may be interrupted by another.
    turns = [(path, next(run).span) for path, run in groupby(items, lambda item: item.path)]

    def turn(item: Reviewed) -> int:
        own = [n for n, (path, _) in enumerate(turns) if path == item.path]
        return max((n for n in own if n < judged and turns[n][1] <= item.span), default=own[0])

    judged = len(list(groupby(report.findings, lambda item: item.path)))
    items.sort(key=lambda item: (turn(item), item.span))
    owed = {id(item) for item in report.to_sign if signoff and not item.signed_off}
    return [Remark(item, _rule(item, id(item) in owed)) for item in items]


def open_remarks(report: Report, signoff: bool = False) -> list[Remark]:
    """Those that ask for attention. Why claims are unchecked is told once, among the problems."""
    return [
        remark
        for remark in remarks(report, signoff)
        if remark.rule in RULES and remark.rule != "unchecked" and not remark.item.signed_off
    ]


def worst_first(reports: Sequence[Report], signoff: bool = False) -> list[Remark]:
    """The open remarks of all drafts: what a reviewer has confirmed, and then the surest."""

    def order(remark: Remark) -> tuple[int, bool, float]:
        level = get_args(Level).index(remark.level)
        sure = max((fault.confidence or 1 for fault in remark.faults), default=0)
        return level, not remark.item.confirmed, -sure * (remark.level == "error")

    return sorted((r for report in reports for r in open_remarks(report, signoff)), key=order)


def _rule(item: Reviewed, owed: bool) -> str:
    rule = "skipped"
    if isinstance(item, Finding):
        miscounted = item.kind == "arithmetic" and item.verdict is Verdict.CONTRADICTED
        rule = "arithmetic" if miscounted else item.verdict.value
    if item.confirmed and rule not in ("contradicted", "arithmetic"):
        return "confirmed"
    return "unsigned" if owed and rule in ("supported", "skipped") else rule


def told(decision: Decision) -> str:
    said = f"{DONE[decision.action]} by {decision.reviewer} on {decision.time[:10]}"
    said += f": {decision.reason}" if decision.reason else "."
    if decision.withdrawn:
        return f"{said} {decision.lapsed}"
    return f"{said} Lapsed: {decision.lapsed}" if decision.lapsed else said


def summary(reports: Sequence[Report], signoff: bool = False) -> str:
    findings = [finding for report in reports for finding in report.findings]
    counts = Counter(finding.verdict for finding in findings)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    said = f"{count(len(findings), 'claim')} in {count(len(reports), 'draft')}"
    said += f": {tally}." if tally else "."
    owed = [item for report in reports for item in report.to_sign]
    signed = sum(item.signed_off for item in owed)
    if signed or signoff:
        said += f" {signed} of {len(owed)} signed off."
    if errors := sum(item.confirmed for r in reports for item in (*r.findings, *r.unjudged)):
        said += f" {count(errors, 'error')} confirmed."
    return said + left_out(reports)


def left_out(reports: Sequence[Report]) -> str:
    """The end of a summary: what was spent, what was skipped, and whether the check is whole."""
    said = ""
    spent = sum((report.stats for report in reports), Stats())
    if tokens := spent.prompt_tokens + spent.completion_tokens:
        said += f" {count(spent.judge_calls, 'call')} to the chat model, {tokens:,} tokens."
    said += _skipped(reports)
    return said if all(report.complete for report in reports) else f"{said} {INCOMPLETE}"


def _skipped(reports: Sequence[Report]) -> str:
    skipped = [item for report in reports for item in report.skipped]
    counts = Counter(item.reason for item in skipped if item.reason != "markup" or item.figures)
    said = f" Skipped: {', '.join(f'{r} ({n})' for r, n in counts.most_common())}." * bool(counts)
    if places := list(dict.fromkeys(f"{s.path.name}:{s.line}" for s in skipped if s.figures)):
        more = f" and {len(places) - _PLACES} more" * (len(places) > _PLACES)
        said += f" {UNCHECKED_FIGURES} at {', '.join(places[:_PLACES])}{more}."
    return said


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
