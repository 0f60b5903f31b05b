"""Quick fixes for what is wrong with a draft's evidence, rather than with its sentences."""

import asyncio
from collections.abc import Iterator

from lsprotocol.types import CodeAction, CodeActionKind

from dac.errors import DacError
from dac.findings import Problem, Span
from dac_server.lsp.checks import look_again
from dac_server.lsp.document import Document
from dac_server.lsp.edits import by_command
from dac_server.lsp.outside import workspace_for
from dac_server.lsp.server import Server

_MOVE = "Move the evidence folder and decisions to this draft", "dac.moveEvidence"
# By the code of the problem: what mends it, and how to say that it may stay as it is.
_MEND = {
    "no-evidence": ("Link evidence to this draft…", "dac.linkEvidence"),
    "stale-copy": ("Replace the copy with the changed original", "dac.replaceCopies"),
    "left-behind": _MOVE,
    "stray-log": _MOVE,
}
_ACCEPT = {
    "lost-source": "Accept the loss of this evidence",
    "stale-copy": "Keep the copy as it is",
    "left-behind": "Leave the evidence folder and decisions behind",
}


def register(server: Server) -> None:
    server.offer("dac.accept", _accept)


def actions(server: Server, document: Document, at: Span) -> Iterator[CodeAction]:
    for problem, link in document.problems.items():
        span = link or document.text.lines.span(0)
        if span.start <= at.end and at.start <= span.end:
            for title, command, *arguments in _remedies(server, document, problem):
                yield by_command(title, CodeActionKind.QuickFix, command, document.uri, *arguments)


def _remedies(server: Server, document: Document, problem: Problem) -> Iterator[tuple[str, ...]]:
    plan = document.plan
    if problem.code in _MEND and not server.root:
        yield _MEND[problem.code]
    if problem.code in _ACCEPT:
        yield _ACCEPT[problem.code], "dac.accept", problem.code
    outside = [problem.path] if problem.code == "outside-project" else []
    if plan and outside and (folder := workspace_for(server, plan, outside)):
        yield f"Make the folder {folder.name} the project", "dac.makeProject", str(problem.path)


async def _accept(server: Server, uri: str, code: str) -> None:
    from dac_server.lsp import memory

    if code not in _ACCEPT:
        raise DacError(f"What can be accepted is one of {', '.join(_ACCEPT)}.")
    server.own_file(uri)
    plan = await server.survey(uri)
    draft = plan.path if code == "left-behind" else memory.owner(plan)

    def accept() -> None:
        with memory.edited(draft) as record:
            if code == "left-behind":
                record.former = None
            for path in record.lost if code == "lost-source" else ():
                del record.sources[path]
                record.originals.pop(path, None)
            for copy in record.outdated if code == "stale-copy" else ():
                record.originals[copy].mark = memory.mark(record.originals[copy].path)

    await asyncio.to_thread(accept)
    look_again(server)
