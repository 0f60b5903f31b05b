"""Figures for a manifest, from signals on documents that the heads never saw."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from dac.judges.local import policy
from dac.judges.local.signals import Signals
from dac.models.manifest import Manifest
from training.rows import Row


def measures(rows: Sequence[Row], signals: Sequence[Signals], manifest: Manifest) -> str:
    outcomes = [policy.decide(s, manifest) for s in signals]
    got = np.array(["skipped" if o.framing else o.verdict.value for o in outcomes])
    label = np.array([row.example.label for row in rows])
    sure = np.array([outcome.confidence for outcome in outcomes])
    right = np.array([policy.chances(s, manifest)["right"] for s in signals])
    flagged, red = np.isin(got, ["contradicted", "doubtful"]), got == "contradicted"
    rates = {
        "wrong: flagged": flagged[label == "wrong"],
        "wrong: red": red[label == "wrong"],
        "wrong or absent: passed": np.isin(got, ["supported", "skipped"])[
            np.isin(label, ["wrong", "absent"])
        ],
        "right: supported": (got == "supported")[label == "right"],
        "right: flagged": flagged[label == "right"],
        "not wrong: red": red[label != "wrong"],
        "no claim: skipped": (got == "skipped")[label == "none"],
    }
    said = [f"{name} {hits.mean():.1%}" for name, hits in rates.items() if len(hits)]
    claims = label != "none"
    said.append(f"AUROC {roc_auc_score(label[claims] == 'right', right[claims]):.3f}")
    meant = {"contradicted": label == "wrong", "doubtful": label == "wrong"}
    meant |= {"supported": label == "right", "unsupported": label != "right"}
    calibration = [
        f"{verdict} {sure[got == verdict].mean():.0%} sure, {truth[got == verdict].mean():.0%} so"
        for verdict, truth in meant.items()
        if (got == verdict).any()
    ]
    return f"{len(rows)} sentences. {'; '.join(said)}\n    {'; '.join(calibration)}"
