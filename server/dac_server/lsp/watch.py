"""Notices changes to sources, settings and decisions on disk, with no help from the client."""

import asyncio
import time
from typing import TYPE_CHECKING

from dac_server.lsp.checks import schedule
from dac_server.lsp.server import Server, log

if TYPE_CHECKING:
    from dac_server.lsp.snapshot import Snapshot

_LEAST_SECONDS = 1.0
_SHARE = 0.02  # Of one core, at most: a large project is looked at less often.


async def watch(server: Server) -> None:
    spent = 0.0
    while True:
        await asyncio.sleep(max(_LEAST_SECONDS, spent / _SHARE))
        spent = 0.0
        for uri in list(server.documents):
            spent += await _look(server, uri)


async def _look(server: Server, uri: str) -> float:
    document = server.documents.get(uri)
    if not document or not (snapshot := document.snapshot) or document.planning:
        return 0  # A check that has yet to take its snapshot will see any change for itself.
    changed, seconds = await asyncio.to_thread(_compare, snapshot, bool(document.file))
    overtaken = document.snapshot is not snapshot or document.planning
    if changed and not overtaken and server.documents.get(uri) is document:
        schedule(server, document, "save")
    return seconds


def _compare(snapshot: "Snapshot", saved: bool) -> tuple[bool, float]:
    from dac_server.lsp.snapshot import take

    start = time.thread_time()
    try:
        changed = take(snapshot.request, saved=saved).disk != snapshot.disk
    except Exception:  # One draft must not end the watch for all.
        log.exception("The files of %s could not be looked at.", snapshot.request.path.name)
        changed = False
    return changed, time.thread_time() - start
