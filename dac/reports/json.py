"""The report for programs. docs/reports.md describes the format."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from dac.findings import Decision, Finding, Passage, Report, Reviewed, Stats
from dac.project import shown

FORMAT = 1


def render(reports: Sequence[Report], explain: bool = False) -> str:
    stats = sum((report.stats for report in reports), Stats())
    drafts = [draft(report, explain) for report in reports]
    whole = {"format": FORMAT, "drafts": drafts, "stats": asdict(stats)}
    return json.dumps(whole, indent=2) + "\n"


def draft(report: Report, explain: bool = False) -> dict[str, Any]:
    return {
        "path": shown(report.path),
        "verdict": report.verdict.value,
        "findings": [
            finding(item) | (_signals(item) if explain else {}) for item in report.findings
        ],
        "skipped": [
            {"path": shown(item.path), **item.span._asdict(), "reason": item.reason}
            | {"line": item.line, "figures": item.figures}
            for item in report.skipped
        ],
        "problems": [
            {"code": p.code, "severity": p.severity, "path": shown(p.path), "message": p.message}
            for p in report.problems
        ],
        "unjudged": [{**_reviewed(item), "claim": item.claim} for item in report.unjudged],
        "orphans": [_decision(decision) for decision in report.orphans],
        "sources": [{"path": shown(path), "sha256": sha} for path, sha in report.sources.items()],
    }


def finding(item: Finding) -> dict[str, Any]:
    return {
        "id": item.id,
        "kind": item.kind,
        **_reviewed(item),
        "verdict": item.verdict.value,
        "confidence": None if item.confidence is None else round(item.confidence, 3),
        "message": item.message,
        "focus": item.focus._asdict() if item.focus else None,
        "fix": {**item.fix.span._asdict(), "text": item.fix.text} if item.fix else None,
        "evidence": [passage(quoted) for quoted in item.evidence],
        "nearest": passage(item.nearest) if item.nearest else None,
        "judge": item.judge or None,
        "parts": [finding(part) for part in item.parts],
    }


def _signals(item: Finding) -> dict[str, Any]:
    return {"signals": {name: round(value, 2) for name, value in item.signals.items()}}


def passage(item: Passage) -> dict[str, Any]:
    place = {key: value for key, value in asdict(item.place).items() if value is not None}
    return {"path": shown(item.path), **place, "quote": item.quote}


def _reviewed(item: Reviewed) -> dict[str, Any]:
    return {
        "path": shown(item.path),
        "text": item.text,
        **item.span._asdict(),
        "line": item.line,
        "column": item.column,
        "decision": _decision(item.decision) if item.decision else None,
        "history": [_decision(decision) for decision in item.history],
    }


def _decision(decision: Decision) -> dict[str, Any]:
    attached = [{"source": source, "quote": quote} for source, quote in decision.attached]
    fields = asdict(decision) | {"attached": attached}
    del fields["attachments"], fields["withdrawn"]
    return fields | ({"withdrawn": True} if decision.withdrawn else {})
