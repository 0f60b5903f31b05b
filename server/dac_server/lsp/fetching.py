"""Saving what a draft cites on the web, when the user asks for it."""

import asyncio
from collections.abc import Iterator
from contextlib import aclosing, suppress
from importlib import import_module
from typing import TYPE_CHECKING
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from dac.errors import DacError
from dac.findings import Span
from dac_server.lsp.checks import schedule
from dac_server.lsp.document import Document
from dac_server.lsp.edits import by_command
from dac_server.lsp.server import Server

if TYPE_CHECKING:
    from dac.fetch.fetcher import Fetcher, Result

_LISTED = 10


def register(server: Server) -> None:
    server.offer("dac.fetch", _fetch)


def actions(server: Server, document: Document, at: Span) -> Iterator[types.CodeAction]:
    """A quick fix in a sentence that cites an address with no copy, and otherwise out of sight."""
    plan = document.plan
    if server.root or not plan or not document.file:
        return
    if not (online := {key for key, work in plan.evidence.works.items() if work.addresses}):
        return
    here = (
        link
        for claim in plan.file(plan.path).claims
        if claim.span.start <= at.end and at.start <= claim.span.end
        for link in claim.links
    )
    helps = any((plan.path, link) in online - plan.evidence.cited.keys() for link in here)
    kind = types.CodeActionKind.QuickFix if helps else types.CodeActionKind.Source
    yield by_command("Fetch the web pages that this draft cites…", kind, "dac.fetch", document.uri)


async def _fetch(server: Server, uri: str) -> None:
    document = server.document(uri)
    if server.root:  # The client is a web page, which must not make this machine send requests.
        raise DacError(
            "Pages cannot be fetched from a browser editor. Run `dac fetch` on the draft."
        )
    if not document.file:
        raise DacError("Fetched pages are kept beside the draft's file. Save the draft first.")
    module = await asyncio.to_thread(import_module, "dac.fetch.fetcher")
    fetcher: Fetcher = await asyncio.to_thread(module.Fetcher, server.request(document))
    if not fetcher.wanted:
        raise DacError("This draft cites no web address, DOI or arXiv id.")
    listed = [address[:100] for choices in fetcher.wanted for address in choices]
    more = f" and {len(listed) - _LISTED} more" if len(listed) > _LISTED else ""
    question = f"Fetch {', '.join(listed[:_LISTED])}{more}?"
    if await server.ask(question, ["Fetch", "Cancel"]) != "Fetch":
        return
    results = await _with_progress(server, fetcher)
    states = [result.state for result in results]
    counts = ", ".join(f"{states.count(state)} {state}" for state in dict.fromkeys(states))
    notes = [f"{result.address[:100]}: {result.message}" for result in results if result.message]
    kind = types.MessageType.Warning if "failed" in states else types.MessageType.Info
    server.show(kind, " ".join([f"Cited pages: {counts}.", *notes[:_LISTED]]))
    if uri in server.documents:
        schedule(server, server.documents[uri], "demand")


async def _with_progress(server: Server, fetcher: "Fetcher") -> list["Result"]:
    bar, token, shown = server.work_done_progress, str(uuid4()), False
    if server.can("window.work_done_progress"):
        with suppress(JsonRpcException):
            await bar.create_async(token)
            bar.begin(token, types.WorkDoneProgressBegin("dac: fetching", percentage=0))
            shown = True

    def starting(done: int, address: str) -> None:
        if shown:
            percentage = 100 * done // len(fetcher.wanted)
            message = address[:100].replace("](", "] (")
            bar.report(token, types.WorkDoneProgressReport(message=message, percentage=percentage))

    try:
        async with aclosing(fetcher.run(starting)) as results:
            return [result async for result in results]
    finally:
        if shown:
            bar.end(token, types.WorkDoneProgressEnd())
