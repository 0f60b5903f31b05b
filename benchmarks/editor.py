"""The language server, in turns with an earlier release: python benchmarks/editor.py SETS OLD

OLD is that release's `dac` program, with its model downloaded.
"""

import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

import corpus
import processes

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support import DAC, lsp

DRAFT = "draft.md"
CLAIMS, EDITS, STARTS = 50, 11, 5


@dataclass
class Side:
    name: str
    program: str
    pages: int
    folder: Path = Path()
    env: dict[str, str] = field(default_factory=dict)
    times: dict[str, list[float]] = field(default_factory=dict)

    def editor(self):
        lsp.DAC = self.program
        return lsp.editor(self.folder, real=True, env=self.env, debounce=0)

    def note(self, what: str, start: float) -> None:
        self.times.setdefault(what, []).append(time.perf_counter() - start)


def write_project(sets: Path, folder: Path, pages: int) -> list[str]:
    summaries = corpus.summaries(sets, CLAIMS)
    text = "\n\n".join(" ".join(own) for _, own in summaries)
    (folder / "draft.evidence").mkdir(parents=True)
    (folder / DRAFT).write_text(text := re.sub(r"[*_`#\[\]$]", "", text), "utf-8")
    sources = [case.evidence for case, _ in summaries]
    sources += corpus.documents(sets, pages - sum(len(s.split()) for s in sources) // corpus.PAGE)
    for n, source in enumerate(sources):
        (folder / "draft.evidence" / f"{n}.txt").write_text(source, "utf-8")
    return [claim for _, own in summaries for claim in own if claim in text and " the " in claim]


def initialize(side: Side) -> None:
    params = {"processId": None, "capabilities": {}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    start, pipe = time.perf_counter(), subprocess.PIPE
    command, env = [side.program, "lsp"], os.environ | side.env
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, env=env) as server:
        server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        assert server.stdout.readline().startswith(b"Content-Length")
        side.note("The reply to initialize", start)
        server.kill()


async def first_check(side: Side, client) -> None:
    start, peak = time.perf_counter(), 0.0
    client.open(DRAFT)
    while not (status := client.status(DRAFT)) or status.state == "checking":
        peak = max(peak, processes.memory(client._server.pid))
        await asyncio.sleep(0.5)
    side.note("The first check", start)
    print(f"{side.name}: at most {peak:.0f} MB, {status.counts}", flush=True)


async def edit(side: Side, client, claim: str) -> None:
    def shown() -> bool:
        """An edit drops the sentence's finding, so the count is back when the new one is shown."""
        status = client.status(DRAFT)
        current = status.version == client.versions[client.uri(DRAFT)]
        return current and (sum(status.counts) >= before or status.state != "checking")

    start, before = time.perf_counter(), sum(client.status(DRAFT).counts)
    client.replace(DRAFT, claim, claim.replace(" the ", " the same ", 1))
    await client.until(shown)
    side.note("An edited sentence", start)
    await client.settled(DRAFT)


async def main(sets: Path, old: str, folder: Path) -> None:
    sides = [Side("old", old, 1000), Side("new", DAC, 1000), Side("new, 100 pages", DAC, 100)]
    async with AsyncExitStack() as stack:
        clients = []
        for n, side in enumerate(sides):
            side.folder = folder / str(n)
            claims = write_project(sets, side.folder, side.pages)
            side.env = processes.cold(folder / f"cache-{n}") | {"DAC_IDLE_SECONDS": "3600"}
            clients.append(await stack.enter_async_context(side.editor()))
            await first_check(side, clients[-1])
        for claim in claims[:EDITS]:
            for side, client in zip(sides, clients, strict=True):
                await edit(side, client, claim)
    for side in sides * STARTS:
        initialize(side)
        start = time.perf_counter()
        async with side.editor() as client:
            await client.checked(DRAFT)
            side.note("Starting and reopening", start)
            assert (await client.run("dac.stats"))["judge_calls"] == 0
    for what in sides[0].times:
        print(
            what, *(f"{s.name}: {statistics.median(s.times[what]):.2f} s" for s in sides), sep="; "
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as project:
        asyncio.run(main(Path(sys.argv[1]), sys.argv[2], Path(project)))
