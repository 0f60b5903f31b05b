"""What the page is told about a draft."""

import re
from collections import defaultdict
from dataclasses import asdict, dataclass
from datetime import datetime
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from dac.cache import digest
from dac.drafts.draft import Draft
from dac.findings import FRAMING, Decision, Finding, Passage
from dac.project import shown
from dac.review import Review
from dac.review.records import storable
from dac.review.sentences import Sentence
from dac.verify.outcome import PASSED, exit_code
from dac.worker import Activity
from dac_server.web import layout, writes
from dac_server.web.watched import State


@dataclass(frozen=True)
class Row:
    key: str
    file: Draft
    sentence: Sentence
    findings: list[Finding]  # Worst first.
    pending: bool


def name(path: Path) -> str:
    return storable(shown(path))


def text_digest(text: str) -> str:
    return digest(text)[:20]


def rows(state: State) -> list[Row]:
    plan, review = state.ready()
    found = defaultdict(list)
    for finding in sorted(state.findings, key=lambda f: f.verdict.rank):
        found[finding.path, review.sentence_at(finding.path, finding.span)].append(finding)
    waiting = {(claim.path, claim.span) for claim in plan.claims}
    waiting -= {(item.path, item.span) for item in state.report.skipped} if state.report else set()
    waiting -= {(f.path, f.span) for f in state.findings if f.kind == "claim"}
    return [
        Row(f"{n}-{s.number}", file, s, found[file.path, s], (file.path, s.span) in waiting)
        for n, file in enumerate(plan.files)
        for s in review.sentences(file.path)
    ]


def page(state: State, opened: datetime, activity: Activity | None) -> dict[str, Any]:
    head = {"version": state.version, "revision": state.revision, "error": state.error}
    if state.plan is None:
        return head
    plan, review = state.ready()
    every = rows(state)
    report = review.annotate(state.report) if state.report else None
    claims = {(claim.path, claim.span) for file in plan.files for claim in file.claims}
    passed_over = [
        *(item for file in plan.files for item in file.skipped),
        *(report or plan).skipped,
    ]
    skipped = {(item.path, item.span): item.reason for item in passed_over}
    claims -= {place for place, reason in skipped.items() if reason == FRAMING}
    started = any(finding.kind == "claim" for finding in state.findings)
    return head | {
        "files": [
            {
                "name": name(file.path),
                "digest": text_digest(file.text),
                "editable": writes.editable(file),
                "blocks": layout.blocks(file, {r.sentence: r.key for r in every if r.file is file}),
            }
            for file in plan.files
        ],
        "sentences": [
            _sentence(row, review)
            | {
                "claim": bool(row.findings) or (row.file.path, row.sentence.span) in claims,
                "skipped": skipped.get((row.file.path, row.sentence.span)),
            }
            for row in every
        ],
        "sources": [name(path) for path in plan.evidence.sources],
        "sourceChanges": review.source_changes(plan.path, opened),
        "orphans": [_decision(d, "") for d in report.orphans] if report else [],
        "problems": [
            {"code": p.code, "severity": p.severity, "message": p.message}
            for p in (report or plan).problems
        ],
        "checking": report is None and state.error is None,
        "activity": asdict(activity) if activity and not started else None,
        "complete": bool(report and report.complete),
        "signedOff": bool(report and exit_code(report, "never", require_signoff=True) == PASSED),
    }


def passage(item: Passage) -> dict[str, Any]:
    return {
        "source": name(item.path),
        "where": item.where,
        "quote": item.quote,
        "page": item.place.page,
        **item.span._asdict(),
    }


def _sentence(row: Row, review: Review) -> dict[str, Any]:
    file, sentence = row.file, row.sentence
    decision, history = review.standing(file.path, sentence.span, row.findings)
    faults = [fault for finding in row.findings for fault in finding.faults]
    focus = [f.focus for f in faults if f.focus]
    evidence = dict.fromkeys(p for finding in (*row.findings, *faults) for p in finding.evidence)
    verdict = row.findings[0].verdict.value if row.findings else "skipped"
    return {
        "key": row.key,
        "file": name(file.path),
        **sentence.span._asdict(),
        "line": file.lines.locate(sentence.span.start)[0] + 1,
        "text": sentence.text,
        "written": sentence.span.of(file.text),
        "runs": layout.runs(file, sentence, focus),
        "verdict": "pending" if row.pending else verdict,
        "messages": list(dict.fromkeys(fault.message for fault in faults)),
        "fixes": [
            {**fix.span._asdict(), "old": fix.span.of(file.text), "text": fix.text}
            for fix in dict.fromkeys(fault.fix for fault in faults)
            if fix
        ],
        "evidence": [passage(item) for item in evidence],
        "nearest": next((passage(fault.nearest) for fault in faults if fault.nearest), None),
        "decision": _decision(decision, sentence.text) if decision else None,
        "history": [_decision(d, sentence.text) for d in history],
    }


def _decision(decision: Decision, now: str) -> dict[str, Any]:
    differs = now and now != decision.sentence
    return asdict(decision) | {"diff": _diff(decision.sentence, now) if differs else None}


def _diff(old: str, new: str) -> list[tuple[str, str]]:
    ours, theirs = (re.findall(r"\S+|\s+", text[:4000]) for text in (old, new))
    pieces = []
    for kind, a, b, c, d in SequenceMatcher(None, ours, theirs).get_opcodes():
        was, now = "".join(ours[a:b]), "".join(theirs[c:d])
        pieces += [("span", now)] if kind == "equal" else [("del", was), ("ins", now)]
    return [piece for piece in pieces if piece[1]]
