"""Figures that are given with a margin, as in 54±8 years."""

import re
from decimal import Decimal

from dac.text import figures

_MARGIN = re.compile(r"(?<=[\d%]) ?(?:±|\+/[-−]) ?(?P<size>\d+(?:\.\d+)?)(?P<sign>%?)")


def without_margins(premise: str, claim: str) -> str:
    """The model takes "54±8" for another figure than 54. A margin that is claimed stays."""
    if not _MARGIN.search(premise) or _MARGIN.search(claim):
        return premise
    stated = {number.value for number in figures.numbers(claim)}

    def dropped(margin: re.Match[str]) -> str:
        if Decimal(margin["size"]) in stated:
            return margin[0]
        return "" if premise[margin.start() - 1] == "%" else margin["sign"]

    return _MARGIN.sub(dropped, premise)
