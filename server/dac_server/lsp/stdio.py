"""The server on standard input and output."""

import asyncio
import os
import signal
import threading
from contextlib import suppress
from typing import BinaryIO

from dac_server.lsp.app import create
from dac_server.lsp.engine import Engine
from dac_server.lsp.server import Server


async def serve(output: BinaryIO) -> int:
    """Until the client leaves. Gives the exit code."""
    engine = Engine()
    server = create(engine)
    server.protocol.set_writer(_Writer(output, server))
    loop = asyncio.get_running_loop()
    with suppress(NotImplementedError):  # Windows.
        loop.add_signal_handler(signal.SIGTERM, server.ended.set)
    # A daemon, since a read from a client that is still there cannot be interrupted.
    threading.Thread(target=_read, args=(server, loop), daemon=True).start()
    try:
        await server.serve()
    finally:
        await engine.close()
    return server.exit_code


class _Writer:
    def __init__(self, output: BinaryIO, server: Server) -> None:
        self._output = output
        self._server = server

    def write(self, data: bytes) -> None:
        try:
            self._output.write(data)
            self._output.flush()
        except OSError:
            self.close()

    def close(self) -> None:
        self._server.ended.set()


def _read(server: Server, loop: asyncio.AbstractEventLoop) -> None:
    """Whole messages, so that each waits for one turn of a busy loop and not for three."""
    stream = os.fdopen(os.dup(0), "rb")  # Python would wait for sys.stdin's lock on the way out.
    length = 0
    with suppress(RuntimeError):  # The loop has ended.
        while line := stream.readline():
            name, _, value = line.partition(b":")
            if name.lower() == b"content-length" and value.strip().isdigit():
                length = int(value)
            elif length and not line.strip():
                loop.call_soon_threadsafe(server.receive, stream.read(length))
                length = 0
        loop.call_soon_threadsafe(server.ended.set)
