"""How time grows with ten times the input: python benchmarks/growth.py [NAME...]

Each size runs in a new process, as words and paragraphs are remembered. No case needs the model:
every claim repeats a sentence of its source.
"""

import asyncio
import random
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from dac.drafts.draft import read_draft
from dac.evidence import readers
from dac.review import Choice, Review
from dac.settings import Settings
from dac.verify.plan import Request
from dac_server.cli.checking import check_all

Work = Callable[[], object]


def sentences(count: int) -> list[str]:
    """Alike in form, as a register's are, which is the hard case for telling them apart."""
    chance = random.Random(count)

    def name() -> str:
        return "".join(chance.choice("bdgklmnprst") + chance.choice("aeiou") for _ in range(4))

    return [
        f"The {name()} depot at {name().title()} shipped {chance.randrange(100, 999)} crates."
        for _ in range(count)
    ]


def check(folder: Path, path: Path) -> Work:
    def work() -> None:
        flags = Settings(cache_dir=folder / ".cache")
        run = asyncio.run(check_all([Request(path, flags=flags)], flags, False))
        assert run.code == 0, run.reports[0]

    return work


def posts(folder: Path, count: int) -> Work:
    """One-line posts that all share as many sources."""
    (folder / "dac.toml").write_text('[[drafts]]\nmatch = "posts/*"\nevidence = "sources"\n')
    for kind in "posts", "sources":
        (folder / kind).mkdir()
        for n, text in enumerate(sentences(count)):
            (folder / kind / f"{n}.{'md' if kind == 'posts' else 'txt'}").write_text(text)
    return check(folder, folder)


def approving(folder: Path, count: int) -> Work:
    draft = read_draft(folder / "draft.md", "\n\n".join(sentences(count)))
    choices = [Choice(draft.path, claim.span, "approve") for claim in draft.claims]
    return lambda: Review([draft], {}).record(choices, "A reviewer")


def reloading(folder: Path, count: int) -> Work:
    """After an edit to every tenth sentence."""
    approving(folder, count)()
    edited = (s if n % 10 else s.replace("crates", "sacks") for n, s in enumerate(sentences(count)))
    draft = read_draft(folder / "draft.md", "\n\n".join(edited))
    spans = [claim.span for claim in draft.claims]

    def work() -> object:
        review = Review([draft], {})
        return [review.standing(draft.path, span) for span in spans]

    return work


def splitting(piece: str) -> Callable[[Path, int], Work]:
    def case(folder: Path, count: int) -> Work:
        text = f"It began here. The list has {piece * count} in it. It ended there."
        return lambda: read_draft(folder / "draft.txt", text).claims

    return case


def reading(name: str, text: Callable[[int], str]) -> Callable[[Path, int], Work]:
    return lambda folder, count: lambda: readers.read(text(count).encode(), folder / name)


def rows(count: int) -> str:
    return "Depot,Crates,Year\n" + "".join(f"Depot {n},{n % 977},2024\n" for n in range(count))


def wide(count: int) -> str:
    header = ",".join(f"Column {n}" for n in range(count))
    return header + "".join(f"\nDepot {n},{n}" for n in range(count))


def nested(count: int) -> str:
    return "".join(f"<div>{text}" for text in sentences(count)) + "</div>" * count


CASES = {
    "posts": (posts, 40),
    "approving": (approving, 250),
    "reloading": (reloading, 250),
    "rows": (reading("table.csv", rows), 5000),
    "long": (reading("table.csv", rows), 120_000),  # Such a table is left in its text.
    "wide": (reading("table.csv", wide), 300),
    "nested": (reading("page.html", nested), 900),
    "dittos": (splitting('" '), 2000),
    "brackets": (splitting(") "), 2000),
}


def seconds(name: str, count: int) -> float:
    case = CASES[name][0]
    for size in 3, count:  # The first loads what is imported on demand.
        with tempfile.TemporaryDirectory() as folder:
            work = case(Path(folder).resolve(), size)
            start = time.perf_counter()
            work()
            taken = time.perf_counter() - start
    return taken


def main(names: list[str]) -> None:
    for name in names or CASES:
        count = CASES[name][1]
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            small, large = (
                min(pool.submit(seconds, name, size).result() for _ in range(3))
                for size in (count, 10 * count)
            )
        print(f"{name}: {small:.3f} s for {count:,}, {large:.3f} s for ten times as many", end="")
        print(f": {large / small:.1f}x", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
