"""Numbers and dates in a text table, which each country spells in its own way."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from functools import lru_cache

from dac.evidence.readers.grid import Line

_NUMBER = re.compile(r"([^\d.,]{0,4})(\d(?:[\d.,'’ \u00a0\u202f]{0,40}\d)?)(\D{0,4})")
_SPACED = r"\d{1,3}(?:['’ \u00a0\u202f]\d{3})+"
_WITH_COMMA = re.compile(rf"([1-9]\d{{0,2}}(?:\.\d{{3}})+|{_SPACED}|\d+)(?:,(\d+))?")
_WITH_POINT = re.compile(rf"([1-9]\d{{0,2}}(?:,\d{{3}})+|{_SPACED}|\d+)(?:\.(\d+))?")
_DATE = re.compile(r"(\d\d?)([/.-])(\d\d?)\2((?:19|20)\d\d|(?<=/)\d\d)((?: \d\d?:\d\d.{0,10})?)")

Readings = Callable[[str], dict[str, str]]  # How a cell reads under each convention that fits it.


def respell(
    rows: Sequence[Line], name: str, *, comma_likely: bool
) -> tuple[dict[int, list[str]], list[tuple[str, str]]]:
    """Give numbers a decimal point and dates the year first.

    Returns the conventions of each column that changed, and what is ambiguous.
    """
    errors, changed = [], defaultdict[int, list[str]](list)
    remedy = "or as an Excel workbook."
    if cell := _settle(rows, number_spellings, {",", "."} if comma_likely else {"."}, changed):
        fault = "a whole number or a decimal. Save the file with no thousands separators"
        errors.append(("ambiguous-number", f"In {name}, {cell} could be {fault}, {remedy}"))
    if cell := _settle(rows, _dates, {"day", "month"}, changed):
        fault = "day first or month first. Save the file with the year first"
        errors.append(("ambiguous-date", f"In {name}, {cell} could be {fault}, {remedy}"))
    return dict(changed), errors


def respelt(cell: str, conventions: list[str]) -> str:
    texts = {text for way, text in _spellings(cell).items() if way in conventions}
    return texts.pop() if len(texts) == 1 else cell


@lru_cache(maxsize=20_000)
def _spellings(cell: str) -> dict[str, str]:
    return _dates(cell) or number_spellings(cell)


def _settle(
    rows: Sequence[Line], readings: Readings, usual: set[str], changed: dict[int, list[str]]
) -> str:
    """Read each cell as its column does, or else the file. Gives the first that stays open."""
    readings = lru_cache(maxsize=100_000)(readings)
    shown: dict[int, set[str]] = defaultdict(set)
    for _, _, cells in rows:
        for n, cell in enumerate(cells):
            if len(fitting := readings(cell)) == 1:
                shown[n].update(fitting)
    usual = {convention for column in shown.values() for convention in column} or usual
    unsettled, touched = "", set[int]()
    for number, _, cells in rows:
        for n, cell in enumerate(cells):
            texts = {text for way, text in readings(cell).items() if way in (shown[n] or usual)}
            if len(texts) > 1:
                unsettled = unsettled or f"row {number}, {cell}"
            elif texts and cell not in texts:
                cells[n] = texts.pop()
                touched.add(n)
    for n in touched:
        changed[n] += sorted(shown[n] or usual)
    return unsettled


def number_spellings(cell: str) -> dict[str, str]:
    if not (match := _NUMBER.fullmatch(cell)):
        return {}
    before, digits, after = match.groups()
    if after == "-":  # As accounting programs write a minus.
        before, after = f"-{before}", ""
    spellings = {}
    for mark, pattern in ((",", _WITH_COMMA), (".", _WITH_POINT)):
        if parts := pattern.fullmatch(digits):
            fraction = f".{parts[2]}" if parts[2] else ""
            spellings[mark] = before + re.sub(r"\D", ",", parts[1]) + fraction + after
    return spellings


def _dates(cell: str) -> dict[str, str]:
    if not (match := _DATE.fullmatch(cell)):
        return {}
    a, b, year = int(match[1]), int(match[3]), int(match[4])
    year += 0 if year > 99 else 2000 if year < 30 else 1900  # As Excel does.
    dates = {}
    for order, month, day in (("day", b, a), ("month", a, b)):
        if order == "day" or match[2] != ".":  # Nobody who writes points puts the month first.
            try:
                dates[order] = date(year, month, day).isoformat() + match[5]
            except ValueError:
                continue
    return dates
