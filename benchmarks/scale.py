"""How time grows with size: python benchmarks/scale.py SETS"""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import aclosing
from multiprocessing import get_context
from pathlib import Path

import corpus
from dac.drafts.draft import read_draft
from dac.evidence.index import Index
from dac.settings import Settings, load_settings
from dac.verify.checker import Checker
from dac.verify.plan import Request, prepare


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(what: str, small: float, large: float) -> None:
    print(f"{what}: {small:.2f} s, and {large:.2f} s at ten times the size: {large / small:.1f}x")


async def per_sentence(folder: Path, sets: Path, pages: int) -> float:
    summaries = corpus.summaries(sets, 40)
    texts = [case.evidence for case, _ in summaries]
    texts += corpus.documents(sets, pages - sum(len(t.split()) for t in texts) // corpus.PAGE)
    (folder / "draft.evidence").mkdir(parents=True)
    for n, text in enumerate(texts):
        (folder / "draft.evidence" / f"{n}.txt").write_text(text, "utf-8")
    draft = folder / "draft.txt"
    async with aclosing(Checker(load_settings(Settings(cache=False)))) as checker:
        # Reading the sources and loading the model happen once, so they are left out.
        await checker.check(Request(draft, "The parties shall keep the agreement secret."))
        draft.write_text("\n\n".join(" ".join(claims) for _, claims in summaries), "utf-8")
        plan = prepare(Request(draft))
        start = time.perf_counter()
        [report] = [result async for result in checker.run(plan)][-1:]
        assert report.complete, report.problems
        return (time.perf_counter() - start) / len(plan.claims)


def index(text: str) -> float:
    return timed(lambda: Index([corpus.source(text)]).search("moment"))


def split(text: str) -> float:
    return timed(lambda: read_draft(Path("draft.md"), text).claims)


def afresh(work: Callable[[str], float], texts: list[str]) -> float:
    """In a new process, because words and paragraphs are remembered."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pool.submit(work, "Load the tokenizer. It takes a moment.").result()
        return pool.submit(work, "\n\n".join(texts)).result()


def main(sets: Path) -> None:
    lines = [line for text in corpus.documents(sets, 1000) for line in text.splitlines() if line]
    for what, work in ("Reading and indexing", index), ("Splitting a draft", split):
        compare(f"{what}, 100 pages", afresh(work, lines[::10]), afresh(work, lines))
    with tempfile.TemporaryDirectory() as name:
        times = [asyncio.run(per_sentence(Path(name, str(n)), sets, n)) for n in (100, 1000)]
    compare("A sentence, with 100 pages of evidence", *times)
    command = [Path(sys.executable).with_name("dac"), "--help"]
    runs = [
        timed(lambda: subprocess.run(command, capture_output=True, check=True)) for _ in range(5)
    ]
    print(f"dac --help: {sorted(runs)[2]:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
