"""When a document is checked, and how the results reach it."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from dac.findings import Finding, Problem, Report, Span
from dac_server.lsp import configuration, parts
from dac_server.lsp.document import Cause, Document, Placed
from dac_server.lsp.publish import publish, publish_soon
from dac_server.lsp.server import Server
from dac_server.lsp.wording import for_editors
from dac_server.session import Session, Task

if TYPE_CHECKING:
    from dac.verify.agenda import Attention
    from dac.verify.checker import Checker
    from dac.verify.plan import Plan
    from dac_server.snapshot import Snapshot

_STRENGTH = get_args(Cause)


def schedule(
    server: Server, document: Document, why: Cause, delay: float = 0, after: Task = None
) -> Task:
    """Start afresh. Claims are judged if `why` is as strong as the `check_on` setting asks."""
    document.stop()
    document.asked = max(document.asked, why, key=_STRENGTH.index)
    document.state, document.pending = "checking", 0
    document.session = document.session or _Session(server, document)
    task = server.keep(document.session.restart(delay, after))
    publish(server, document)
    return task


def schedule_draft(server: Server, document: Document, why: Cause) -> None:
    """The document, and then the other open files of its draft."""
    task = schedule(server, document, why)
    for other in parts.readers(server, document):
        schedule(server, other, why, after=task)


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


def _catch_up(server: Server, why: Cause, after: Task) -> None:
    for document in parts.outdated(server):
        schedule(server, document, why, after=after)


class _Session(Session):
    def __init__(self, server: Server, document: Document) -> None:
        super().__init__()
        self._server, self._document = server, document
        self._wordings: dict[tuple[Path, Span], object] = {}
        self._made: dict[tuple[Path, Span, str], Placed] = {}
        self._now: object = None  # The version and the files that the check set out from.

    def attention(self) -> "Attention | None":
        from dac.verify.agenda import Attention

        document, plan = self._document, self._document.plan
        return Attention(plan.path, document.edited_at, document.shown) if plan else None

    async def take(self) -> "Snapshot":
        server, document = self._server, self._document
        if document.editor is None:
            document.editor = await configuration.fetch(server, document.uri)
        await server.engine.load()
        from dac_server.lsp import memory
        from dac_server.snapshot import take

        amiss = memory.compare if document.file and not server.root else None
        return await asyncio.to_thread(take, server.request(document), True, amiss)

    async def planned(self, snapshot: "Snapshot") -> bool:
        server, document = self._server, self._document
        parts.renew(server, document, snapshot)
        _adopt(document, snapshot)
        self._now = document.version, snapshot.disk, snapshot.logs
        # Not from within this task, which may be among those that are started afresh.
        asyncio.get_running_loop().call_soon(_catch_up, server, document.asked, self.task)
        wanted = snapshot.plan.project.settings.check_on if snapshot.plan else "type"
        return _STRENGTH.index(document.asked) >= _STRENGTH.index(wanted)

    async def begin(self, plan: "Plan") -> "Checker":
        self._document.pending, self._wordings, self._made = len(plan.claims), _wordings(plan), {}
        publish_soon(self._server, self._document)
        return await self._server.engine.checker(plan.project.settings)

    async def found(self, finding: Finding, checker: "Checker") -> None:
        server, document = self._server, self._document
        locations = await server.views.locate(finding, checker.library, server.text)
        placed = Placed(finding, locations, self._wordings.get((finding.path, finding.span)))
        document.parts.get(finding.path, document).add(placed)
        self._made[finding.path, finding.span, finding.kind] = placed
        document.pending -= finding.kind == "claim"
        server.activity = None
        publish_soon(server, document)

    def concluded(self, report: Report) -> None:
        _conclude(self._document, report, self._made)
        self._document.judged = self._now

    def ended(self, failure: str | None) -> None:
        document = self._document
        document.state = "stale" if document.plan and document.judged != self._now else "done"
        if failure:
            for file in document.files:
                file.findings.clear()
            document.problems = {Problem("failed", failure, document.path): None}
            document.state = "done"
        document.asked, document.pending, self._server.activity = "type", 0, None
        publish(self._server, document)

    async def inputs_changed(self) -> None:
        if self._server.documents.get(self._document.uri) is self._document:
            schedule(self._server, self._document, "save")


def _adopt(document: Document, new: "Snapshot") -> None:
    """Earlier results stand until they are replaced, unless their sentence or source is gone."""
    old = document.snapshot
    same_disk = old is not None and (old.disk, old.logs) == (new.disk, new.logs)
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
