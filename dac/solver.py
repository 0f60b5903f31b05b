"""Divide and conquer, as in Algorithms 1 and 2 of the paper."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

P = TypeVar("P")
A = TypeVar("A")


class Task(Protocol[P, A]):
    """The stages for problems of type `P` with answers of type `A`."""

    def size(self, problem: P, /) -> int: ...

    async def divide(self, problem: P, /) -> Sequence[P]: ...

    async def solve(self, problem: P, /) -> A: ...

    async def merge(self, problem: P, answers: Sequence[A], /) -> A:
        """`answers` are in the order that `divide` gave, whichever came in first."""
        ...


@dataclass(frozen=True)
class Step(Generic[P, A]):
    """A solved problem. `path` leads to it from the root, whose own path is empty."""

    path: tuple[int, ...]
    problem: P
    answer: A


class Solver(Generic[P, A]):
    """Divides the root once, or, given a `threshold`, until no problem is larger than that.

    At most `concurrency` stages run at a time, and earlier sub-tasks start first.
    """

    def __init__(
        self, task: Task[P, A], *, threshold: int | None = None, concurrency: int = 4
    ) -> None:
        if concurrency < 1:
            raise ValueError("concurrency must be at least 1")
        self._task = task
        self._threshold = threshold
        self._concurrency = concurrency

    async def solve(self, problem: P) -> A:
        return await self._run(problem, lambda _: None)

    async def steps(self, problem: P) -> AsyncGenerator[Step[P, A], None]:
        """Each answer as it comes, the root's last. Closing the stream cancels the work."""
        queue: asyncio.Queue[Step[P, A] | None] = asyncio.Queue()
        work = asyncio.create_task(self._run(problem, queue.put_nowait))
        work.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while step := await queue.get():
                yield step
            await work
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)

    async def _run(self, root: P, emit: Callable[[Step[P, A]], None]) -> A:
        # Held for one stage at a time: held across levels, it would deadlock.
        slots = asyncio.Semaphore(self._concurrency)

        async def conquer(problem: P, path: tuple[int, ...], divide: bool) -> A:
            if divide:
                async with slots:
                    parts = await self._task.divide(problem)
                answers = await conquer_all(parts, path, self._task.size(problem))
                async with slots:
                    answer = await self._task.merge(problem, answers)
            else:
                async with slots:
                    answer = await self._task.solve(problem)
            emit(Step(path, problem, answer))
            await asyncio.sleep(0)  # Stages that never wait would otherwise hold up the loop.
            return answer

        async def conquer_all(parts: Sequence[P], path: tuple[int, ...], size: int) -> list[A]:
            answers: dict[int, A] = {}
            waiting = enumerate(parts)

            # Were all parts started at once, each merge would queue behind every other divide.
            async def lane() -> None:
                for n, part in waiting:
                    # A part no smaller than its whole is solved as it is, or this would never end.
                    large = self._threshold is not None and (
                        self._threshold < self._task.size(part) < size
                    )
                    answers[n] = await conquer(part, (*path, n), large)

            try:
                async with asyncio.TaskGroup() as group:
                    for _ in range(min(self._concurrency, len(parts))):
                        group.create_task(lane())
            except ExceptionGroup as errors:
                first = errors.exceptions[0]
                raise first from first.__cause__
            return [answers[n] for n in range(len(parts))]

        return await conquer(root, (), True)
