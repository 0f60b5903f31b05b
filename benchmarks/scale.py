"""How time grows with size: python benchmarks/scale.py SETS"""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import aclosing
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


def main(sets: Path) -> None:
    texts = corpus.documents(sets, 1000)
    corpus.source("Load the tokenizer. It takes a moment.")
    # Words are remembered, so the smaller size goes first and the two share no text.
    words = "\n\n".join(texts[::-1])
    sizes = [words[: len(words) // 11], words[len(words) // 11 :]]
    compare("Reading and indexing", *(timed(lambda t=t: Index([corpus.source(t)])) for t in sizes))
    drafts = [text.replace("e", "ee")[: len(text) // 2] for text in sizes]
    for name in "draft.md", "draft.txt":
        drafts = [text.replace("a", "aa", 5000)[: len(text)] for text in drafts]
        times = (timed(lambda t=t, n=name: read_draft(Path(n), t).claims) for t in drafts)
        compare(f"Splitting {name}", *times)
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
