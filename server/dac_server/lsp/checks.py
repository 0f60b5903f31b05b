"""When a document is checked, and how the results reach it."""

import asyncio
from contextlib import aclosing
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from dac.errors import DacError, cause
from dac.findings import Finding, Problem, Report, Span
from dac_server.lsp import configuration, parts
from dac_server.lsp.document import Cause, Document, Placed
from dac_server.lsp.publish import publish, publish_soon
from dac_server.lsp.server import Server, log
from dac_server.lsp.wording import for_editors

if TYPE_CHECKING:
    from dac.verify.plan import Plan
    from dac_server.lsp.snapshot import Snapshot

_STRENGTH = get_args(Cause)
_Task = asyncio.Task[None] | None


def schedule(
    server: Server, document: Document, why: Cause, delay: float = 0, after: _Task = None
) -> None:
    """Start afresh. Claims are judged if `why` is as strong as the `check_on` setting asks.

    They wait for the check that they come `after`, so that a sentence in both is judged once.
    """
    document.stop()
    document.asked = max(document.asked, why, key=_STRENGTH.index)
    document.state, document.planning, document.pending = "checking", True, 0
    document.task = server.spawn(_check(server, document, delay, after))
    publish(server, document)


def schedule_draft(server: Server, document: Document, why: Cause) -> None:
    """The document, and then the other open files of its draft."""
    schedule(server, document, why)
    for other in parts.readers(server, document):
        schedule(server, other, why, after=document.task)


def look_again(server: Server) -> None:
    """A command has changed files, and any open draft may rest on them."""
    for document in server.documents.values():
        schedule(server, document, "save")


async def check_now(server: Server, uri: str) -> None:
    document = server.document(uri)
    if (plan := document.plan) and plan.evidence.sources and not plan.opted_in:
        document.named = True
    server.engine.retry()
    schedule_draft(server, document, "demand")


def _catch_up(server: Server, why: Cause, after: _Task) -> None:
    for document in parts.outdated(server):
        schedule(server, document, why, after=after)


async def _check(server: Server, document: Document, delay: float, after: _Task) -> None:
    await asyncio.sleep(delay)
    try:
        snapshot = await _plan(server, document)
        plan, now = snapshot.plan, (document.version, snapshot.disk)
        # Not from within this task, which may be among those that are started afresh.
        asyncio.get_running_loop().call_soon(_catch_up, server, document.asked, document.task)
        if plan and _due(document, plan):
            if after:
                await asyncio.wait([after])
            await _judge(server, document, plan)
            document.judged = now
        document.state = "stale" if plan and document.judged != now else "done"
    except Exception as error:
        message = str(error)
        if not isinstance(error, DacError):
            log.exception("The check of %s failed.", document.path.name)
            message = f"dac failed unexpectedly ({cause(error)}). This is a bug; please report it."
        for file in document.files:
            file.findings.clear()
        document.problems = {Problem("failed", message, document.path): None}
        document.state = "done"
    document.asked, document.pending, document.task = "type", 0, None
    server.activity = None
    publish(server, document)


def _due(document: Document, plan: "Plan") -> bool:
    return _STRENGTH.index(document.asked) >= _STRENGTH.index(plan.project.settings.check_on)


async def _plan(server: Server, document: Document) -> "Snapshot":
    if document.editor is None:
        document.editor = await configuration.fetch(server, document.uri)
    await server.engine.load()
    from dac_server.lsp.snapshot import take

    request = server.request(document)
    snapshot = await asyncio.to_thread(take, request, claims=True, saved=bool(document.file))
    parts.renew(server, document, snapshot)
    _adopt(document, snapshot)
    document.planning = False
    return snapshot


def _adopt(document: Document, new: "Snapshot") -> None:
    """Earlier results stand until they are replaced, unless their sentence or source is gone."""
    old = document.snapshot
    same_disk = old is not None and old.disk == new.disk
    now = _wordings(new.plan) if new.plan else {}

    def stands(placed: Placed) -> bool:
        finding = placed.finding
        if finding.kind == "arithmetic":
            return new.plan is not None
        # A macro or a table's header can change what a sentence says, and leave its text alone.
        wording = now.get((finding.path, placed.span))
        return (
            wording is not None
            and wording == placed.wording
            and all(
                old and old.stamps.get(p.path) == new.stamps.get(p.path) for p in placed.locations
            )
        )

    for file in document.files:
        file.snapshot = new
        file.findings = {key: p for key, p in file.findings.items() if stands(p)}
    # What reading the sources brought to light is known again only at the end of the check.
    shown = (problem for file in document.files for problem in file.problems)
    told = set(map(for_editors, old.problems)) if old else set()
    late = [problem for problem in shown if same_disk and problem not in told]
    _set_problems(document, [*new.problems, *late])


def _wordings(plan: "Plan") -> dict[tuple[Path, Span], object]:
    return {(claim.path, claim.span): (claim.prose.text, claim.labels) for claim in plan.claims}


def _set_problems(document: Document, problems: list[Problem]) -> None:
    assert document.snapshot
    for file in document.files:
        file.problems = {}
    # A cause of unchecked sentences is shown for as long as any of them is, from the findings.
    for problem in (problem for problem in problems if problem.code != "unchecked"):
        path, span = document.snapshot.link_of(problem) or (document.path, None)
        document.parts.get(path, document).problems[for_editors(problem)] = span


async def _judge(server: Server, document: Document, plan: "Plan") -> None:
    document.pending = len(plan.claims)
    publish_soon(server, document)
    checker = await server.engine.checker(plan.project.settings)
    wordings = _wordings(plan)
    made: dict[tuple[Path, Span, str], Placed] = {}
    async with aclosing(checker.run(plan, near=document.edited_at)) as results:
        async for result in results:
            if isinstance(result, Finding):
                locations = await server.views.locate(result, checker.library, server.text)
                placed = Placed(result, locations, wordings.get((result.path, result.span)))
                document.parts.get(result.path, document).add(placed)
                made[result.path, result.span, result.kind] = placed
                document.pending -= result.kind == "claim"
                server.activity = None
                publish_soon(server, document)
            else:
                _conclude(document, result, made)


def _conclude(
    document: Document, report: Report, made: dict[tuple[Path, Span, str], Placed]
) -> None:
    """The report has the last word on decisions, and on which findings there are."""
    assert document.snapshot
    for file in document.files:
        file.findings, file.unjudged = {}, {}
    for finding in report.findings:
        placed = made[finding.path, finding.span, finding.kind]
        document.parts.get(finding.path, document).add(placed._replace(finding=finding))
    for item in report.unjudged:
        document.parts.get(item.path, document).unjudged[item.span] = item
    _set_problems(document, [*report.problems, *document.snapshot.missed])
