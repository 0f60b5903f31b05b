"""Whole numbers as people write them. They stay text: `int` refuses more than 4,300 digits."""

import re
from collections.abc import Iterable

from dac.errors import DacError

DIGIT_LIMIT = 1_000_000

# What may stand between groups of digits, LaTeX's forms included. Not the full stop, which is
# more often a decimal point.
SEPARATOR = r"(?:\{,\}|\\,|[,_'’ \u00a0\u2009\u202f])"
_WHOLE = re.compile(
    rf"""[0-9]++
    | [1-9][0-9]{{0,2}} (?P<mark>{SEPARATOR}) [0-9]{{3}} (?:(?P=mark)[0-9]{{3}})*+
    | [1-9][0-9]{{0,2}} (?:\.[0-9]{{3}}){{2,}}+
    | (?P<lakhs>[1-9][0-9]? (?:,[0-9]{{2}}(?=,))++ ,[0-9]{{3}})""",
    re.X,
)


def is_whole(numeral: str) -> bool:
    return _WHOLE.fullmatch(numeral) is not None


def read(operand: str) -> str:
    """Plain digits without leading zeros, after a minus sign if the number is negative."""
    operand = operand.strip()
    numeral = operand[1:] if operand.startswith(("+", "-", "−")) else operand
    if len(numeral) > 2 * DIGIT_LIMIT or len(digits := re.sub("[^0-9]", "", numeral)) > DIGIT_LIMIT:
        message = f"An operand is longer than the limit of {DIGIT_LIMIT:,} digits. Split it."
        raise DacError(message, "too-large")
    if not is_whole(numeral):
        shown = operand if len(operand) <= 40 else f"{operand[:40]}…"
        message = f"{shown!r} is not a whole number. Write it as 1234567, -1234567 or 1,234,567."
        raise DacError(message, "bad-number")
    digits = digits.lstrip("0")
    return "-" * operand.startswith(("-", "−")) + digits if digits else "0"


def grouped(number: str, like: Iterable[str]) -> str:
    """A plain whole number, grouped as the first of the numerals `like` that has groups."""
    models = [match for n in like if (match := _WHOLE.fullmatch(n)) and not n.isdigit()]
    if not models:
        return number
    digits = number.removeprefix("-")
    # 12,345 fits both systems, so one 1,23,456 among the numerals decides.
    width = 2 if any(model["lakhs"] for model in models) else 3
    mark = "," if width == 2 else models[0]["mark"] or "."
    head = digits[:-3]
    groups = [head[max(end - width, 0) : end] for end in range(len(head), 0, -width)]
    return number[: -len(digits)] + mark.join([*reversed(groups), digits[-3:]])


def abridged(numeral: str) -> str:
    if len(numeral) <= 60:
        return numeral
    return f"{numeral[:10]}…{numeral[-10:]} ({sum(map(str.isdigit, numeral)):,} digits)"
