"""A page's rules, as a table's text sees them."""

from collections.abc import Iterator
from typing import NamedTuple

from dac.evidence.readers.pdf.page import Stroke, Word, turned


class Rule(NamedTuple):
    """At height `at` from left to right, or at `at` across from bottom to top."""

    at: float
    start: float
    end: float


class Ruling:
    def __init__(self, strokes: list[Stroke], angle: int) -> None:
        level, upright = [], []
        for a, b in strokes:
            (x, y), (far, high) = turned(*a, angle), turned(*b, angle)
            if abs(y - high) < 0.7:
                level.append(Rule(y, min(x, far), max(x, far)))
            elif abs(x - far) < 0.7:
                upright.append(Rule(x, min(y, high), max(y, high)))
        self.level = [rule for rule in _joined(level) if rule.end - rule.start > 8]
        self.upright = [rule for rule in _joined(upright) if rule.end - rule.start > 6]

    def across(self, upper: float, lower: float, left: float, right: float) -> list[Rule]:
        """The rules between two baselines that run from `left` to `right`, or nearly."""
        slack = (right - left) * 0.06
        return [
            rule
            for rule in self.level
            if lower < rule.at < upper and rule.start <= left + slack and rule.end >= right - slack
        ]

    def beside(self, word: Word) -> list[float]:
        """Where upright rules cross a word's line."""
        return [r.at for r in self.upright if r.start < word.y + word.size / 3 < r.end]


def _joined(rules: list[Rule]) -> Iterator[Rule]:
    """Many programs draw a rule a cell at a time."""
    lines: list[list[Rule]] = []
    for rule in sorted(rules):
        if lines and rule.at - lines[-1][0].at < 1.2:
            lines[-1].append(rule)
        else:
            lines.append([rule])
    for line in lines:
        current, *rest = sorted(line, key=lambda rule: rule.start)
        for rule in rest:
            if rule.start > current.end + 1.6:
                yield current
                current = rule
            current = current._replace(end=max(current.end, rule.end))
        yield current
