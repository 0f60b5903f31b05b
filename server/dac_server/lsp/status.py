"""What a client of our own shows beside the diagnostics. docs/editors.md gives the fields."""

from dataclasses import asdict
from typing import Any

from dac.evidence.ocr import NEEDS_OCR, is_installed
from dac.findings import Passage, Verdict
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
    for placed in (placed for file in document.files for placed in file.findings.values()):
        counts["signedOff" if placed.finding.signed_off else placed.finding.verdict.value] += 1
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


async def _claims(server: Server, uri: str, parts: bool = False) -> list[dict[str, Any]]:
    if not (document := server.documents.get(uri)):
        return []
    return [
        {
            "text": excerpt(placed.finding.text, 500),
            "uri": file.uri,
            "range": file.text.range(placed.span),
            "verdict": placed.finding.verdict.value,
            "message": placed.finding.message,
            "signedOff": placed.finding.signed_off,
            "decisions": record_of(placed.finding),
            "passages": [_passage(placed, passage) for passage in placed.finding.evidence],
            "nearest": placed.finding.nearest and _passage(placed, placed.finding.nearest),
        }
        for file in (document.files if parts else [document])
        for placed in file.in_order()
    ]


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
