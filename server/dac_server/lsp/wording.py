"""Phrases that diagnostics, hovers and the list of claims share."""

from dac.findings import Decision, Reviewed

_DONE = {
    "approve": "Approved",
    "confirm": "Error confirmed",
    "dismiss": "Dismissed",
    "note": "Note",
}


def describe(decision: Decision) -> str:
    reason = f": {excerpt(decision.reason, 500).rstrip('.')}" if decision.reason else ""
    said = f"{_DONE[decision.action]} by {decision.reviewer} on {decision.time[:10]}{reason}."
    return f"{said} This no longer holds. {decision.lapsed}" if decision.lapsed else said


def record_of(sentence: Reviewed) -> list[str]:
    return [describe(decision) for decision in (sentence.decision, *sentence.history) if decision]


def excerpt(text: str, longest: int) -> str:
    """On one line, and visibly cut if it is long."""
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[:longest].rstrip()}…"
