"""SummEdits with less dividing: python benchmarks/undivided.py SETS SAMPLE"""

import asyncio
import sys
from contextlib import aclosing
from pathlib import Path

import corpus
from dac.errors import DacError
from dac.evidence.index import Index
from dac.experiments.cases import Case
from dac.experiments.metrics import classification
from dac.experiments.pipeline import product
from dac.experiments.runner import Outcome
from dac.experiments.sampling import choose
from dac.judges.judge import Statement
from dac.settings import load_settings
from dac.verify.checker import Checker


async def as_one_claim(checker: Checker, case: Case) -> Outcome:
    text = " ".join(case.draft.split())
    hits = Index([corpus.source(case.document)]).search(text)
    try:
        return Outcome((await checker.judge.weigh(Statement(text), hits)).verdict if hits else "")
    except DacError as error:
        return Outcome(error=str(error))


async def main(sets: Path, sample: int) -> None:
    cases = choose(corpus.cases(sets, "summedits"), "test", sample)
    ways = [
        ("clauses", product, True),
        ("sentences", product, False),
        ("none", as_one_claim, False),
    ]
    async with aclosing(Checker(load_settings())) as checker:
        for name, attempt, divides in ways:
            checker.judge.divides = divides
            outcomes = [await attempt(checker, case) for case in cases]
            score = classification(cases, outcomes)["balanced_accuracy"]
            red = classification(cases, outcomes, "contradicted")["recall"]
            print(
                f"Dividing into {name}: balanced accuracy {score.value:.1%} "
                f"({score.low:.1%} to {score.high:.1%}), wrong drafts contradicted {red.value:.1%}"
            )


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2])))
