"""Years and quarters, as headings and claims name them."""

import re

from dac.text.figures import ORDINALS

Period = tuple[int, int]  # Year and quarter; 0 for the one that is not given.

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_QUARTER = re.compile(r"\bQ([1-4])\b|\b(first|second|third|fourth)[ -]quarter\b", re.I)


def _number(match: re.Match[str]) -> int:
    return int(match[1] or ORDINALS.index(match[2].lower()) + 1)


def quarters(text: str) -> set[int]:
    return set(map(_number, _QUARTER.finditer(text)))


def abbreviated(text: str) -> str:
    """With "second quarter" as Q2, padded so that offsets stay as they were."""
    return _QUARTER.sub(lambda match: f"Q{_number(match)}".ljust(len(match[0])), text)


def order(text: str) -> Period | None:
    year, quarter = _YEAR.search(text), _QUARTER.search(text)
    period = int(year[0]) if year else 0, _number(quarter) if quarter else 0
    return period if any(period) else None


def follows(later: Period, earlier: Period) -> bool:
    """A rise "in Q2 2024" may be on the quarter or on the year, so that follows nothing."""
    step = later[0] - earlier[0], later[1] - earlier[1]
    return not all(later) and step == ((1, 0) if later[0] else (0, 1))


def without(heading: str) -> list[str]:
    return _QUARTER.sub("", _YEAR.sub("", heading)).split()
