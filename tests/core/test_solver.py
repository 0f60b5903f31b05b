import asyncio
from contextlib import aclosing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dac import Solver


class Shout:
    """Upper-cases a string, and records how it was called."""

    def __init__(self, ways=2):
        self.ways = ways
        self.running = self.peak = 0
        self.solved = []

    def size(self, text):
        return len(text)

    async def divide(self, text):
        step = -(-len(text) // self.ways) or 1
        return await self.stage([text[n : n + step] for n in range(0, len(text), step)])

    async def solve(self, text):
        self.solved.append(text)
        return await self.stage(text.upper(), turns=ord(text[0]) % 5)

    async def merge(self, text, answers):
        return await self.stage("".join(answers))

    async def stage(self, result, turns=1):
        self.running += 1
        self.peak = max(self.peak, self.running)
        for _ in range(turns):
            await asyncio.sleep(0)
        self.running -= 1
        return result


class Gated(Shout):
    """Each letter is solved when the test gives its answer."""

    def __init__(self, text):
        super().__init__(len(text))
        self.gates = {letter: asyncio.get_running_loop().create_future() for letter in text}

    async def solve(self, text):
        self.solved.append(text)
        return await self.gates[text]


@given(st.text("abcde", max_size=40), st.integers(2, 5), st.integers(1, 4), st.integers(1, 6))
def test_answers_keep_their_order_within_the_bound(text, ways, threshold, bound):
    task = Shout(ways)
    solver = Solver(task, threshold=threshold, concurrency=bound)
    assert asyncio.run(solver.solve(text)) == text.upper()
    assert task.peak <= bound
    assert all(len(part) <= threshold for part in task.solved)


async def test_the_bound_is_used_and_earlier_parts_start_first():
    task = Shout(9)
    await Solver(task, concurrency=3).solve("dnxisDINS")
    assert (task.peak, "".join(task.solved)) == (3, "dnxisDINS")


@pytest.mark.parametrize("threshold", [None, 100])
async def test_the_root_is_always_divided_once(threshold):
    task = Shout()
    await Solver(task, threshold=threshold).solve("abcdef")
    assert task.solved == ["abc", "def"]


async def test_a_split_that_makes_no_progress_ends():
    task = Shout(ways=1)
    assert await Solver(task, threshold=1).solve("abc") == "ABC"
    assert task.solved == ["abc"]


async def test_answers_stream_as_they_come():
    task = Gated("ab")
    steps = Solver(task).steps("ab")
    task.gates["b"].set_result("2")
    first = await anext(steps)
    assert (first.path, first.problem, first.answer) == ((1,), "b", "2")
    task.gates["a"].set_result("1")
    assert [(step.path, step.answer) async for step in steps] == [((0,), "1"), ((), "12")]


async def test_closing_the_stream_cancels_the_work():
    task = Gated("abcd")
    task.gates["a"].set_result("A")
    async with aclosing(Solver(task, concurrency=2).steps("abcd")) as steps:
        await anext(steps)
    assert task.gates["b"].cancelled()
    assert "d" not in task.solved
    assert asyncio.all_tasks() == {asyncio.current_task()}


@pytest.mark.parametrize("streamed", [False, True])
async def test_an_error_arrives_as_itself_and_stops_the_rest(streamed):
    task, error = Gated("abcd"), ValueError("bad part")
    task.ways = 2
    error.__cause__ = reason = OSError()
    task.gates["c"].set_exception(error)
    solver = Solver(task, threshold=1)
    with pytest.raises(ValueError, match="bad part") as caught:
        await (anext(solver.steps("abcd")) if streamed else solver.solve("abcd"))
    assert caught.value.__cause__ is reason
    assert task.gates["a"].cancelled()
    assert asyncio.all_tasks() == {asyncio.current_task()}


def test_a_bound_of_zero_is_refused():
    with pytest.raises(ValueError, match="at least 1"):
        Solver(Shout(), concurrency=0)
