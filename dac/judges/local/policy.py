"""From signals to a verdict. Pure: it knows no model, text or source."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from dac.findings import Verdict
from dac.judges.local.signals import Signals
from dac.models.manifest import Manifest, Weights

_UNSURE = 0.8  # With less confidence than this, a verdict is worth a second opinion.


class Outcome(NamedTuple):
    verdict: Verdict
    confidence: float
    framing: bool = False

    @property
    def unsure(self) -> bool:
        return not self.framing and (self.confidence < _UNSURE or self.verdict is Verdict.DOUBTFUL)


def logit(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def chances(signals: Signals, manifest: Manifest) -> dict[str, float]:
    """Of each label: right, wrong, absent and none."""
    values = vars(signals)
    odds = {label: math.exp(_sum(weights, values)) for label, weights in manifest.labels.items()}
    if signals.specific:  # It may not be skipped, but reads no more like an error for that.
        odds["absent"], odds["none"] = odds["absent"] + odds["none"], 0
    found = {label: odd / sum(odds.values()) for label, odd in odds.items()}
    if signals.mended is None:
        return found
    wrong = 1 / (1 + math.exp(-_sum(manifest.mended, values | {"wrong": logit(found["wrong"])})))
    rest = (1 - wrong) / sum(chance for label, chance in found.items() if label != "wrong")
    return {label: chance * rest for label, chance in found.items()} | {"wrong": wrong}


def decide(signals: Signals, manifest: Manifest) -> Outcome:
    chance, least = chances(signals, manifest), manifest.thresholds
    if chance["none"] >= least.framing:
        return Outcome(Verdict.UNSUPPORTED, chance["none"], framing=True)
    mends = holds(signals, manifest)
    wrong = 0 if _is_unrelated(signals) and not mends else chance["wrong"]
    if wrong >= least.contradicted and _may_be_red(signals, mends):
        return Outcome(Verdict.CONTRADICTED, wrong)
    if wrong >= least.doubtful or signals.quotation_altered:
        return Outcome(Verdict.DOUBTFUL, chance["wrong"])
    if chance["right"] >= least.supported and _may_pass(signals):
        return Outcome(Verdict.SUPPORTED, chance["right"])
    return Outcome(Verdict.UNSUPPORTED, 1 - chance["right"])


def holds(signals: Signals, manifest: Manifest) -> bool:
    """Whether the claim is right once the edit that was tried is in it."""
    return signals.mended is not None and signals.mended >= logit(manifest.thresholds.supported)


def _is_unrelated(signals: Signals) -> bool:
    """The source has neither the claim's subject nor its figure."""
    return bool(signals.subject_unknown and signals.figure_unfounded)


def _may_be_red(signals: Signals, mends: bool) -> bool:
    """An NLI model calls another company's revenue, or another year's, a contradiction."""
    elsewhere = signals.subject_unknown or signals.name_unknown or signals.other_period
    return not ((elsewhere and not mends) or signals.ocr or signals.unsure_cell)


def _may_pass(signals: Signals) -> bool:
    """NLI scores ignore a changed digit or word, so what code finds wanting never passes."""
    return not (signals.figure_unfounded or signals.quotation_missing or signals.unsure_cell)


def _sum(weights: Weights, values: Mapping[str, float]) -> float:
    return sum(weight * (1 if name == "bias" else values[name]) for name, weight in weights.items())
