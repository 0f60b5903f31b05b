"""Numbers in prose: their values, how far rounding may have moved them, and how to restate one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from dac.arithmetic.numerals import SEPARATOR, grouped, is_whole
from dac.findings import Span

NUMERAL = rf"""(?:[0-9]{{1,3}}(?:{SEPARATOR}[0-9]{{3}}(?![0-9])|,[0-9]{{2}}(?=,))++|[0-9]++)
    (?:(?:[.,]|\{{,\}})[0-9]++)*+"""


@dataclass(frozen=True)
class Slip:
    """A wrong calculation. Spans count in the text that was searched."""

    span: Span
    asked: str  # The calculation without its result.
    result: Span  # The stated number and its sign.
    right: Decimal
    unit: str = ""
    point: str = "."
    rounded: bool = False  # The result is right, if its zeros are taken for rounding.


def value_of(numeral: str, point: str = ".") -> Decimal | None:
    """None if this is no number where `point` is the decimal mark."""
    whole, _, decimals = numeral.replace("{,}", ",").partition(point)
    if point == "," and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", whole):
        whole = whole.replace(".", "")
    # A leading zero marks a code, a date or another base.
    if not is_whole(whole) or re.match(r"0\d", whole) or not (decimals or "0").isdigit():
        return None
    return Decimal(f"{re.sub('[^0-9]', '', whole)}.{decimals}")


def places(value: Decimal) -> int:
    return max(-int(value.as_tuple().exponent), 0)


def last_place(value: Decimal) -> Decimal:
    return Decimal(1).scaleb(-places(value))


def rounded(value: Decimal, decimals: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)


def near(stated: Decimal, right: Decimal) -> bool:
    """Too close for a change of unit or of meaning to be the likelier cause."""
    return (
        stated * right > 0
        and abs(right) * 2 <= abs(stated) * 3
        and abs(stated) * 2 <= abs(right) * 3
    )


def restate(slip: Slip, stated: str, others: Iterable[str]) -> str:
    """The right value in the style of `stated` or, if that is too short to show one, `others`."""
    point = "{,}" if slip.point == "," and "{,}" in stated else slip.point
    wholes = [numeral.lstrip("-−").partition(point)[0] for numeral in (stated, *others)]
    if len(wholes[0]) > 4 and wholes[0].isdigit():
        wholes = []
    # Alone, 1.234 is not known to be grouped; with a decimal comma it is.
    wholes = [f"{w}.000" if point != "." and "." in w else w for w in wholes]
    whole, _, decimals = f"{slip.right or abs(slip.right):f}".partition(".")
    number = grouped(whole, wholes) + (point + decimals if decimals else "")
    return number.replace("-", "−") if "−" in stated + slip.asked else number
