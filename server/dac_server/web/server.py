"""Running the review server until it is told to stop."""

import secrets
import socket
from collections.abc import Callable

import uvicorn

from dac.errors import DacError, cause
from dac.review import default_reviewer
from dac.settings import Settings
from dac.verify.plan import Request
from dac_server.web.desk import Desk
from dac_server.web.guard import Guard
from dac_server.web.routes import application


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, desk: Desk) -> None:
        super().__init__(config)
        self._desk = desk

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._desk.release()
        await super().shutdown(sockets)
        await self._desk.aclose()


async def serve(
    request: Request, settings: Settings, port: int, announce: Callable[[str], None]
) -> None:
    """`announce` gets the page's address, which can be opened from then on."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = cause(error).partition(" (")[0]
        raise DacError(f"Port {port} cannot be used: {reason}. Choose another --port.") from error
    folder = request.path if request.path.is_dir() else request.path.parent
    desk, token = Desk(request, settings), secrets.token_urlsafe(24)
    app = Guard(application(desk, token, default_reviewer(settings, folder)), token)
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, lifespan="off", ws="none",
        proxy_headers=False, server_header=False, timeout_graceful_shutdown=5,
    )  # fmt: skip
    with listener:
        announce(f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/")
        await _Server(config, desk).serve([listener])
