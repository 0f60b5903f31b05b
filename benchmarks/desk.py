"""A busy desk that is killed now and then, on loopback: python benchmarks/desk.py [SECONDS]

Twenty reviewers decide on 200 drafts, each about once a second. Meanwhile the real model checks a
book, an editor keeps changing one line, and the owner has the home page open.
"""

import json
import random
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import httpx2

import growth
import processes

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.desk import Desk, Visitor

DRAFTS, REVIEWERS, CLAIMS, KILLS = 200, 20, 20, 4


class Load:
    def __init__(self, desk: Desk) -> None:
        self.owner = owner = desk.visitor(desk.link)
        facts = growth.sentences(DRAFTS * CLAIMS)
        texts = ("\n\n".join(facts[n::DRAFTS]) for n in range(DRAFTS))
        self.drafts = [owner.upload({f"{n}.md": t, "s.txt": t}) for n, t in enumerate(texts)]
        shares = [self.drafts[n::REVIEWERS] for n in range(REVIEWERS)]
        self.reviewers = [
            (desk.member(owner, f"Reviewer {n}", "reviewer", *own), own)
            for n, own in enumerate(shares)
        ]
        source = "\n\n".join(facts[:1000])
        self.book = owner.upload(
            {"book.md": source.replace("shipped", "sent off"), "s.txt": source}
        )
        self.memo = owner.upload({"memo.md": "It is new.", "s.txt": "The bridge opened in 1932."})
        self.years = count(1000)
        self.acknowledged: dict[str, list[str]] = defaultdict(list)
        self.times: dict[str, list[float]] = defaultdict(list)
        self.failures = Counter[str]()
        self.stop = threading.Event()

    def repeat(self, work: Callable[[], None]) -> None:
        while not self.stop.is_set():
            try:
                work()
            except httpx2.TransportError:
                self.failures["cut off by a kill, and never acknowledged"] += 1
                self.stop.wait(1)

    def review(self, reviewer: Visitor, own: list[str], chance: random.Random) -> None:
        state = reviewer.checked(draft := chance.choice(own))
        for sentence in state["sentences"]:
            if self.stop.wait(chance.uniform(0.5, 1.5)):
                return
            action, start = chance.choice(["approve", "confirm"]), time.perf_counter()
            answer = reviewer.decide(draft, sentence["text"], action, state)
            if answer.status_code != 200:
                self.failures[answer.json()["error"]] += 1
                return
            self.times["A decision"].append(time.perf_counter() - start)
            self.acknowledged[draft] += answer.json()["ids"]

    def edit(self) -> None:
        start, line = time.perf_counter(), f"The bridge opened in {next(self.years)}."
        self.owner.upload({"memo.md": line}, of=self.memo)
        assert self.owner.checked(self.memo)["complete"]
        self.times["A one-line edit, until its verdict"].append(time.perf_counter() - start)
        self.stop.wait(3)

    def watch(self) -> None:
        start = time.perf_counter()
        self.owner.do("board")
        self.times["The home page"].append(time.perf_counter() - start)
        assert self.owner.do("review/draft", draft=self.book)["checking"]
        self.stop.wait(1.5)

    def lost(self, folder: Path) -> int:
        """Missing from the log on disk, or from the page."""
        lost = 0
        for draft, ids in self.acknowledged.items():
            log = (folder / f"{draft}.review.jsonl").read_text("utf-8")
            shown = json.dumps(self.owner.checked(draft))
            lost += sum(id not in log or id not in shown for id in ids)
        return lost


def main(seconds: float, folder: Path) -> None:
    (home := folder / "desk").mkdir()
    with Desk(home, scripted=False, **processes.cold(folder / "cache")) as desk:
        load, peak = Load(desk), 0.0
        works = [partial(load.review, *r, random.Random(n)) for n, r in enumerate(load.reviewers)]
        with ThreadPoolExecutor(REVIEWERS + 2) as pool:
            running = [pool.submit(load.repeat, work) for work in (*works, load.edit, load.watch)]
            for n in range(KILLS):
                time.sleep(seconds / KILLS)
                peak = max(peak, processes.memory(desk.process.pid))
                if n == KILLS - 1:
                    threading.Timer(0.5, load.stop.set).start()
                desk.crash()
            for work in running:
                work.result()
        lost, decided = load.lost(home), sum(map(len, load.acknowledged.values()))
    print(f"{decided} decisions on {len(load.acknowledged)} drafts, {KILLS} kills, {lost} lost")
    for what, times in load.times.items():
        middle, most = (
            statistics.median(times),
            statistics.quantiles(times, n=20, method="inclusive")[-1],
        )
        print(f"{what}: median {middle:.2f} s, 95% within {most:.2f} s, of {len(times)}")
    print(f"At most {peak:.0f} MB.", dict(load.failures))
    sys.exit(bool(lost))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(float(sys.argv[1]) if sys.argv[1:] else 180, Path(name))
