"""What comes first in a long check."""

import asyncio
from contextlib import aclosing

from dac.findings import Finding, Span
from dac.settings import load_settings
from dac.verify.agenda import Attention
from dac.verify.checker import Checker
from dac.verify.plan import Request, prepare
from support import write
from support.scripted import ScriptedJudge

LINES = [f"The ferry carried {n} passengers." for n in range(100, 400)]


class Slow(ScriptedJudge):
    """Settles multiples of 100 at a look, and finds fault with those of 70."""

    def __init__(self, concurrency=1):
        super().__init__()
        self.concurrency, self.busy, self.beside = concurrency, set(), {}

    async def weigh(self, statement, search):
        if (number := int(statement.text.split()[3])) % 100:
            await search.give_way(number % 70 == 0)
        self.busy.add(number)
        for _ in range(5):
            await asyncio.sleep(0.001)
            self.beside.setdefault(number, set()).update(self.busy - {number})
        self.busy.remove(number)
        return await super().weigh(statement, search)


async def order(folder, judge, look=lambda plan, done: None):
    write(folder, {"a.md": "\n\n".join(LINES), "a.evidence/s.txt": LINES[0]})
    plan, done = prepare(Request(folder / "a.md")), []
    async with aclosing(Checker(load_settings(), judge=judge)) as checker:
        async for result in checker.run(plan, lambda: look(plan, done)):
            if isinstance(result, Finding):
                done.append(int(result.text.split()[3]))
    assert [finding.text for finding in result.findings] == LINES
    return done


def at(plan, number, first, last):
    spans = {100 + n: claim.span for n, claim in enumerate(plan.claims)}
    return Attention(plan.path, spans[number].start + 1, Span(spans[first].start, spans[last].end))


async def test_what_code_settles_comes_first_and_then_what_it_suspects(tmp_path, read_in_process):
    done = await order(tmp_path, Slow())
    assert done[:10] == [100, 200, 300, 140, 210, 280, 350, 101, 102, 103]


async def test_the_cursor_and_the_screen_come_first_as_they_move(tmp_path, read_in_process):
    def look(plan, done):
        return at(plan, 251, 251, 253) if len(done) < 20 else at(plan, 251, 391, 393)

    done = await order(tmp_path, Slow(), look)
    assert done[:6] == [251, 252, 253, 300, 200, 100]
    assert {391, 392, 393} <= set(done[20:26])


async def test_what_is_on_screen_shares_the_judge_with_nothing_else(tmp_path, read_in_process):
    judge = Slow(concurrency=2)
    await order(tmp_path, judge, lambda plan, _: at(plan, 251, 251, 251))
    assert not judge.beside[251]
    assert any(judge.beside.values())


async def test_a_repeated_sentence_and_then_a_wrong_figure_come_first(tmp_path, model):
    draft = [
        "Most of the bridge is built of granite.",
        "Work on the bridge cost 14 million pounds.",
        "The tunnel is 12 kilometres long.",
    ]
    notes = f"The bridge is mostly granite. Work on the bridge cost 41 million pounds. {draft[2]}"
    write(tmp_path, {"a.md": " ".join(draft), "a.evidence/s.txt": notes})
    async with aclosing(Checker(load_settings())) as checker:
        results = [result async for result in checker.stream(Request(tmp_path / "a.md"))]
    assert [finding.text for finding in results[:-1]] == draft[::-1]
