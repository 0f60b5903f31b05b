"""Running the review server until it is told to stop."""

import asyncio
import socket
from collections.abc import Callable, Coroutine
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from dac.review import default_reviewer
from dac.settings import Settings
from dac.verify.plan import Request
from dac_server.session import watch
from dac_server.web.address import listen
from dac_server.web.drafts import Drafts
from dac_server.web.guard import Guard
from dac_server.web.routes import application

Chores = list[Coroutine[Any, Any, None]]


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, drafts: Drafts, chores: Chores) -> None:
        super().__init__(config)
        self._drafts = drafts
        self._chores = list(map(asyncio.create_task, chores))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for chore in self._chores:
            chore.cancel()
        self._drafts.release()
        await super().shutdown(sockets)
        await self._drafts.aclose()


async def run(
    app: ASGIApp,
    listener: socket.socket,
    drafts: Drafts,
    chores: Chores,
    behind_proxy: bool = False,
) -> None:
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, lifespan="off", ws="none",
        proxy_headers=behind_proxy, server_header=False, timeout_graceful_shutdown=5,
    )  # fmt: skip
    await _Server(config, drafts, chores).serve([listener])


async def serve(
    request: Request, settings: Settings, port: int, announce: Callable[[str], None]
) -> None:
    """`announce` gets the page's address, which can be opened from then on."""
    listener, address = listen(request.path, port)
    folder = request.path if request.path.is_dir() else request.path.parent
    drafts = Drafts(request, settings)
    app = Guard(application(drafts, address, default_reviewer(settings, folder)), address)
    with listener:
        announce(f"http://127.0.0.1:{address.port}/{address.token}/")
        await run(app, listener, drafts, [watch(drafts.read)])
