"""Scores with 95% bootstrap intervals. A failed case counts as a wrong answer."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz.distance import Levenshtein

from dac.experiments.cases import Case, Pair
from dac.experiments.runner import Outcome
from dac.findings import Verdict

Positive = Literal["not-supported", "flagged", "contradicted"]
Array = NDArray[np.float64]

FAILED = "failed"
_RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    """None stands for what is undefined, such as precision when nothing was predicted."""

    value: float | None
    low: float | None
    high: float | None


def bootstrap(
    groups: Sequence[str], rows: ArrayLike, measure: Callable[[Array], dict[str, Array]]
) -> dict[str, Estimate]:
    """Resample whole groups. `rows` has one entry a case; `measure` gets one total a resample."""
    values = np.asarray(rows, np.float64)
    names, index = np.unique(groups, return_inverse=True)
    totals = np.zeros((len(names), *values.shape[1:]))
    np.add.at(totals, index, values)
    random = np.random.default_rng(0)
    draws = (totals[random.integers(len(names), size=len(names))] for _ in range(_RESAMPLES))
    with np.errstate(invalid="ignore"):
        measured = measure(np.array([totals.sum(0), *(draw.sum(0) for draw in draws)]))
    return {name: _estimate(series, len(names)) for name, series in measured.items()}


def _estimate(series: Array, groups: int) -> Estimate:
    if np.isnan(series[0]):
        return Estimate(None, None, None)
    if groups < 2:
        return Estimate(float(series[0]), None, None)
    return Estimate(*map(float, (series[0], *np.nanpercentile(series[1:], [2.5, 97.5]))))


def predicts(answer: str, positive: Positive) -> bool:
    """Whether the answer says that something is wrong with the draft."""
    if positive == "not-supported":
        return answer != Verdict.SUPPORTED
    return answer == Verdict.CONTRADICTED or (positive == "flagged" and answer == Verdict.DOUBTFUL)


def classification(
    cases: Sequence[Case], outcomes: Sequence[Outcome], positive: Positive = "not-supported"
) -> dict[str, Estimate]:
    """A case is truly positive unless it is labelled supported."""
    domains = sorted({case.domain for case in cases})
    rows = np.zeros((len(cases), len(domains), 2, 2))
    for row, case, outcome in zip(rows, cases, outcomes, strict=True):
        truth = case.label != "supported"
        predicted = not truth if outcome.error else predicts(outcome.answer, positive)
        row[domains.index(case.domain), int(truth), int(predicted)] = 1
    return bootstrap([case.group for case in cases], rows, _rates)


def _rates(counts: Array) -> dict[str, Array]:
    """The axes of `counts` are resample, domain, truth and prediction."""
    (tn, fp), (fn, tp) = counts.sum(1).transpose(1, 2, 0)
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    # Each class's recall is averaged over the domains that have a case of that class.
    recalls = counts.diagonal(axis1=2, axis2=3) / counts.sum(3)
    means = np.nansum(recalls, 1) / np.isfinite(recalls).sum(1)
    return {
        "accuracy": (tp + tn) / (tp + tn + fp + fn),
        "balanced_accuracy": means.mean(1),
        "precision": precision,
        "recall": recall,
        "f1": 2 * tp / (2 * tp + fp + fn),
        # The paper's G-mean, not the usual one of the two recalls.
        "g_mean": np.where(recall == 0, 0, np.sqrt(precision * recall)),
    }


def exactness(pairs: Sequence[Pair], outcomes: Sequence[Outcome]) -> dict[str, Estimate]:
    distances = [
        Levenshtein.distance(str(pair.a * pair.b), outcome.answer)
        for pair, outcome in zip(pairs, outcomes, strict=True)
    ]
    return bootstrap(
        [pair.group for pair in pairs],
        [(1, distance == 0, distance) for distance in distances],
        lambda t: {"accuracy": t[:, 1] / t[:, 0], "edit_distance": t[:, 2] / t[:, 0]},
    )


def verdicts_by_label(
    cases: Sequence[Case], outcomes: Sequence[Outcome]
) -> dict[str, Counter[str]]:
    table: dict[str, Counter[str]] = {}
    for case, outcome in zip(cases, outcomes, strict=True):
        table.setdefault(case.label, Counter())[FAILED if outcome.error else outcome.answer] += 1
    return dict(sorted(table.items()))
