import asyncio
from contextlib import aclosing

import pytest

from dac.evidence.library import Library
from dac.verify.checker import Checker
from dac.verify.plan import Request
from support import write
from support.chat_server import ChatServer


@pytest.fixture
def server():
    with ChatServer() as server:
        yield server


@pytest.fixture
def judged(server, tmp_path, monkeypatch):
    """Check a draft against one source, with the chat judge on the loopback server."""

    async def in_this_process(_, function, *arguments):
        return function(*arguments)

    # Starting the readers' process would take most of each test's time.
    monkeypatch.setattr(Library, "run", in_this_process)

    def judged(draft, source, **settings):
        async def go():
            async with aclosing(Checker(server.settings(**settings))) as checker:
                return await checker.check(Request(tmp_path / "draft.md"))

        write(tmp_path, {"draft.md": draft, "draft.evidence/log.md": source})
        return asyncio.run(go())

    return judged
