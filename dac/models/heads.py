"""Our own heads, which read the states of a claim's tokens. Runs in the worker process."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from dac.findings import Span
from dac.models import manifest
from dac.models.runtime import States, chances
from dac.models.scorer import Scores

Array = NDArray[Any]
# Each is linear, with its bias last. `word` reads words, and the rest read claims.
Heads = dict[str, Array]

WORD_LAYERS = (18, 20, 23)
CLAIM_LAYERS = (20, 23)


@cache
def load(name: str) -> Heads | None:
    file = manifest.load(name).heads
    return load_file(manifest.FOLDER / file) if file else None


def word_features(states: States) -> tuple[list[Span], Array]:
    """For each word, the mean state of its tokens in a few layers."""
    words = list(dict.fromkeys(states.spans))
    share = np.array([[span == word for span in states.spans] for word in words], np.float32)
    share /= share.sum(1, keepdims=True)
    return words, np.hstack([share @ states.tokens[layer] for layer in WORD_LAYERS])


def claim_features(states: States, faults: Array, words: Array) -> Array:
    """The claim as a whole, and its most suspect words, since one wrong word is lost in a mean."""
    attention = np.exp(faults - faults.max())
    means = [states.tokens[layer].mean(0, dtype=np.float32) for layer in CLAIM_LAYERS]
    return np.hstack([states.summary, *means, attention @ words / attention.sum()])


def apply(head: Array, features: Array) -> Array:
    return np.asarray(features @ head[:-1] + head[-1])


def scores(states: States, heads: Heads | None) -> Scores:
    entailed, neutral, contradicted = chances(states.logits)
    if not np.isfinite(states.logits).all():
        raise ValueError("the model gave no number")
    if not (heads and states.spans):
        return Scores(entailed, neutral, contradicted)
    spans, words = word_features(states)
    faults = apply(heads["word"], words)
    claim = claim_features(states, faults, words)
    odds = {name: float(apply(head, claim)) for name, head in heads.items() if name != "word"}
    marked = tuple(zip(spans, faults.tolist(), strict=True))
    return Scores(entailed, neutral, contradicted, odds, marked)
