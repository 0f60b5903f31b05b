"""When a document is checked, and how the results reach it."""

import asyncio
from contextlib import aclosing
from typing import TYPE_CHECKING, get_args

from dac.errors import DacError, cause
from dac.findings import Finding, Problem, Span
from dac_server.lsp import configuration
from dac_server.lsp.document import Cause, Document, Placed
from dac_server.lsp.publish import publish, publish_soon
from dac_server.lsp.server import Server, log

if TYPE_CHECKING:
    from dac.verify.plan import Plan
    from dac_server.lsp.snapshot import Snapshot

_STRENGTH = get_args(Cause)


def schedule(server: Server, document: Document, why: Cause, delay: float = 0) -> None:
    """Start afresh. Claims are judged if `why` is as strong as the `check_on` setting asks."""
    document.stop()
    document.asked = max(document.asked, why, key=_STRENGTH.index)
    document.state, document.planning, document.pending = "checking", True, 0
    document.task = server.spawn(_check(server, document, delay))
    publish(server, document)


async def check_now(server: Server, uri: str) -> None:
    server.engine.retry()
    schedule(server, server.document(uri), "demand")


async def _check(server: Server, document: Document, delay: float) -> None:
    await asyncio.sleep(delay)
    try:
        snapshot = await _plan(server, document)
        plan, now = snapshot.plan, (document.version, snapshot.disk)
        if plan and _due(document, plan):
            await _judge(server, document, plan)
            document.judged = now
        document.state = "stale" if plan and document.judged != now else "done"
    except Exception as error:
        message = str(error)
        if not isinstance(error, DacError):
            log.exception("The check of %s failed.", document.path.name)
            message = f"dac failed unexpectedly ({cause(error)}). This is a bug; please report it."
        document.findings.clear()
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

    snapshot = await asyncio.to_thread(take, server.request(document), claims=True)
    _adopt(document, snapshot)
    document.planning = False
    return snapshot


def _adopt(document: Document, new: "Snapshot") -> None:
    """Earlier results stand until they are replaced, unless their sentence or source is gone."""
    old, document.snapshot = document.snapshot, new
    same_disk = old is not None and old.disk == new.disk
    claims = {claim.span for claim in new.plan.claims} if new.plan else set()

    def stands(placed: Placed) -> bool:
        if placed.finding.kind == "arithmetic":
            return new.plan is not None
        return placed.span in claims and all(
            old and old.stamps.get(p.path) == new.stamps.get(p.path) for p in placed.locations
        )

    document.findings = {key: p for key, p in document.findings.items() if stands(p)}
    # What reading the sources brought to light is known again only at the end of the check.
    late = [p for p in document.problems if old and same_disk and p not in old.problems]
    _set_problems(document, [*new.problems, *late])


def _set_problems(document: Document, problems: list[Problem]) -> None:
    assert document.snapshot
    link_of = document.snapshot.link_of
    # A cause of unchecked sentences is shown for as long as any of them is, from the findings.
    document.problems = {p: link_of(p) for p in problems if p.code != "unchecked"}


async def _judge(server: Server, document: Document, plan: "Plan") -> None:
    document.pending = len(plan.claims)
    publish_soon(server, document)
    checker = await server.engine.checker(plan.project.settings)
    made: dict[tuple[Span, str], Placed] = {}
    async with aclosing(checker.run(plan, near=document.edited_at)) as results:
        async for result in results:
            if isinstance(result, Finding):
                locations = await server.views.locate(result, checker.library, server.text)
                document.add(placed := Placed(result, locations))
                made[result.span, result.kind] = placed
                document.pending -= result.kind == "claim"
                server.activity = None
                publish_soon(server, document)
            else:
                # The report has the last word on decisions, and on which findings there are.
                document.findings = {
                    (f.span, f.kind): made[f.span, f.kind]._replace(finding=f)
                    for f in result.findings
                }
                document.unjudged = {item.span: item for item in result.unjudged}
                _set_problems(document, list(result.problems))
