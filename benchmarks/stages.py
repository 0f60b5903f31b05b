"""Where a first check's time goes: python benchmarks/stages.py DRAFT..."""

import sys
import time
from collections import Counter

import dac
from dac.worker import Worker

STAGES = {"_score": "model", "_rank": "reranker", "_extract": "reading", "_warm": "loading"}


def main(drafts: list[str]) -> None:
    seconds, exchange = Counter[str](), Worker._exchange

    async def timed(worker: Worker, request: tuple) -> object:
        start = time.perf_counter()
        try:
            return await exchange(worker, request)
        finally:
            seconds[STAGES[request[0].__name__]] += time.perf_counter() - start

    Worker._exchange = timed
    start = time.perf_counter()
    for draft in drafts:
        dac.check(draft, settings=dac.Settings(cache=False))
    whole = time.perf_counter() - start
    seconds["search, tables and the rest"] = whole - seconds.total()
    for stage, spent in seconds.most_common():
        print(f"{stage}: {spent:.1f} s, {spent / whole:.0%}")


if __name__ == "__main__":
    main(sys.argv[1:])
