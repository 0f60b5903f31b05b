"""Do 50 unrelated sources change a verdict? python benchmarks/distractors.py SETS"""

import asyncio
import random
import sys
from contextlib import aclosing
from pathlib import Path

import corpus
from dac.experiments.metrics import bootstrap
from dac.experiments.product import check_case
from dac.experiments.sampling import choose
from dac.settings import load_settings
from dac.verify.checker import Checker

SENTENCES = 300


async def main(sets: Path) -> None:
    # News among news: unrelated, but with the same vocabulary.
    articles = list(dict.fromkeys(c.evidence for c in corpus.cases(sets, "halueval_summary")))
    extra = {f"{n}.txt": text for n, text in enumerate(random.Random(0).sample(articles, 50))}
    groups, changed = [], []
    async with aclosing(Checker(load_settings())) as checker:
        for case in choose(corpus.cases(sets, "ragtruth_summary"), "test"):
            if len(changed) >= SENTENCES:
                break
            alone = await check_case(checker, case.draft, case.sources)
            among = await check_case(checker, case.draft, case.sources | extra)
            verdicts = {finding.span: finding.verdict for finding in among.findings}
            for one in alone.findings:
                groups.append(case.group)
                changed.append((1, one.verdict is not verdicts.get(one.span)))
    rate = bootstrap(groups, changed, lambda totals: {"": totals[:, 1] / totals[:, 0]})[""]
    print(f"{len(changed)} verdicts, changed: {rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
