"""A process for work that may crash, hang or hold a lot of memory.

A call is a pickled function with its arguments, down a private pipe. The process starts on the
first call, and ends when it has been idle for a while or its parent is gone.
"""

import asyncio
import contextlib
import os
import pickle
import queue
import struct
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeVar

from dac.errors import DacError, cause
from dac.pipes import own_pipes

T = TypeVar("T")
_LENGTH = struct.Struct("<Q")
# Ctrl-C is the parent's to handle, even while this process is starting.
_OWN_GROUP: dict[str, Any] = {"creationflags": 0x200} if os.name == "nt" else {"process_group": 0}


@dataclass(frozen=True)
class Activity:
    """Slow work that the user should hear of. `fraction` is None where nobody can tell."""

    label: str
    fraction: float | None = None


Listener = Callable[[Activity], None]


class WorkerError(DacError):
    """The call crashed, hung or raised something unforeseen. The next one starts afresh."""


class Worker:
    def __init__(self, idle_seconds: float, listener: Listener = lambda _: None) -> None:
        self._idle_seconds = idle_seconds
        self._listener = listener
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None
        self._chores: set[asyncio.Task[Any]] = set()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process and self._process.returncode is None else None

    async def call(
        self,
        function: Callable[..., T],
        *arguments: object,
        timeout: float | None = None,
        keep: Callable[[T], None] = lambda _: None,
    ) -> T:
        """Once started, a call outlives a cancelled caller, and `keep` still gets its result."""
        await self._turn.acquire()

        async def work() -> T:
            try:
                result: T = await asyncio.wait_for(self._exchange((function, arguments)), timeout)
            except TimeoutError:
                await self._end()
                raise WorkerError(f"it took more than {timeout:.0f} seconds") from None
            keep(result)
            return result

        chore: asyncio.Task[T] = self._start(work())
        chore.add_done_callback(self._finish_turn)  # Runs even if the task is never started.
        return await asyncio.shield(chore)

    async def close(self) -> None:
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)
        if self._timer:
            self._timer.cancel()
        await self._end()

    async def restart(self) -> None:
        """End the process once the calls before this one are done, which frees its memory."""
        async with self._turn:
            await self._end()

    def _start(self, work: Any) -> asyncio.Task[T]:
        task: asyncio.Task[T] = asyncio.create_task(work)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return task

    def _finish_turn(self, _: object) -> None:
        self._timer = asyncio.get_running_loop().call_later(self._idle_seconds, self._rest)
        self._turn.release()

    def _rest(self) -> None:
        if not self._turn.locked():
            self._start(self.restart())

    async def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate(b"")

    async def _exchange(self, request: object) -> Any:
        if self._timer:
            self._timer.cancel()
        if self.pid is None:
            await self._end()
            self._process = await _spawn()
        process = self._process
        assert process and process.stdin and process.stdout
        try:
            process.stdin.write(_frame(request))
            await process.stdin.drain()
            while True:
                [length] = _LENGTH.unpack(await process.stdout.readexactly(_LENGTH.size))
                reply = pickle.loads(await process.stdout.readexactly(length))
                if not isinstance(reply, Activity):
                    break
                self._listener(reply)
        except (asyncio.IncompleteReadError, ConnectionError):
            await self._end()
            raise WorkerError("the worker process crashed") from None
        except Exception:
            await self._end()  # Or the next call would read this one's reply.
            raise
        if isinstance(reply, DacError):
            raise reply
        return reply


async def _spawn() -> asyncio.subprocess.Process:
    pipe = asyncio.subprocess.PIPE
    try:
        # -P keeps a dac.py in the user's folder from being imported in place of this package.
        return await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-c", "import dac.worker as w; w.serve()",
            stdin=pipe, stdout=pipe, limit=1 << 22, **_OWN_GROUP,
        )  # fmt: skip
    except OSError as error:
        raise WorkerError(f"the worker process could not start ({cause(error)})") from error


def _frame(message: object) -> bytes:
    data = pickle.dumps(message)
    return _LENGTH.pack(len(data)) + data


_parent: BinaryIO | None = None


def _send(message: object) -> None:
    if _parent:
        try:
            _parent.write(_frame(message))
            _parent.flush()
        except OSError:
            os._exit(1)


def announce(label: str, fraction: float | None = None) -> None:
    """From inside a call: tell the parent's listener what is going on."""
    _send(Activity(label, fraction))


def _listen(pipe: BinaryIO, requests: queue.SimpleQueue[bytes]) -> None:
    """The pipe ends when the parent does, on any system and however early."""
    try:
        while header := pipe.read(_LENGTH.size):
            requests.put(pipe.read(*_LENGTH.unpack(header)))
    finally:
        os._exit(1)


def serve() -> None:
    global _parent
    pipe, _parent = own_pipes()
    if hasattr(os, "nice"):
        os.nice(10)  # The writer's editor comes first.
    requests = queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=[pipe, requests], daemon=True).start()
    while True:
        try:
            function, arguments = pickle.loads(requests.get())
            _send(function(*arguments))
        except DacError as error:
            _send(error)
        except Exception as error:
            _send(WorkerError(cause(error)))
