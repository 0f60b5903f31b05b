"""Running the review server until it is told to stop."""

import asyncio
import socket
from collections.abc import Callable

import uvicorn

from dac.review import default_reviewer
from dac.settings import Settings
from dac.verify.plan import Request
from dac_server.session import watch
from dac_server.web.address import listen
from dac_server.web.drafts import Drafts
from dac_server.web.guard import Guard
from dac_server.web.routes import application


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, drafts: Drafts) -> None:
        super().__init__(config)
        self._drafts = drafts
        self._watch = asyncio.create_task(watch(drafts.read))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._watch.cancel()
        self._drafts.release()
        await super().shutdown(sockets)
        await self._drafts.aclose()


async def serve(
    request: Request, settings: Settings, port: int, announce: Callable[[str], None]
) -> None:
    """`announce` gets the page's address, which can be opened from then on."""
    listener, address = listen(request.path, port)
    folder = request.path if request.path.is_dir() else request.path.parent
    drafts = Drafts(request, settings)
    app = Guard(application(drafts, address, default_reviewer(settings, folder)), address)
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, lifespan="off", ws="none",
        proxy_headers=False, server_header=False, timeout_graceful_shutdown=5,
    )  # fmt: skip
    with listener:
        announce(f"http://127.0.0.1:{address.port}/{address.token}/")
        await _Server(config, drafts).serve([listener])
