"""The server on standard input and output."""

import json
import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO

from dac_server.lsp import greeting

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

    from dac_server.lsp.server import Server

_LONGEST = 256_000_000  # Bytes in a message. An editor sends any file that it opens, however large.

Messages = Iterator[bytes | None]  # None stands for one that is too long, and is the last.


def serve(stream: BinaryIO, output: BinaryIO) -> int:
    """Until the client leaves. Gives the exit code."""
    messages = _messages(stream)
    first = next(messages, b"")
    if reply := first and greeting.answer(first):
        body = json.dumps(reply).encode()
        with suppress(OSError):
            output.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            output.flush()
    import asyncio

    rest = chain([first] * (first != b""), messages)
    return asyncio.run(_serve(rest, output, reply["id"] if reply else None))


async def _serve(messages: Messages, output: BinaryIO, answered: int | str | None) -> int:
    import asyncio

    from dac_server.lsp.app import create
    from dac_server.lsp.engine import Engine

    engine = Engine()
    server = create(engine)
    server.answered = answered
    server.protocol.set_writer(_Writer(output, server))
    loop = asyncio.get_running_loop()
    with suppress(NotImplementedError):  # Windows.
        loop.add_signal_handler(signal.SIGTERM, server.ended.set)
    # A daemon, since a read from a client that is still there cannot be interrupted.
    threading.Thread(target=_read, args=(messages, server, loop), daemon=True).start()
    try:
        await server.serve()
    finally:
        await engine.close()
    return server.exit_code


class _Writer:
    def __init__(self, output: BinaryIO, server: "Server") -> None:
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


def _messages(stream: BinaryIO) -> Messages:
    length = 0
    while line := stream.readline(1000):
        name, _, value = line.partition(b":")
        if name.lower() == b"content-length" and value.strip().isdigit():
            length = int(value)
        if length > _LONGEST:
            limit = _LONGEST // 10**6
            logging.getLogger("dac").error("A message is longer than the limit of %d MB.", limit)
            yield None
            return
        if length and not line.strip():
            yield stream.read(length)
            length = 0


def _read(messages: Messages, server: "Server", loop: "AbstractEventLoop") -> None:
    """Whole messages, so that each waits for one turn of a busy loop and not for three."""
    with suppress(RuntimeError):  # The loop has ended.
        try:
            for message in messages:
                if message is None:
                    server.exit_code = 1
                else:
                    loop.call_soon_threadsafe(server.receive, message)
        finally:
            loop.call_soon_threadsafe(server.ended.set)
