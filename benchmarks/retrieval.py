"""Is a labelled rationale among the passages? python benchmarks/retrieval.py SETS"""

import re
import sys
from functools import cache
from pathlib import Path

import corpus
from dac.evidence.index import WORDS, Hit, Index
from dac.experiments.cases import load_cases
from dac.experiments.metrics import bootstrap
from dac.experiments.sampling import choose
from dac.judges.local.hearing import WIDE


def letters(text: str) -> str:
    return re.sub(r"\W+", "", text.lower())


def holds(hit: Hit, rationale: str) -> bool:
    """All of it, or a unit that is at least half of it."""
    wanted = letters(rationale)
    units = (letters(hit.source.reading([unit])) for unit in hit.units)
    part = any(unit in wanted and 2 * len(unit) >= len(wanted) for unit in units)
    return bool(wanted) and (part or wanted in letters(hit.reading))


def main(sets: Path) -> None:
    index = cache(lambda text: Index([corpus.source(text)]))
    for name, half in ("scifact", None), ("wice", None), ("contractnli", "test"):
        cases = choose(load_cases(sets / f"{name}.jsonl.gz"), half)
        cases = [case for case in cases if getattr(case, "rationale", None)]
        for words in WIDE, WORDS:
            found = [
                any(
                    holds(hit.within(words), rationale)
                    for hit in index(case.document).search(case.draft)
                    for rationale in case.rationale
                )
                for case in cases
            ]
            groups = [case.group for case in cases]
            rate = bootstrap(groups, [(1, f) for f in found], lambda t: {"": t[:, 1] / t[:, 0]})[""]
            interval = f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})"
            print(f"{name}, {len(cases)} cases, {words} words: {interval}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
