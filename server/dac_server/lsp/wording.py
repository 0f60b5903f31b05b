"""Phrases that diagnostics, hovers and the list of claims share."""

import re
from dataclasses import replace
from pathlib import Path

from dac.findings import Decision, Problem, Reviewed

_DONE = {
    "approve": "Approved",
    "confirm": "Error confirmed",
    "dismiss": "Dismissed",
    "note": "Note",
}
# In place of the advice that follows a problem's first sentence, which is for the command line.
_ADVICE = {
    "no-evidence": "Link its sources, or fetch the web pages that it cites.",
    "stray-log": "If the draft was renamed or moved, bring them to it with the quick fix.",
}
_FIRST_SENTENCE = re.compile(
    r".*? has (?:no evidence|decisions on this draft)\.(?: One is [^.]+\.)?", re.S
)


def for_editors(problem: Problem) -> Problem:
    if problem.code in _ADVICE and (fault := _FIRST_SENTENCE.match(problem.message)):
        return replace(problem, message=f"{fault[0]} {_ADVICE[problem.code]}")
    return problem


def listed(paths: list[Path]) -> str:
    names = [path.name for path in paths[:5]] + [f"{len(paths) - 5} more"] * (len(paths) > 5)
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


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
