"""The server on standard input and output."""

import asyncio
import signal
import threading
from contextlib import suppress
from typing import BinaryIO

from dac_server.lsp.app import create
from dac_server.lsp.engine import Engine
from dac_server.lsp.server import Server, log

_LONGEST = 256_000_000  # Bytes in a message. An editor sends any file that it opens, however large.


async def serve(stream: BinaryIO, output: BinaryIO) -> int:
    """Until the client leaves. Gives the exit code."""
    engine = Engine()
    server = create(engine)
    server.protocol.set_writer(_Writer(output, server))
    loop = asyncio.get_running_loop()
    with suppress(NotImplementedError):  # Windows.
        loop.add_signal_handler(signal.SIGTERM, server.ended.set)
    # A daemon, since a read from a client that is still there cannot be interrupted.
    threading.Thread(target=_read, args=(stream, server, loop), daemon=True).start()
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


def _read(stream: BinaryIO, server: Server, loop: asyncio.AbstractEventLoop) -> None:
    """Whole messages, so that each waits for one turn of a busy loop and not for three."""
    length = 0
    with suppress(RuntimeError):  # The loop has ended.
        try:
            while line := stream.readline(1000):
                name, _, value = line.partition(b":")
                if name.lower() == b"content-length" and value.strip().isdigit():
                    length = int(value)
                if length > _LONGEST:
                    log.error("A message is longer than the limit of %d MB.", _LONGEST // 10**6)
                    server.exit_code = 1
                    break
                if length and not line.strip():
                    loop.call_soon_threadsafe(server.receive, stream.read(length))
                    length = 0
        finally:
            loop.call_soon_threadsafe(server.ended.set)
