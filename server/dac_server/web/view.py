"""What the page is told about a draft."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from dac.cache import digest
from dac.drafts.draft import Draft
from dac.findings import FRAMING, Decision, Finding, Passage, Span
from dac.project import shown
from dac.review import Review
from dac.review.choice import verdict_of
from dac.review.records import storable
from dac.review.sentences import Sentence
from dac.text import printed
from dac.verify.outcome import PASSED, exit_code
from dac.verify.plan import Plan
from dac.worker import Activity
from dac_server.web import layout, writes
from dac_server.web.changes import MOST_PICKS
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
    every = (
        Row(f"{n}-{s.number}", file, s, found[file.path, s], (file.path, s.span) in waiting)
        for n, file in enumerate(plan.files)
        for s in review.sentences(file.path)
    )
    return sorted(every, key=lambda row: plan.position(row.file.path, row.sentence.span))


def _identities(every: list[Row]) -> Iterator[dict[str, Any]]:
    """An `id` stays with its sentence through edits elsewhere, as a `key` does not."""
    copies, met = Counter((row.file, row.sentence.text) for row in every), Counter[object]()
    for row in every:
        sentence, twin = row.sentence, copies[row.file, row.sentence.text] > 1
        mark = name(row.file.path), sentence.text, *(sentence.before, sentence.after) * twin
        met[mark] += 1
        yield {"id": digest(mark, met[mark])[:16], "twin": twin}


def _files(plan: Plan, every: list[Row]) -> dict[str, Any]:
    levels = [b.level for file in plan.files for b in file.markup.blocks if b.level]
    keys: dict[Draft, dict[Sentence, str]] = {file: {} for file in plan.files}
    for row in every:
        keys[row.file][row.sentence] = row.key
    laid = [layout.blocks(file, keys[file], min(levels, default=1)) for file in plan.files]
    places = [
        (plan.position(file.path, Span(block["start"], block["start"])), n, at)
        for n, file in enumerate(plan.files)
        for at, block in enumerate(laid[n])
    ]
    title = plan.files[0].markup.title
    return {
        "title": "" if every and every[0].sentence.text == title else title,  # Many repeat it.
        "order": [place[1:] for place in sorted(places)],  # A file's number, and a block's.
        "files": [
            {
                "name": name(file.path),
                "digest": text_digest(file.text),
                "editable": writes.editable(file),
                "blocks": blocks,
            }
            for file, blocks in zip(plan.files, laid, strict=True)
        ],
    }


def page(
    state: State,
    opened: datetime,
    activity: Activity | None,
    added: Container[Path],
    reviewed: Container[str] | None = None,
) -> dict[str, Any]:
    """Given the sentences that were last `reviewed`, it marks the others as new."""
    head = {"version": state.version, "revision": state.revision, "error": state.error}
    if state.snapshot is None or state.plan is None:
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
        **_files(plan, every),
        "sentences": [
            _sentence(row, review)
            | identity
            | {
                "claim": bool(row.findings) or (row.file.path, row.sentence.span) in claims,
                "skipped": skipped.get((row.file.path, row.sentence.span)),
            }
            | ({} if reviewed is None else {"new": row.sentence.text not in reviewed})
            for row, identity in zip(every, _identities(every), strict=True)
        ],
        "sources": [name(path) for path in plan.evidence.sources],
        "sourceStamps": digest(str(state.snapshot.stamps))[:16],
        "removable": [name(path) for path in plan.evidence.sources if path in added],
        "mostPicks": MOST_PICKS,
        "sourceChanges": review.source_changes(plan.path, opened),
        "orphans": [
            _decision(d, "") for d in (report.orphans if report else ()) if not d.withdrawn
        ],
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
    # The `cell` of a whole row is merely its first.
    cells = item.place.cell or ""
    named = cells and item.place.locator.endswith(cells)
    return {
        "source": name(item.path),
        "where": item.where,
        "quote": item.quote,
        "page": item.place.page,
        "cells": cells.split(", ") if named else [],
        **item.span._asdict(),
    }


def _sentence(row: Row, review: Review) -> dict[str, Any]:
    file, sentence = row.file, row.sentence
    decision, history = review.standing(file.path, sentence.span, row.findings)
    faults = [fault for finding in row.findings for fault in finding.faults]
    focus = [f.focus for f in faults if f.focus]
    evidence = dict.fromkeys(p for finding in (*row.findings, *faults) for p in finding.evidence)
    text = storable(printed.words(file.markup.blocks[sentence.block], sentence.place))
    return {
        "key": row.key,
        "file": name(file.path),
        **sentence.span._asdict(),
        "line": file.lines.locate(sentence.span.start)[0] + 1,
        "text": text,
        "written": sentence.span.of(file.text),
        "runs": layout.runs(file, sentence, focus),
        "verdict": "pending" if row.pending else verdict_of(row.findings),
        "messages": list(dict.fromkeys(fault.message for fault in faults)),
        "fixes": [
            {**fix.span._asdict(), "old": fix.span.of(file.text), "text": fix.text}
            for fix in dict.fromkeys(fault.fix for fault in faults)
            if fix
        ],
        "evidence": [passage(item) for item in evidence],
        "nearest": next((passage(fault.nearest) for fault in faults if fault.nearest), None),
        "decision": _decision(decision, text) if decision else None,
        "history": [_decision(d, text) for d in history],
    }


def _decision(decision: Decision, now: str) -> dict[str, Any]:
    differs = decision.lapsed and now and now != decision.sentence
    return asdict(decision) | {"diff": _diff(decision.sentence, now) if differs else None}


def _diff(old: str, new: str) -> list[tuple[str, str]]:
    ours, theirs = (re.findall(r"\S+|\s+", text[:4000]) for text in (old, new))
    pieces = []
    for kind, a, b, c, d in SequenceMatcher(None, ours, theirs).get_opcodes():
        was, now = "".join(ours[a:b]), "".join(theirs[c:d])
        pieces += [("span", now)] if kind == "equal" else [("del", was), ("ins", now)]
    return [piece for piece in pieces if piece[1]]
