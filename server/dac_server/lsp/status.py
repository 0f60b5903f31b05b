"""What a client of our own shows beside the diagnostics. docs/editors.md gives the fields."""

from dataclasses import asdict
from typing import Any

from dac.evidence.ocr import NEEDS_OCR, is_installed
from dac.findings import Finding, Passage, Reviewed, Span, Unjudged, Verdict
from dac_server.lsp.document import Document, Placed
from dac_server.lsp.server import Server
from dac_server.lsp.wording import excerpt, record_of


def register(server: Server) -> None:
    server.offer("dac.claims", _claims)
    server.offer("dac.stats", _stats)


def send(server: Server, document: Document) -> None:
    wishes = server.can("experimental")
    if not (isinstance(wishes, dict) and wishes.get("dacStatus")):
        return
    counts = dict.fromkeys([*(verdict.value for verdict in Verdict), "signedOff"], 0)
    for file in document.files:
        findings = [placed.finding for placed in file.findings.values()]
        for group in map(_group, [*findings, *_confirmed(file).values()]):
            counts[group] = counts.get(group, 0) + 1
    plan = document.plan
    problems = [problem for file in document.files for problem in file.problems]
    sources = len(plan.evidence.sources) if plan and plan.opted_in else 0
    activity = server.activity if document.pending else None
    status = {
        "uri": document.uri,
        "version": document.version,
        "state": document.state,
        "pending": document.pending,
        "activity": activity and asdict(activity),
        "sources": sources if document.snapshot else None,
        "unasked": len(plan.evidence.sources) if plan and not plan.opted_in else 0,
        "counts": counts,
        "problems": [problem.message for problem in problems if problem.severity == "error"],
        "needsOcr": any(problem.code == NEEDS_OCR for problem in problems) and not is_installed(),
    }
    server.protocol.notify("dac/status", status)


def _group(item: Reviewed) -> str:
    """A confirmed error counts as one, whatever the checker made of it."""
    verdict = item.verdict if isinstance(item, Finding) else None
    if verdict is None or (item.confirmed and verdict is not Verdict.CONTRADICTED):
        return "confirmed"
    return "signedOff" if item.signed_off else verdict.value


def _confirmed(file: Document) -> dict[Span, Unjudged]:
    """The errors in sentences that have no finding."""
    return {span: item for span, item in file.unjudged.items() if item.confirmed}


async def _claims(server: Server, uri: str, parts: bool = False) -> list[dict[str, Any]]:
    if not (document := server.documents.get(uri)):
        return []
    claims = []
    for file in document.files if parts else [document]:
        for placed in file.in_order():
            finding = placed.finding
            found = {
                "verdict": finding.verdict.value,
                "message": finding.message,
                "passages": [_passage(placed, passage) for passage in finding.evidence],
                "nearest": finding.nearest and _passage(placed, finding.nearest),
            }
            claims.append(_claim(file, placed.span, finding) | found)
        claims += [_claim(file, span, item) for span, item in _confirmed(file).items()]
    return claims


def _claim(file: Document, span: Span, item: Reviewed) -> dict[str, Any]:
    return {
        "text": excerpt(item.text, 500),
        "uri": file.uri,
        "range": file.text.range(span),
        "group": _group(item),
        "verdict": Verdict.UNCHECKED.value,
        "message": "It was not checked.",
        "signedOff": item.signed_off,
        "decisions": record_of(item),
        "passages": [],
        "nearest": None,
    }


def _passage(placed: Placed, passage: Passage) -> dict[str, Any]:
    quote, location = excerpt(passage.quote, 1000), placed.locations[passage]
    return {"where": passage.where, "quote": quote, "location": location}


async def _stats(server: Server) -> dict[str, int]:
    """The totals since the server started, and what it now holds for this client."""
    held = {
        "documents": len(server.documents),
        "tasks": len(server.tasks) + len(server.protocol._request_futures),
    }
    return asdict(server.engine.stats) | held
