"""The language server on a book-sized project: python benchmarks/editor.py SETS"""

import asyncio
import re
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

import corpus
from dac.models.catalogue import models_folder
from dac.settings import load_settings

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.lsp import editor

DRAFT = "draft.md"
IDLE = 20  # Seconds, in place of the default wait, which would only make this slower.


def memory() -> float:
    """Megabytes resident in the server and its workers."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6


def write_project(sets: Path, folder: Path) -> list[str]:
    summaries = corpus.summaries(sets, 420)
    claims = [claim for _, own in summaries for claim in own]
    text = "\n\n".join(" ".join(own) for _, own in summaries)
    # The articles' own openings make up the length.
    for case, _ in summaries:
        if len(text.split()) < 10_000:
            text += "\n\n" + " ".join(case.evidence.split()[:150])
    (folder / DRAFT).write_text(re.sub(r"[*_`#\[\]$]", "", text), "utf-8")
    (folder / "draft.evidence").mkdir()
    sources = [case.evidence for case, _ in summaries]
    sources += corpus.documents(sets, 1000 - sum(len(s.split()) for s in sources) // corpus.PAGE)
    for n, source in enumerate(sources):
        (folder / "draft.evidence" / f"{n}.txt").write_text(source, "utf-8")
    print(f"{len(text.split()):,} words against {len(sources)} sources")
    return claims


async def first_check(client) -> None:
    start, peak, waits = time.perf_counter(), 0.0, []
    client.open(DRAFT)
    word = client.text(DRAFT).split()[3]
    while not (status := client.status(DRAFT)) or status.state == "checking":
        for ask in client.hover, client.actions:
            asked = time.perf_counter()
            await ask(DRAFT, word)
            waits.append(time.perf_counter() - asked)
        peak = max(peak, memory())
        await asyncio.sleep(0.25)
    print(f"First check: {time.perf_counter() - start:.0f} s, {status.counts}")
    print(
        f"Hover and code actions: 95% within {statistics.quantiles(waits, n=20)[-1] * 1000:.0f} ms"
    )
    print(f"Memory while checking: {peak:.0f} MB")


async def edits(client, claims: list[str]) -> None:
    def findings() -> int:
        status = client.status(DRAFT)
        return sum(status.counts) if status.version == client.versions[client.uri(DRAFT)] else 0

    own, whole = [], []
    for claim in [c for c in claims if c in client.text(DRAFT) and " the " in c][:30]:
        start, before = time.perf_counter(), findings()
        # An edit drops the sentence's finding, so the count is back when the new one is shown.
        client.replace(DRAFT, claim, claim.replace(" the ", " the same ", 1))
        await client.until(lambda before=before: findings() >= before)
        own.append(time.perf_counter() - start)
        await client.settled(DRAFT)
        whole.append(time.perf_counter() - start)
    print(f"An edited sentence: median {statistics.median(own):.2f} s, most {max(own):.2f} s")
    print(f"  and the rest of the draft: median {statistics.median(whole):.2f} s")


async def main(sets: Path, folder: Path, cache: Path) -> None:
    claims = write_project(sets, folder)
    (cache / "models").symlink_to(models_folder(load_settings()))
    env = {"DAC_CACHE_DIR": str(cache), "DAC_IDLE_SECONDS": str(IDLE)}
    start = time.perf_counter()
    async with editor(folder, real=True, env=env, debounce=0) as client:
        print(f"Start and initialize: {time.perf_counter() - start:.2f} s")
        await first_check(client)
        await edits(client, claims)
        await asyncio.sleep(IDLE + 10)
        print(f"Memory when idle: {memory():.0f} MB")
    start = time.perf_counter()
    async with editor(folder, real=True, env=env) as client:
        await client.checked(DRAFT)
        print(f"Reopening: {time.perf_counter() - start:.2f} s, {await client.run('dac.stats')}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as cache:
        asyncio.run(main(Path(sys.argv[1]), Path(project), Path(cache)))
