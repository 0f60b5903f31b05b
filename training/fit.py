"""Fit the heads and policies, and write them into the package: python -m training.fit WORK"""

import asyncio
import sys
from collections.abc import Sequence
from pathlib import Path

from safetensors.numpy import save_file

from dac.judges.local.judge import LocalJudge
from dac.judges.local.measure import Measurement
from dac.judges.local.signals import Signals
from dac.models import heads as model_heads
from dac.models.heads import Heads
from dac.models.manifest import FOLDER, Manifest
from training import heads, policy, report, rows
from training.rows import FOLDS, Row
from training.scorer import KeptStates


def measured(row: Row, fitted: Heads | None) -> Measurement:
    return Measurement(row.premise, model_heads.scores(row.states, fitted))


def fit_policy(
    every: list[Row], by_fold: Sequence[Heads | None], names: list[str], scorer: KeptStates
) -> Manifest:
    """Fixes cost a call each, so they are tried for our rows only, which set the thresholds."""
    first = [measured(row, by_fold[row.fold]) for row in every]
    judge = LocalJudge(scorer, policy.fit(every, [m.signals for m in first], names), None)

    async def with_fixes(row: Row, measurement: Measurement) -> Signals:
        if row.origin != "ours":
            return measurement.signals
        scorer.heads = by_fold[row.fold]
        return (await judge.try_fixes(measurement, row.search))[0]

    async def all_signals() -> list[Signals]:
        return [await with_fixes(*pair) for pair in zip(every, first, strict=True)]

    signals = asyncio.run(all_signals())
    manifest = policy.fit(every, signals, names)
    for origin in dict.fromkeys(row.origin for row in every):
        own = [n for n, row in enumerate(every) if row.origin == origin]
        print(origin, report.measures([every[n] for n in own], [signals[n] for n in own], manifest))
    return manifest


def save(manifest: Manifest, name: str) -> None:
    (FOLDER / f"{name}.json").write_text(manifest.model_dump_json(indent=1) + "\n", "utf-8")


def main(work: Path) -> None:
    scorer = KeptStates(work)
    every = rows.load(work, scorer)
    by_fold = [heads.fit([row for row in every if row.fold != n]) for n in range(FOLDS)]
    print("With heads")
    manifest = fit_policy(every, by_fold, policy.ALL, scorer)
    # The mean of the folds' heads gives scores on the scale that the policy was fitted to.
    mean = {name: sum(fitted[name] for fitted in by_fold) / FOLDS for name in by_fold[0]}
    manifest.heads = "large.safetensors"
    save_file(mean, FOLDER / manifest.heads)
    save(manifest, "large")
    print("On the model's own scores")
    save(fit_policy(every, [None] * FOLDS, policy.PLAIN, scorer), "plain")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
