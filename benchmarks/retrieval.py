"""Is a labelled rationale among the passages? python benchmarks/retrieval.py SETS SAMPLE"""

import asyncio
import re
import sys
from functools import cache
from pathlib import Path

import corpus
from dac.cache import Cache
from dac.evidence.index import Hit, Index
from dac.experiments.cases import load_cases
from dac.experiments.metrics import bootstrap
from dac.experiments.sampling import choose
from dac.findings import Stats
from dac.judges.judge import Search, Statement
from dac.judges.local.premise import premises
from dac.judges.tables.lookup import TableEvidence
from dac.models.worker_scorer import WorkerScorer
from dac.settings import load_settings


def letters(text: str) -> str:
    return re.sub(r"\W+", "", text.lower())


def holds(hit: Hit, rationale: str) -> bool:
    """All of it, or a unit that is at least half of it."""
    wanted = letters(rationale)
    units = (letters(hit.source.reading([unit])) for unit in hit.units)
    part = any(unit in wanted and 2 * len(unit) >= len(wanted) for unit in units)
    return bool(wanted) and (part or wanted in letters(hit.source.reading(hit.units)))


async def main(sets: Path, sample: int) -> None:
    scorer = WorkerScorer(load_settings(), Cache(None), Stats(), lambda _: None)
    source = cache(corpus.source)
    for name in "scifact", "wice", "contractnli":
        cases = [c for c in load_cases(sets / f"{name}.jsonl.gz") if getattr(c, "rationale", None)]
        cases, found = choose(cases, "test", sample), []
        for case in cases:
            sources = [source(case.document)]
            search = Search(sources, Index(sources).search(case.draft))
            [premise] = await premises(Statement(case.draft), search, TableEvidence(), scorer)
            found.append((1, any(holds(premise.hit, rationale) for rationale in case.rationale)))
        groups = [case.group for case in cases]
        rate = bootstrap(groups, found, lambda totals: {"": totals[:, 1] / totals[:, 0]})[""]
        print(f"{name}, {len(cases)} cases: {rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})")
    await scorer.close()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2])))
