"""A reviewer's decisions, as code actions."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, get_args

from lsprotocol.types import CodeAction, CodeActionKind

from dac.errors import DacError
from dac.findings import Action, Finding, Reviewed, Span, Verdict
from dac_server.lsp import edits
from dac_server.lsp.checks import schedule
from dac_server.lsp.document import Document
from dac_server.lsp.server import Server
from dac_server.lsp.wording import excerpt

if TYPE_CHECKING:
    from dac.review import Review

_TITLES = {
    "approve": "Approve this sentence",
    "dismiss": "Dismiss as a false alarm",
    "confirm": "Confirm the error",
    "note": "Leave a note…",
}
_NOUNS = {"approve": "approval", "dismiss": "dismissal", "confirm": "confirmation"}
# The protocol cannot ask for free text, so a client that does not prompt picks one of these.
_NOTES = ["Needs a better source", "Ask the author", "Check before publishing"]


def register(server: Server) -> None:
    server.offer("dac.decide", _decide)
    server.offer("dac.undo", _undo)


def actions(document: Document, at: Span) -> Iterator[CodeAction]:
    if not document.file or not (sentence := _sentence(document, at)):
        return
    findings = [p.finding for p in document.touching(sentence) if p.span.overlaps(sentence)]
    reviewed: list[Reviewed] = [*findings, *filter(None, [document.unjudged.get(sentence)])]
    current = next((item.decision for item in reviewed if item.decision), None)
    marked = any(finding.verdict is not Verdict.SUPPORTED for finding in findings)
    kind = CodeActionKind.QuickFix if marked or current else None
    shown = {"decisions": _ids(reviewed), "verdict": _verdict(findings)}
    for action, title in _TITLES.items():
        if (action != "dismiss" or marked) and not (current and current.action == action):
            arguments = [document.uri, document.version, *sentence, shown, action]
            yield edits.by_command(title, kind, "dac.decide", *arguments)
    notes = {
        d: None for item in reviewed for d in item.history if d.action == "note" and not d.withdrawn
    }
    for decision in filter(None, (current, *notes)):
        what = _NOUNS.get(decision.action, f"note “{excerpt(decision.reason, 30)}”")
        title = f"Undo the {what} by {excerpt(decision.reviewer, 40)}"
        yield edits.by_command(title, kind, "dac.undo", document.uri, decision.id, True)


def _ids(reviewed: Iterable[Reviewed]) -> list[str]:
    told = (d for item in reviewed for d in (item.decision, *item.history))
    return sorted({d.id for d in told if d and not d.withdrawn})


def _verdict(findings: Sequence[Finding]) -> str:
    from dac.review.choice import verdict_of

    return verdict_of(findings)


def _sentence(document: Document, at: Span) -> Span | None:
    """The first that `at` touches, be it a claim or not."""
    spans = [placed.span for placed in document.touching(at)] or list(document.unjudged)
    snapshot = document.snapshot
    if snapshot and snapshot.plan and snapshot.request.text == document.text.string:
        plan = snapshot.plan
        # A claim with no finding is one that the judge found to state nothing.
        draft = plan.file(plan.path)
        spans += [item.span for item in draft.skipped]
        waiting = {claim.span for claim in plan.claims if document.state != "done"}
        spans += [claim.span for claim in draft.claims if claim.span not in waiting] * plan.opted_in
    return next((s for s in spans if s.start <= at.end and at.start <= s.end), None)


async def _decide(server: Server, uri: str, version: int, start: int, end: int, *rest: Any) -> None:
    """`rest` is what was shown (which dac 0.1.0 did not give), the action, and perhaps a reason."""
    from dac.review import Choice, Shown

    named = rest[0] if rest and isinstance(rest[0], dict) else None
    given: list[Any] = [*rest[named is not None :], "", ""]
    action, reason = given[:2]
    if action not in get_args(Action):
        raise DacError(f"A decision is one of {', '.join(get_args(Action))}.")
    if action == "note" and not reason and not (reason := await server.ask("Note:", _NOTES)):
        return
    document = edits.unchanged(server, uri, version)
    # As they are now, before any result that comes in while the log is read.
    known: list[tuple[Span, Reviewed]] = [(p.span, p.finding) for p in document.findings.values()]
    known += document.unjudged.items()
    review, reviewer = await _review(server, document)

    def record() -> None:
        path = document.path.resolve()
        sentence = review.sentence_at(path, Span(start, end))
        own = [item for span, item in known if sentence and span.overlaps(sentence.span)]
        findings = [item for item in own if isinstance(item, Finding)]
        shown = Shown(frozenset(_ids(own)))
        if named:
            shown = Shown(frozenset(named["decisions"]), named["verdict"])
        choice = Choice(path, Span(start, end), action, reason, findings, shown=shown)
        review.record([choice], reviewer)

    try:
        await asyncio.to_thread(record)
    finally:
        _show(server, uri)


async def _undo(server: Server, uri: str, id: str, ask: bool = False) -> None:
    review, reviewer = await _review(server, server.document(uri))
    made = review.decision(id)
    if ask and made.reviewer != reviewer:
        what = f"the {_NOUNS.get(made.action, 'note')} by {excerpt(made.reviewer, 40)}"
        question = f"Withdraw {what}? The record will show that you did."
        if await server.ask(question, ["Withdraw", "Keep It"]) != "Withdraw":
            return
    await asyncio.to_thread(review.undo, [id], reviewer)
    _show(server, uri)


async def _review(server: Server, document: Document) -> tuple["Review", str]:
    from dac.review import default_reviewer
    from dac_server.snapshot import planned

    if not document.file:
        raise DacError("Decisions are kept beside the draft's file. Save the draft first.")
    plan = await asyncio.to_thread(planned, server.request(document), claims=True)
    settings = plan.project.settings
    review = await (await server.engine.checker(settings)).review(plan)
    return review, await asyncio.to_thread(default_reviewer, settings, plan.path.parent)


def _show(server: Server, uri: str) -> None:
    if document := server.documents.get(uri):
        schedule(server, document, "demand")
