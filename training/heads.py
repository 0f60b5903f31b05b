"""Fit the heads: strongly regularised logistic regressions on the model's states."""

import random
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from dac.models import heads
from dac.models.heads import Heads
from training.rows import Row

KINDS = ("attribution", "status", "overclaim", "row", "direction")
WORD_C, CLAIM_C = 1e-3, 1e-3
_OTHER_WORDS = 5  # Sampled from each claim, since nearly all words are innocent.


def linear(features, labels, c: float, weights=None):
    """With the standardisation folded in, and the bias last."""
    features = np.array(features, np.float32)
    mean, scale = features.mean(0), features.std(0) + 1e-6
    features -= mean
    features /= scale
    model = LogisticRegression(C=c, tol=1e-3, max_iter=200).fit(features, labels, weights)
    slope = model.coef_[0] / scale
    return np.append(slope, model.intercept_[0] - slope @ mean).astype(np.float32)


def fit_words(rows: Sequence[Row]):
    features, labels, weights = [], [], []
    for row in (row for row in rows if row.found):
        if not (row.example.fault or row.example.label == "right"):
            continue
        spans, words = heads.word_features(row.states)
        guilty = [n for n, span in enumerate(spans) if row.is_at_fault(span)]
        others = [n for n in range(len(spans)) if n not in guilty]
        draw = random.Random(row.example.text)
        guilty, others = (draw.sample(ns, min(len(ns), _OTHER_WORDS)) for ns in (guilty, others))
        features += [words[n].copy() for n in guilty + others]
        labels += [True] * len(guilty) + [False] * len(others)
        # A long fault holds innocent words too, so each counts for less.
        weights += [len(guilty) ** -0.5 for _ in guilty] + [1] * len(others)
    return linear(features, labels, WORD_C, weights)


def claim_features(rows: Sequence[Row], word_head):
    features = []
    for row in rows:
        words = heads.word_features(row.states)[1]
        features.append(heads.claim_features(row.states, heads.apply(word_head, words), words))
    return np.array(features)


def fit(rows: Sequence[Row]) -> Heads:
    fitted = {"word": fit_words(rows)}
    features = claim_features(rows, fitted["word"])
    label = np.array([row.example.label for row in rows])
    kind = np.array([row.example.kind for row in rows])
    found = np.array([row.found for row in rows])
    ours = np.array([row.origin == "ours" for row in rows])
    # If search missed the passage, calling the claim right or wrong would teach a head to guess.
    tasks = {
        "support": (label == "right", (label != "none") & (found | (label != "right"))),
        "conflict": (label == "wrong", found | (label != "wrong")),
        "framing": (label == "none", np.ones(len(rows), bool)),
        **{name: (kind == name, (label == "wrong") & found & ours) for name in KINDS},
    }
    for name, (truth, used) in tasks.items():
        fitted[name] = linear(features[used], truth[used], CLAIM_C)
    return fitted
