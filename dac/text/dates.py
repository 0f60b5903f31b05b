"""Dates, however they are spelled."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from dac.findings import Span

MONTHS = """January February March April May June July August September October November
    December""".split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:Sept|{'|'.join(m[:3] for m in MONTHS)})\b\.?)"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?P<suffix>st|nd|rd|th)?(?![\d%]|[,.]\d)"
_YEAR = r"(?P<year>1[5-9]\d\d|20\d\d)(?![\d%])"
_SPELLINGS = [
    re.compile(rf"(?<![\w$€£.]){pattern}(?!\w)", flags)
    for pattern, flags in (
        (rf"{_YEAR}[-/](?P<month>0?[1-9]|1[0-2])[-/]{_DAY}(?:T[\d:.]+Z?)?", 0),
        (rf"(?P<day>[0-3]?\d)[-/.](?P<month>[0-3]?\d)[-/.]{_YEAR}", 0),
        (rf"{_DAY}(?: of |[ -]){_MONTH}(?: ?,? |-){_YEAR}", re.I),
        (rf"{_MONTH} (?:the )?{_DAY} ?,? {_YEAR}", re.I),
        (rf"{_MONTH}(?: of|,)? {_YEAR}", re.I),
        (rf"{_DAY}(?: of)? (?!may|mar\b){_MONTH}", re.I),
        (rf"(?!may|mar\b){_MONTH} (?:the )?{_DAY}", re.I),
        (rf"{_DAY}(?: of)? {_MONTH}", 0),
        (rf"{_MONTH} (?:the )?{_DAY}", 0),
        # Alone, May could be a name or a verb. It needs "in", "since", "until", "last" or "next".
        (
            rf"(?<=[Ii]n |ce |il |st |xt )(?P<month>{'|'.join(MONTHS)})",
            0,
        ),
        (rf"(?P<weekday>{'|'.join(WEEKDAYS)})", 0),
    )
]
_TO = r"(?: ?[-–] ?| and | to | through )(?P<last>3[01]|[12]\d|[1-9])(?:st|nd|rd|th)?"
_RANGES = [
    re.compile(rf"(?<![\w$€£.]){pattern}(?:,? {_YEAR})?(?![\w%]|[,.]\d)")
    for pattern in (
        rf"{_MONTH} {_DAY}(?=[-–]| [-–]|.{{4,12}}, \d{{4}}){_TO}",
        rf"{_DAY}{_TO} {_MONTH}",
    )
]
_HINT = re.compile(rf"{'|'.join(m[:3] for m in MONTHS)}|day|\d[-/.]\d+[-/.]\d", re.I)
FIELDS = ("year", "month", "day", "weekday")


@dataclass(frozen=True)
class Date:
    text: str
    span: Span
    year: int | None
    month: int | None
    day: int | None
    weekday: int | None
    places: tuple[tuple[str, Span], ...]  # Where each of its fields is written.
    ambiguous: bool = False  # 01/02/2024: day and month may be the other way round.

    @property
    def whole(self) -> Span:
        return self.span

    @property
    def fields(self) -> dict[str, int]:
        return {name: value for name in FIELDS if (value := getattr(self, name)) is not None}


def find_dates(text: str) -> Iterator[Date]:
    if not _HINT.search(text):
        return
    taken: list[Span] = []
    for match in (match for spelling in _RANGES for match in spelling.finditer(text)):
        span = Span(*match.span())
        if int(match["day"]) < int(match["last"]) and not any(map(span.overlaps, taken)):
            taken.append(span)
            yield from _ends(match)
    for spelling in _SPELLINGS:
        for match in spelling.finditer(text):
            span = Span(*match.span())
            if not any(map(span.overlaps, taken)) and (date := _read(match, span)):
                taken.append(span)
                yield date


def _ends(match: re.Match[str]) -> Iterator[Date]:
    """Both days of "Oct. 28-29, 2025", each with the month and the year."""
    first = Span(match.start(), max(match.end("day"), match.end("suffix")))
    for span, day in ((first, "day"), (Span(match.start("last"), match.end()), "last")):
        if date := _read(match, span):
            places = dict(date.places) | ({"day": Span(*match.span(day))} if day == "last" else {})
            inside = tuple(item for item in places.items() if span.contains(item[1]))
            yield replace(date, text=span.of(match.string), day=int(match[day]), places=inside)


def _read(match: re.Match[str], span: Span) -> Date | None:
    parts = {name: text for name, text in match.groupdict().items() if text and name in FIELDS}
    places = {name: Span(*match.span(name)) for name in parts}
    if match.groupdict().get("suffix"):
        places["day"] = Span(match.start("day"), match.end("suffix"))
    values = {name: _value(text) for name, text in parts.items()}
    ambiguous = False
    if parts.get("month", "").isdigit() and places["day"] < places["month"]:
        if values["month"] > 12:
            values["day"], values["month"] = values["month"], values["day"]
            places["day"], places["month"] = places["month"], places["day"]
        ambiguous = values["day"] <= 12 and values["day"] != values["month"]
        if not (1 <= values["month"] <= 12 and 1 <= values["day"] <= 31):
            return None
    year, month, day, weekday = map(values.get, FIELDS)
    return Date(match[0], span, year, month, day, weekday, tuple(places.items()), ambiguous)


def _value(text: str) -> int:
    if text.isdigit():
        return int(text)
    if text in WEEKDAYS:
        return WEEKDAYS.index(text)
    return [month[:3] for month in MONTHS].index(text[:3].capitalize()) + 1
