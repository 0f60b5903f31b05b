"""Nobody waits for another's long work. Each test holds that work up, so none is timed."""

import asyncio
import time
from contextlib import aclosing

from dac.evidence import library
from dac.settings import load_settings
from dac.verify.checker import Checker
from dac.verify.plan import Request
from support import write
from support.page import STAFF
from support.scripted import ScriptedJudge


async def test_a_scan_that_is_being_read_holds_up_no_other_draft(tmp_path, monkeypatch):
    files = {"a.md": STAFF, "a.evidence/scan.txt": "?", "b.md": STAFF, "b.evidence/s.txt": STAFF}
    write(tmp_path, files)
    begun, run = asyncio.Event(), library.Library.run

    async def slow_on_scans(self, function, data, path):
        if path.name == "scan.txt":
            begun.set()
            return await run(self, time.sleep, 3600)
        return await run(self, function, data, path)

    monkeypatch.setattr(library.Library, "run", slow_on_scans)
    async with aclosing(Checker(load_settings(), judge=ScriptedJudge())) as checker:
        scan = asyncio.create_task(checker.check(Request(tmp_path / "a.md")))
        await begun.wait()
        async with asyncio.timeout(240):
            assert (await checker.check(Request(tmp_path / "b.md"))).verdict == "supported"
        assert scan.cancel()


class OneModel(ScriptedJudge):
    """Once all books are under way, a claim stays with the model until the edit has asked."""

    def __init__(self, books):
        super().__init__()
        self.books, self.held = books, None
        self.edit_waits, self.holding = asyncio.Event(), asyncio.Event()

    async def weigh(self, statement, search):
        if statement.text == STAFF:
            self.edit_waits.set()
        await search.give_way(False)
        if not self.held and self.asked.count("The firm employs 101 people.") == self.books:
            self.held = len(self.asked)
            self.holding.set()
            await self.edit_waits.wait()
            for _ in range(10):  # It takes a few turns of the loop to join the queue.
                await asyncio.sleep(0)
        return await super().weigh(statement, search)


async def test_an_edit_waits_for_one_sentence_however_many_books_are_ahead(tmp_path):
    book = "\n\n".join(f"The firm employs {n} people." for n in range(100, 140))
    write(tmp_path, {f"{n}.md": book for n in range(4)} | {"edit.md": STAFF, "s.txt": STAFF})
    judge = OneModel(books=4)
    async with aclosing(Checker(load_settings(), judge=judge)) as checker:

        def check(name):
            return checker.check(Request(tmp_path / name, evidence=[tmp_path / "s.txt"]))

        books = asyncio.gather(*(check(f"{n}.md") for n in range(4)))
        await judge.holding.wait()
        await check("edit.md")
        assert all(len(report.findings) == 40 for report in await books)
    assert judge.asked.index(STAFF) == judge.held + 1


async def test_a_cancelled_check_gives_its_turn_back(tmp_path):
    book = "\n\n".join(f"The firm employs {n} people." for n in range(100, 140))
    write(tmp_path, {"a.md": book, "b.md": STAFF, "s.txt": STAFF})
    judge, evidence = OneModel(books=1), [tmp_path / "s.txt"]
    async with aclosing(Checker(load_settings(), judge=judge)) as checker, asyncio.timeout(240):
        holder = asyncio.create_task(checker.check(Request(tmp_path / "a.md", evidence=evidence)))
        await judge.holding.wait()
        holder.cancel()
        assert (await checker.check(Request(tmp_path / "b.md", evidence=evidence))).complete
