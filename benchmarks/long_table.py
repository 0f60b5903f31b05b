"""Time and memory until a long CSV answers: python benchmarks/long_table.py [MEGABYTES]"""

import asyncio
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

from dac.cache import Cache
from dac.evidence.library import Library
from dac.findings import Stats
from dac.judges.judge import Statement
from dac.judges.tables.lookup import look_up

CLAIMS = [
    "Depot 417 shipped the most units.",
    "Order TX-0000900 was for 12 units.",
    "The North region shipped 5,000 units in total in 2021.",
]


def write(path: Path, megabytes: int) -> int:
    draw, rows = random.Random(0), 0
    with path.open("w", encoding="utf-8") as file:
        file.write("Order,Time,Depot,Region,Product,Units,Price,Weight (kg),Discount,Tax\n")
        while rows % 1000 or file.tell() < megabytes * 1e6:
            rows, depot = rows + 1, draw.randrange(3000)
            day = f"{draw.randint(2015, 2024)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}"
            figures = ",".join(f"{draw.uniform(1, 900):.2f}" for _ in range(4))
            file.write(
                f"TX-{rows:07},{day} 09:{draw.randrange(60):02}:00,Depot {depot},"
                f"{('North', 'South', 'East', 'West')[depot % 4]},"
                f"{draw.choice(['Rope', 'Net', 'Buoy'])},{draw.randint(1, 500)},{figures}\n"
            )
    return rows


async def main(megabytes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        print(f"{write(path := Path(folder, 'orders.csv'), megabytes):,} rows")
        library, start = Library(Cache(Path(folder)), Stats(), lambda _: None), time.monotonic()
        opened = await library.open([path])
        await library.close()
        print(f"Read after {time.monotonic() - start:.1f} s")
        for claim in CLAIMS:
            opened.index.search(claim)
            look_up(Statement(claim), list(opened.sources.values()))
            print(f"Searched and looked up after {time.monotonic() - start:.1f} s: {claim}")
    for name, who in (("dac", resource.RUSAGE_SELF), ("its reader", resource.RUSAGE_CHILDREN)):
        print(f"Peak memory of {name}: {resource.getrusage(who).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 100))
