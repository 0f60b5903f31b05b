"""How much is still to come, so that silence is not taken for approval."""

import asyncio
from itertools import count

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from dac_server.lsp import status
from dac_server.lsp.server import Server

_PAUSE = 0.1


async def report(server: Server) -> None:
    """One bar for all of the client's documents, from the first pending sentence to the last."""
    for token in (f"dac-{n}" for n in count()):
        while not _pending(server):
            await _news(server)
        shown = await _create(server, token)
        if shown:
            message, percentage = _state(server, most := _pending(server))
            begin = types.WorkDoneProgressBegin("dac", message=message, percentage=percentage)
            server.work_done_progress.begin(token, begin)
        while _pending(server):
            if shown:
                message, percentage = _state(server, most := max(most, _pending(server)))
                value = types.WorkDoneProgressReport(message=message, percentage=percentage)
                server.work_done_progress.report(token, value)
            if server.activity:
                for document in server.documents.values():
                    status.send(server, document)
            await _news(server)
        if shown:
            server.work_done_progress.end(token, types.WorkDoneProgressEnd())


async def _news(server: Server) -> None:
    await server.changed.wait()
    await asyncio.sleep(_PAUSE)
    server.changed.clear()


async def _create(server: Server, token: str) -> bool:
    if not server.can("window.work_done_progress"):
        return False
    try:
        await server.work_done_progress.create_async(token)
    except JsonRpcException:
        return False
    return True


def _pending(server: Server) -> int:
    return sum(document.pending for document in server.documents.values())


def _state(server: Server, most: int) -> tuple[str, int]:
    left = _pending(server)
    message = f"{left} sentence{'' if left == 1 else 's'} to check"
    if activity := server.activity:
        return f"{activity.label}; {message}", int(100 * (activity.fraction or 0))
    return message, 100 * (most - left) // max(most, 1)
