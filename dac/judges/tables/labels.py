"""The words of labels and of claims, reduced to terms that can be matched."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from dac.findings import Span
from dac.text import words
from dac.text.dates import MONTHS, find_dates
from dac.text.figures import ORDINALS


class Word(NamedTuple):
    term: str  # A year is "@y2024", a quarter "@q2", a month "@m12" and a day "@d31".
    span: Span


class Period(NamedTuple):
    """0 for what is not given. A quarter counts as its last month."""

    year: int = 0
    month: int = 0
    day: int = 0

    @property
    def order(self) -> int:
        return self.year * 10_000 + self.month * 100 + self.day


_PHRASES = {
    "quarter": r"(?i:(?:three|3)[ -]months?(?= end)|(?:13|14|thirteen)[ -]weeks|quarterly)",
    "half year": r"(?i:(?:six|6)[ -]months?(?= end)|(?:26|twenty-six)[ -]weeks|first[ -]half)",
    "annual": r"(?i:(?:twelve|12)[ -]months?(?= end)|5[23][ -]weeks(?= end)|years?(?= end)"
    r"|(?:full|whole|fiscal)[ -]year|for the year|yearly)",
    "usa": r"U\.S\.(?:A\.)?|USA?(?!\$)|United States|(?<!th )(?<!in )(?<!al )America(?:ns?)?",
    "uk": r"U\.K\.|United Kingdom|(?:Great )?Britain|British|Britons",
    "earnings per share": r"EPS",
    "percent": r"(?i:per ?cent(?:age)?|pct)",
    "number": r"No\.(?= of)|No(?= of)",
}
_TOKEN = re.compile(
    "(?<![^\\W_])(?:"
    + "|".join(f"(?P<p{n}>{pattern})" for n, pattern in enumerate(_PHRASES.values()))
    + rf"""|(?:Q(?P<q>[1-4])|(?P<q2>[1-4])Q|(?P<q3>(?i:{"|".join(ORDINALS[:4])}))[ -][Qq]uarter)"""
    r"(?:[ '’]?(?P<short>[012]\d))?|FY ?['’]?(?P<fiscal>\d\d)"
    rf"|(?P<month>{'|'.join(f'{m[:3]}(?:{m[3:]})?' for m in MONTHS)}|Sept)"
    r")(?![^\W_])|(?P<year>(?<![\d,.$])(?:19|20)\d\d(?![\d%s]|[,.]\d))"
    r"|\d+(?:,\d{3})*(?:\.\d+)?|[A-Z][a-z]+(?=[A-Z][a-z]{2})|[a-z]{2,}(?=[A-Z])|[^\W\d_]+|[%$]"
)
# Small words that tell one row from another.
_KEPT = frozenset("all other no not without under over before after per own".split())


def _terms(text: str) -> frozenset[str]:
    return frozenset(words.terms(text))


# These say how a thing is counted, and not what it is.
GENERIC = _KEPT | _terms(
    """total number percent dollar rate value amount count figure estimate level share average mean
    median sd se ci iqr n net table year month week day ended end thousand million billion name
    group overall data unaudited usd"""
)
_SYNONYMS = [
    _terms(group)
    for group in """revenue sales turnover, profit income earnings earned, cost price expensive
    cheap cheapest, cost expense spending expenditure spent, pay wage salary earnings, women female
    girls, men male boys, poor poverty poorest, average mean, median typical, children child kids,
    staff employees workers workforce headcount, unemployment jobless, death mortality killed
    fatalities, population people residents inhabitants, age old older younger, rate percent share
    proportion, world global worldwide, total overall combined whole, stores shops outlets,
    debt borrowings, buyback repurchase, change growth increase, overseas international foreign,
    usa national nation nationwide domestic, control placebo, car vehicle, swiss switzerland,
    dutch netherlands, french france, danish danes denmark, greek greece, spanish spain, irish
    ireland, polish poland, welsh wales, thai thailand""".split(",")
]
_SYMBOLS = {"%": "percent", "$": "dollar"}


def read(text: str) -> list[Word]:
    found: list[Word] = []
    dates = [date for date in find_dates(text) if date.month]
    for date in dates:
        fields = {"y": date.year, "m": date.month, "d": not date.ambiguous and date.day}
        found += [Word(f"@{name}{value}", date.span) for name, value in fields.items() if value]
    for match in _TOKEN.finditer(text):
        span = Span(*match.span())
        if not any(date.span.overlaps(span) for date in dates):
            found += [Word(term, span) for term in _token(match)]
    return found


def _token(match: re.Match[str]) -> list[str]:
    text, group = match[0], match.lastgroup
    if group is None:
        if text in _SYMBOLS or text.lower() in _KEPT:
            return [_SYMBOLS.get(text, text.lower())]
        # A label in capitals, such as IT or A, is no stop word.
        named = text.isupper() and (len(text) > 1 or match.start() > 0 or text == match.string)
        return words.terms(text) or [text] * named
    if group[0] == "p":
        return [w for t in list(_PHRASES)[int(group[1:])].split() for w in words.terms(t) or [t]]
    if group == "month":
        return [f"@m{[month[:3] for month in MONTHS].index(text[:3]) + 1}"]
    if group in ("year", "fiscal"):
        return [f"@y{match['year'] or '20' + match['fiscal']}"]
    quarter = match["q"] or match["q2"] or ORDINALS.index(match["q3"].lower()) + 1
    return [f"@q{quarter}", "quarter", *([f"@y20{match['short']}"] if match["short"] else [])]


class Label(NamedTuple):
    terms: frozenset[str]
    core: frozenset[str]  # Those that a claim has to say in order to name it.
    period: Period
    years: frozenset[int]  # Several for "1985-1999".


@lru_cache(maxsize=20_000)
def label(text: str) -> Label:
    text = text[:300]
    terms = frozenset(word.term for word in read(text))
    outside = re.sub(r"\([^()]*\)|\[[^][]*\]", " ", text)
    plain = terms if outside == text else frozenset(word.term for word in read(outside))
    named = frozenset(term for term in plain if term[0] != "@")
    when = period(terms)
    years = frozenset(int(term[2:]) for term in terms if term.startswith("@y"))
    if span := re.search(r"\b((?:19|20)\d\d) ?(?:[-–/]|to) ?((?:19|20)?\d\d)\b(?![-/])", text):
        first = int(span[1])
        last = int(span[2]) if len(span[2]) == 4 else first // 100 * 100 + int(span[2])
        if last > first and not when.month:
            years, when = (
                frozenset(range(first, last + 1)),
                Period(last if len(span[2]) == 4 else first),
            )
            named -= {span[2]}
    core = named - GENERIC - ({"quarter", "annual"} if any(when) else set())
    return Label(terms, core or (frozenset() if any(when) else named), when, years)


def period(terms: Iterable[str]) -> Period:
    """Nothing for a field that is given twice."""
    found: dict[str, list[int]] = {"y": [], "q": [], "m": [], "d": []}
    for term in terms:
        if term[0] == "@":
            found[term[1]].append(int(term[2:]))
    year, quarter, month, day = (v[0] if len(v) == 1 else 0 for v in found.values())
    return Period(year, month or 3 * quarter, day)


@lru_cache(maxsize=5000)
def synonyms(term: str) -> frozenset[str]:
    return frozenset(other for group in _SYNONYMS if term in group for other in group) - {term}


def akin(term: str, other: str, capital: bool) -> bool:
    """Whether two terms that start alike are one word, or a people and its country."""
    if capital and (people := re.fullmatch(r"(\w{4,}?)(?:g?ian|ish|es|an|e|i)", term)):
        return other.startswith(people[1][: max(len(people[1]) - 1, 4)])
    short, long = sorted((term, other), key=len)
    near = len(short) > 4 and len(long) - len(short) <= 3
    return near and long.startswith(short if len(short) < 7 else short[:-1])
