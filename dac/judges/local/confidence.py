"""From the model's raw score to the chance that a verdict is right."""

import math
from dataclasses import replace

from dac.findings import Verdict
from dac.judges.judge import Ruling

# Slope and intercept on the logit of the score, as benchmarks/calibrate.py prints them.
CURVES = {
    Verdict.CONTRADICTED: (0.269, -0.363),
    Verdict.DOUBTFUL: (0.216, -0.733),
    Verdict.UNSUPPORTED: (0.300, -1.002),
    Verdict.SUPPORTED: (0.544, 0.246),
}


def logit(chance: float) -> float:
    return math.log(chance / (1 - chance))


def calibrate(ruling: Ruling) -> Ruling:
    if ruling.confidence is None:
        return ruling
    slope, intercept = CURVES[ruling.verdict]
    odds = math.exp(slope * logit(min(max(ruling.confidence, 1e-4), 1 - 1e-4)) + intercept)
    return replace(ruling, confidence=odds / (1 + odds))
