"""Say what was decided: the passages to quote, the words to mark, and the message."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from dac.evidence.index import held
from dac.findings import Passage, Span, Verdict
from dac.judges.exact.rewrite import smallest
from dac.judges.judge import NOTHING_FOUND, Ruling
from dac.judges.local.fixes import Proposal, at_fault
from dac.judges.local.measure import Measurement
from dac.judges.local.policy import Outcome
from dac.judges.local.signals import Signals
from dac.text.words import terms

_QUOTED = 3  # Passages, at most.
_ENOUGH = 0.75  # A sentence with this share of the claim's words is quoted without its neighbours.
_RELATED = 0.3  # With less than this share in the passages, nothing of the claim is backed.
_NAMED = 1.0  # The log-odds at which the kind of an error is named.
_KINDS = {
    "attribution": "It may have been said or done by someone else.",
    "status": "It may be a plan or an estimate, stated as done.",
    "overclaim": "The source may claim less, or hedge it.",
    "row": "It may be the figure of another year, row or group.",
    "direction": "The source may have it the other way round.",
}
_OCR = "The figure was read by OCR, which can mistake digits, so look at the page."
_UNSURE_CELL = "The table's layout leaves it unsure which row or column the cell is in."


def word(
    measured: Measurement, signals: Signals, outcome: Outcome, mends: Sequence[Proposal] = ()
) -> Ruling:
    """`mends` are the edits to offer."""
    values = {name: float(value) for name, value in asdict(signals).items() if value}
    ruling = Ruling(
        outcome.verdict, "", confidence=outcome.confidence, framing=outcome.framing,
        unsure=outcome.unsure, signals=values,
    )  # fmt: skip
    if outcome.verdict is Verdict.SUPPORTED:
        return _supported(ruling, measured)
    if outcome.verdict is Verdict.UNSUPPORTED:
        ruling = _unsupported(ruling, measured)
    elif mends:
        parts = tuple(_mended(ruling, measured, proposal) for proposal in mends)
        ruling = replace(parts[0], parts=parts if len(parts) > 1 else ())
    else:
        ruling = _flagged(ruling, measured)
    red = outcome.verdict is Verdict.CONTRADICTED
    notes = [_OCR * bool(signals.ocr), _UNSURE_CELL * bool(signals.unsure_cell)]
    notes.append(measured.premise.tables.note * (not mends and not red))
    return replace(ruling, message=" ".join(filter(None, [ruling.message, *notes])))


def _supported(ruling: Ruling, measured: Measurement) -> Ruling:
    passages, premise = _passages(measured, None), measured.premise
    facts = [check.fact.sentence.rstrip(".") for check in premise.tables.checks if check.agrees]
    steps = facts if _rests_on_cells(measured) else premise.alignment.working
    working = "".join(f": {step}" for step in steps[:1])
    return replace(ruling, message=f"{passages[0].where}, backs this{working}.", passages=passages)


def _unsupported(ruling: Ruling, measured: Measurement) -> Ruling:
    text = measured.premise.statement.text
    focus = at_fault(measured)
    nearest = next(iter(_passages(measured, None)), None)
    if not (nearest and focus) or measured.signals.words_in_passage < _RELATED:
        whole = Span(0, len(text.rstrip(".")))
        return replace(ruling, message=NOTHING_FOUND, nearest=nearest, focus=whole)
    message = f"Nothing was found to back “{focus.of(text)}”. The nearest is {nearest.where}."
    return replace(ruling, message=message, nearest=nearest, focus=focus)


def _mended(ruling: Ruling, measured: Measurement, proposal: Proposal) -> Ruling:
    fix = smallest(measured.premise.statement.text, proposal.fix)
    message = f"{proposal.passages[0].where}, {proposal.says}."
    return replace(ruling, message=message, passages=proposal.passages, focus=fix.span, fix=fix)


def _flagged(ruling: Ruling, measured: Measurement) -> Ruling:
    focus = at_fault(measured)
    passages = _passages(measured, focus)
    says = "says otherwise" if ruling.verdict is Verdict.CONTRADICTED else "may say otherwise"
    kind = _kind(measured)
    for fault in measured.misquotes[:1]:
        says, kind = f"has other words: “{fault.said}”" if fault.fix else "lacks these words", ""
        passages = measured.premise.hit.source.passages(fault.units) or passages
    message = f"{passages[0].where}, {says}. {kind}".strip()
    return replace(ruling, message=message, passages=passages, focus=focus)


def _kind(measured: Measurement) -> str:
    odds = {kind: measured.scores.heads.get(kind, 0) for kind in _KINDS}
    kind = max(odds, key=odds.__getitem__)
    if (spoken := measured.attribution) and not spoken.agrees and odds["attribution"] >= 0:
        return f"The speaker there is {spoken.speaker}."
    return _KINDS[kind] if odds[kind] >= _NAMED else ""


def _rests_on_cells(measured: Measurement) -> bool:
    premise = measured.premise
    return premise.on_cells or (bool(premise.tables.checks) and bool(premise.alignment.missing))


def _passages(measured: Measurement, focus: Span | None) -> tuple[Passage, ...]:
    """The deciding one first."""
    premise = measured.premise
    hit, tables = premise.hit, premise.tables
    at_focus = [c.fact for c in tables.checks if focus is None or c.span.overlaps(focus)]
    cells = [passage for fact in (*at_focus, *tables.facts[:1]) for passage in fact.passages[:2]]
    # The words at fault are the ones that the right passage lacks.
    wrong = set(terms(focus.of(premise.statement.text))) if focus else set()
    units = measured.deciding
    if hit.share(held(hit.source, units[:1]) | wrong) >= _ENOUGH:
        units = units[:1]
    beside = [n for n in units[_QUOTED:] if abs(n - units[0]) == 1]
    prose = hit.source.passages([*units[:_QUOTED], *beside])
    ordered = (*cells, *prose[:1]) if _rests_on_cells(measured) or not prose else prose
    return tuple(dict.fromkeys(ordered))[:_QUOTED]
