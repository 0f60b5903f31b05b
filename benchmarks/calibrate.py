"""Fit `confidence` on the dev half, and score it on the test half.

python benchmarks/calibrate.py ragtruth_sentences.jsonl scifact.jsonl.gz

The sets must have one claim a case. Copy the curves into dac/judges/local/confidence.py.
"""

import asyncio
import sys
from contextlib import aclosing
from pathlib import Path

import numpy as np

from dac.experiments.cases import load_cases
from dac.experiments.product import check_case
from dac.experiments.sampling import half_of
from dac.findings import Verdict
from dac.judges.local.confidence import CURVES, logit
from dac.settings import load_settings
from dac.verify.checker import Checker

# The labels under which each verdict counts as right.
RIGHT = {
    Verdict.CONTRADICTED: {"contradicted"},
    Verdict.DOUBTFUL: {"contradicted", "unsupported"},
    Verdict.UNSUPPORTED: {"unsupported"},
    Verdict.SUPPORTED: {"supported"},
}


async def collect(paths: list[Path]) -> list[tuple[str, Verdict, float, bool]]:
    rows = []
    async with aclosing(Checker(load_settings())) as checker:
        for case in (case for path in paths for case in load_cases(path)):
            report = await check_case(checker, case.draft, case.sources, case.context)
            if len(report.findings) == 1 and (found := report.findings[0]).confidence is not None:
                slope, intercept = CURVES[found.verdict]
                raw = (logit(found.confidence) - intercept) / slope
                rows.append(
                    (half_of(case.group), found.verdict, raw, case.label in RIGHT[found.verdict])
                )
    return rows


def fit(raw: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Logistic regression by Newton's method, held back a little, as some verdicts are rare."""
    x = np.column_stack([raw, np.ones(len(raw))])
    weights = np.zeros(2)
    for _ in range(50):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = x.T * (p * (1 - p)) @ x + np.eye(2)
        weights += np.linalg.solve(curvature, x.T @ (right - p) - weights)
    if weights[0] < 0.01:  # A higher score must not lower the confidence: fall back on the rate.
        weights = np.array([0.01, logit((right.sum() + 1) / (len(right) + 2)) - 0.01 * raw.mean()])
    return weights


def main(paths: list[Path]) -> None:
    rows = asyncio.run(collect(paths))
    predicted, observed = [], []
    for verdict in RIGHT:
        dev, test = (
            np.array([r[2:] for r in rows if r[:2] == (h, verdict)]) for h in ("dev", "test")
        )
        slope, intercept = fit(dev[:, 0], dev[:, 1])
        chances = 1 / (1 + np.exp(-slope * test[:, 0] - intercept))
        print(
            f"Verdict.{verdict.name}: ({slope:.3f}, {intercept:.3f}),  "
            f"test: {len(test)} claims, confidence {chances.mean():.0%}, "
            f"right {test[:, 1].mean():.0%}"
        )
        predicted += list(chances)
        observed += list(test[:, 1])
    gaps = np.bincount((np.array(predicted) * 10).astype(int), np.subtract(predicted, observed))
    print(f"Expected calibration error, ten bins: {abs(gaps).sum() / len(predicted):.1%}")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
