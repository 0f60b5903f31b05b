"""Fit the policy and its thresholds, on signals from heads that never saw the document."""

from collections.abc import Sequence
from dataclasses import fields

import numpy as np
from sklearn.linear_model import LogisticRegression

from dac.findings import Verdict
from dac.judges.local import policy
from dac.judges.local.signals import Signals
from dac.models.manifest import Manifest, Thresholds
from training.rows import Row

LIMITS = ("specific", "ocr", "unsure_cell", "mended")
OF_HEADS = ("support", "conflict", "fault", "framing")
ALL = [field.name for field in fields(Signals) if field.name not in LIMITS]
PLAIN = [name for name in ALL if name not in (*OF_HEADS, "relevance")]
# The most that may go wrong. Each is a little under its target, to allow for new documents.
FALSE_PASSES, FALSE_SKIPS, FALSE_FLAGS, FALSE_REDS = 0.034, 0.005, 0.07, 0.003


def _regression(features, labels, names: Sequence[str]):
    features = np.array(features, float)
    scale = np.maximum(features.std(0), 0.3)  # A rare signal gets no more freedom than others.
    model = LogisticRegression(C=0.3, max_iter=1000).fit(features / scale, labels)
    weights = [
        {"bias": round(bias, 4)} | dict(zip(names, (slope / scale).round(4).tolist(), strict=True))
        for slope, bias in zip(model.coef_, model.intercept_.tolist(), strict=True)
    ]
    return dict(zip(model.classes_.tolist(), weights, strict=False))


def fit(rows: Sequence[Row], signals: Sequence[Signals], names: Sequence[str]) -> Manifest:
    labels = [row.example.label for row in rows]
    weights = _regression([[getattr(s, name) for name in names] for s in signals], labels, names)
    least = Thresholds(supported=2, contradicted=2, doubtful=2, framing=2)
    manifest = Manifest(labels=weights, mended={"wrong": 1}, thresholds=least)
    if tried := [n for n, s in enumerate(signals) if s.mended is not None]:
        before = (policy.logit(policy.chances(signals[n], manifest)["wrong"]) for n in tried)
        features = [(odds, signals[n].mended) for odds, n in zip(before, tried, strict=True)]
        truth = [labels[n] == "wrong" for n in tried]
        [manifest.mended] = _regression(features, truth, ["wrong", "mended"]).values()
    for _ in range(2):  # Red depends on whether a fix passes, and so on the last threshold.
        _set_thresholds(rows, signals, manifest, skips="framing" in names)
    return manifest


def _set_thresholds(rows, signals, manifest: Manifest, skips: bool) -> None:
    """Each is the lowest at which its kind of mistake stays within its limit."""

    def lowest(name: str, labels: tuple[str, ...], is_mistake, limit: float) -> None:
        own = [
            s
            for row, s in zip(rows, signals, strict=True)
            if row.origin == "ours" and row.example.label in labels
        ]
        low, high = 0.0, 1.0
        while high - low > 0.002:
            setattr(manifest.thresholds, name, middle := (low + high) / 2)
            rate = np.mean([is_mistake(policy.decide(s, manifest)) for s in own])
            low, high = (low, middle) if rate <= limit else (middle, high)
        setattr(manifest.thresholds, name, round(high, 3))

    if skips:
        lowest("framing", ("right", "wrong", "absent"), lambda o: o.framing, FALSE_SKIPS)
    red = Verdict.CONTRADICTED
    lowest("contradicted", ("right", "absent", "none"), lambda o: o.verdict is red, FALSE_REDS)
    lowest("doubtful", ("right",), lambda o: o.verdict.flagged, FALSE_FLAGS)
    passed = Verdict.SUPPORTED
    lowest(
        "supported", ("wrong", "absent"), lambda o: o.verdict is passed or o.framing, FALSE_PASSES
    )
