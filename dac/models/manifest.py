"""What was fitted for a model: its heads, and the policy that turns signals into a verdict."""

import hashlib
from functools import cache
from pathlib import Path

from pydantic import BaseModel

FOLDER = Path(__file__).with_name("manifests")
Weights = dict[str, float]  # By signal, with the intercept as "bias".


class Thresholds(BaseModel):
    """The least chance that each outcome needs."""

    supported: float
    contradicted: float
    doubtful: float
    framing: float


class Manifest(BaseModel):
    heads: str | None = None  # A file beside the manifest.
    labels: dict[str, Weights]  # For right, wrong, absent and none: a multinomial regression.
    mended: Weights  # The log-odds of wrong, once a fix has been tried.
    thresholds: Thresholds


@cache
def load(name: str) -> Manifest:
    return Manifest.model_validate_json((FOLDER / f"{name}.json").read_bytes())


def identity(name: str) -> str:
    """Differs whenever the heads do, so that their scores are not taken from the cache."""
    heads = load(name).heads
    return hashlib.sha256((FOLDER / heads).read_bytes()).hexdigest() if heads else ""
