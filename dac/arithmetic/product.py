"""Exact products and sums. Decimal reads, multiplies and prints long numbers faster than int."""

from collections.abc import Iterable
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from functools import reduce
from typing import overload

from dac.arithmetic.numerals import read

_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)


@overload
def multiply(a: int, b: int) -> int: ...
@overload
def multiply(a: str, b: int | str) -> str: ...
@overload
def multiply(a: int, b: str) -> str: ...
def multiply(a: int | str, b: int | str) -> int | str:
    """The exact product: an int of two ints, and otherwise a string of plain digits.

    A string may have a sign and digit separators. Raises DacError if it is not a whole number,
    or has more than 1,000,000 digits.
    """
    if isinstance(a, int) and isinstance(b, int):
        return a * b
    x, y = (Decimal(n if isinstance(n, int) else read(str(n))) for n in (a, b))
    return str(_EXACT.multiply(x, y) or 0)  # Decimal has a negative zero.


def shifted_sum(terms: Iterable[tuple[str, int]]) -> str:
    """The sum of some numbers, each moved left by its own count of places."""
    values = (Decimal(number + "0" * places) for number, places in terms)
    return str(reduce(_EXACT.add, values, Decimal(0)))
