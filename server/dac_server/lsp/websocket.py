"""The server for editors in a web page. pygls's `start_ws` lets any page in, and mixes clients."""

import asyncio
import re
import secrets
import signal
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qs

from websockets.asyncio.server import ServerConnection
from websockets.asyncio.server import serve as listen
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from dac.errors import DacError, cause
from dac.text.files import DRAFT_LIMIT
from dac_server.lsp.app import create
from dac_server.lsp.engine import Engine
from dac_server.lsp.server import Server

_HOST = "127.0.0.1"
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/?#@*\s]+")
_LARGEST = 8 * DRAFT_LIMIT  # JSON spends up to six bytes on a character.


async def serve(port: int, root: Path, origins: Sequence[str]) -> None:
    """Print the address, and serve until interrupted."""
    allowed = {_origin(origin) for origin in origins}
    token = secrets.token_urlsafe(32)
    engine, stop = Engine(), asyncio.Event()

    def admit(connection: ServerConnection, request: Request) -> Response | None:
        # Browsers always say where a page came from. Other programs need the token alone.
        if not allowed.issuperset(request.headers.get_all("Origin")):
            return connection.respond(HTTPStatus.FORBIDDEN, "Name this page with --allow-origin.\n")
        given = parse_qs(request.path.partition("?")[2]).get("token", [""])[0]
        if not secrets.compare_digest(given.encode(errors="replace"), token.encode()):
            return connection.respond(HTTPStatus.FORBIDDEN, "Use the address that dac printed.\n")
        return None

    async def talk(connection: ServerConnection) -> None:
        await _talk(create(engine, root), connection)

    try:
        listener = await listen(talk, _HOST, port, process_request=admit, max_size=_LARGEST)
    except OSError as error:
        message = f"Port {port} cannot be used ({cause(error)}). Choose another, or 0 for any."
        raise DacError(message) from error
    with suppress(NotImplementedError):  # Windows.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    try:
        async with listener:
            port = next(iter(listener.sockets)).getsockname()[1]
            print(f"ws://{_HOST}:{port}/?token={token}", flush=True)
            await stop.wait()
    finally:
        await engine.close()


def _origin(given: str) -> str:
    """As a browser would send it."""
    origin = given.lower().removesuffix("/")
    if not _ORIGIN.fullmatch(origin):
        raise DacError(f"{given} is not an origin. Give one such as http://localhost:5173.")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


class _Outbox(asyncio.Queue[bytes]):
    """pygls's writer. One queue keeps the messages in order."""

    def write(self, data: bytes) -> None:
        self.put_nowait(data)

    def close(self) -> None:
        """The connection ends with `_talk`."""


async def _talk(server: Server, connection: ServerConnection) -> None:
    outbox = _Outbox()
    server.protocol.set_writer(outbox, include_headers=False)

    async def read() -> None:
        with suppress(ConnectionClosed):
            async for message in connection:
                server.receive(message)
        server.ended.set()

    async def write() -> None:
        with suppress(ConnectionClosed):
            while True:
                await connection.send(await outbox.get(), text=True)

    server.spawn(read())
    server.spawn(write())
    await server.serve()
