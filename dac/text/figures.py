"""The numbers and dates in a text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from dac.findings import Span
from dac.text.dates import Date, find_dates
from dac.text.units import UNITS
from dac.text.words import NUMBER_WORDS

Kind = Literal["number", "percent", "points", "money", "quantity", "ordinal", "year", "code"]
Hedge = Literal["", "about", "nearly", "above", "below", "at least", "at most", "up to"]

SCALES = {
    **dict.fromkeys(["thousand", "k", "K"], 3),
    **dict.fromkeys(["million", "m", "M", "mn", "mm", "MM"], 6),
    **dict.fromkeys(["billion", "b", "B", "bn"], 9),
    **dict.fromkeys(["trillion", "tn", "T"], 12),
    "hundred": 2,
}
CURRENCIES = {
    **dict.fromkeys(["$", "US$", "USD", "dollars", "dollar"], "$"),
    **dict.fromkeys(["€", "EUR", "euros", "euro"], "€"),
    **dict.fromkeys(["£", "GBP"], "£"),
    **dict.fromkeys(["¥", "JPY", "yen"], "¥"),
    **dict.fromkeys(["₹", "INR", "rupees"], "₹"),
    **{code: code for code in ("CHF", "CAD", "AUD", "CNY", "A$", "C$")},
}
_HEDGES: dict[str, Hedge] = {
    **dict.fromkeys(["about", "around", "roughly", "approximately", "some", "~", "≈"], "about"),
    **dict.fromkeys(["an estimated", "close to", "circa", "approx."], "about"),
    **dict.fromkeys(["nearly", "almost", "just under"], "nearly"),
    **dict.fromkeys(["more than", "over", "above", "just over", "in excess of", ">"], "above"),
    **dict.fromkeys(["greater than", "higher than", "well over", "upwards of"], "above"),
    **dict.fromkeys(["less than", "fewer than", "under", "below", "lower than", "<"], "below"),
    **dict.fromkeys(["at least", "no fewer than", "no less than", "≥"], "at least"),
    **dict.fromkeys(["at most", "no more than"], "at most"),
    **dict.fromkeys(["up to", "as many as", "as much as"], "up to"),
}
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_PARTS = {"half": 2, "quarter": 4} | {word: n for n, word in enumerate(ORDINALS[2:], 3)}


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_SMALL = _any([word for word, n in NUMBER_WORDS.items() if 0 < n < 10])
_TENS = _any(word for word, n in NUMBER_WORDS.items() if n >= 20)
_BELOW_100 = rf"(?:(?:{_TENS})[- ](?:{_SMALL})|{_any(NUMBER_WORDS)})"
_FIGURE = re.compile(
    rf"""(?<![\w.])(?:(?P<hedge>(?i:{_any(_HEDGES)}))(?:\ |(?<=\W)))?
    (?P<core>
      (?P<fraction>(?i:(?P<count>an?|{_SMALL})[- ](?P<part>{_any(_PARTS)})s?(?=\ of\b)
        | half(?=\ (?:of|the|an?)\b)
        | (?P<some>{_SMALL})\ (?:in|out\ of)\ (?P<all>{_BELOW_100})(?=\ )))
    | (?P<code>\d{{1,9}}(?::\d\d){{1,2}} | \d{{1,9}}(?:\.\d{{1,9}}){{2,9}} | \d{{1,9}}/\d{{1,9}})
    | (?P<rank>\d{{1,6}})(?:st|nd|rd|th) | (?P<ranked>(?i:{_any(ORDINALS)}))
    | (?P<open>\((?=[$€£]?\d[\d,.]*%?\)$)(?<!.\())?(?P<minus>(?<![\d%]\ )[-−](?=[$€£]?\d))?
      (?:(?P<currency>{_any([c for c in CURRENCIES if not c.islower()])})\ ?)?
      (?:(?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,8}}(?:\.\d{{1,12}})?(?!\d)
          | \d{{1,24}}(?:\.\d{{1,12}})?(?!\d) | (?<![\w.])\.\d{{1,12}})
        | (?P<words>(?i:(?:{_SMALL})\ hundred\ (?:and\ )?{_BELOW_100} | {_BELOW_100}
            | a(?=\ (?:hundred|thousand|million|billion)\b) | a\ dozen))\b)
      (?:[ -]?(?P<scale>(?i:hundred|thousand|[mb]illion|trillion)|bn|mn|tn
          | (?(currency)(?:mm|MM|[kKmMbBT])|(?<=\d)[kM]))\b)?
      (?:[ -]?(?:(?P<points>percentage\ points?|pp)\b | (?P<percent>%|per\ ?cent\b|pct\b)
          | (?P<money>{_any(CURRENCIES)})(?![\w]) | (?P<unit>{_any(UNITS)})(?![\w/²])))?
      (?(open)\))
    )(?![\w])""",
    re.X,
)
_OF_A_UNIT = re.compile(rf"(?: of)? an? ({_any(UNITS)})\b")


@dataclass(frozen=True)
class Number:
    kind: Kind
    text: str  # Without its hedge.
    span: Span
    value: Decimal
    step: Decimal  # The size of its last written digit.
    unit: str
    hedge: Hedge
    whole: Span  # With its hedge.
    digits: Span
    scale: int  # The power of ten that a word such as "million" stands for.
    worded: bool


Figure = Number | Date


@lru_cache(maxsize=2048)
def find(text: str) -> tuple[Figure, ...]:
    dates = list(find_dates(text))
    letters = list(text)
    for date in dates:
        letters[date.span.start : date.span.end] = "\0" * len(date.text)
    return tuple(sorted([*dates, *_numbers("".join(letters))], key=lambda figure: figure.span))


def numbers(text: str) -> list[Number]:
    return [figure for figure in find(text) if isinstance(figure, Number)]


def is_entangled(text: str, figure: Figure) -> bool:
    """Whether it is only a piece of a figure: one end of a range, or of "two thousand five"."""
    before, after = (
        text[max(figure.span.start - 40, 0) : figure.span.start],
        text[figure.span.end :],
    )
    if isinstance(figure, Date):
        return bool(re.search(r"\d ?(?:[-–]|to|and) ?$", before)) and figure.text[0].isdigit()
    if figure.kind == "year":
        return False
    joint = r"(?: ?[-–] ?| to | or )"
    bare = figure.digits.end == figure.span.end
    return bool(
        re.search(
            r"(?:\d ?[-–] ?|between [$€£]?[\d.,]+ and |(?:hundred|thousand)(?: and)? )$", before
        )
        or (bare and re.match(rf"{joint}[$€£]?\d", after) and not before.endswith("from "))
        or (bare and before.endswith("between "))
        or (figure.worded and figure.scale and re.match(rf"(?: and)? {_BELOW_100}\b", after))
    )


def years(text: str) -> set[int]:
    found = (
        f.year if isinstance(f, Date) else f.kind == "year" and int(f.value) for f in find(text)
    )
    return {year for year in found if year}


def _numbers(text: str) -> Iterator[Number]:
    for match in _FIGURE.finditer(text):
        core = Span(*match.span("core"))
        # COVID-19 and GPT-4 are names.
        if re.search(r"[A-Z]\w*-$", text[max(core.start - 12, 0) : core.start]):
            continue
        kind, value, step, unit = _read(match)
        if match["words"] and kind == "number" and value == 1 and not match["hedge"]:
            continue  # "One" is a pronoun more often than a count.
        whole = Span(*match.span())
        if match["fraction"] and (measure := _OF_A_UNIT.match(text, core.end)):  # Half an hour.
            kind, value, step, unit = "quantity", value / 100, step / 100, UNITS[measure[1]]
            core, whole = Span(core.start, measure.end()), Span(whole.start, measure.end())
        group = "digits" if match["digits"] else "words" if match["words"] else "core"
        hedge = _HEDGES[match["hedge"].lower()] if match["hedge"] else ""
        yield Number(
            kind,
            core.of(text),
            core,
            value,
            step,
            unit,
            hedge or ("about" if match["fraction"] else ""),
            whole,
            core if group == "core" else Span(*match.span(group)),
            _scale(match),
            not any(map(str.isdigit, match["core"])),
        )


def _scale(match: re.Match[str]) -> int:
    return SCALES.get(match["scale"]) or SCALES.get((match["scale"] or "").lower(), 0)


def _read(match: re.Match[str]) -> tuple[Kind, Decimal, Decimal, str]:
    one = Decimal(1)
    if match["fraction"]:
        count = NUMBER_WORDS.get((match["count"] or match["some"] or "").lower(), 1)
        parts = (
            _spelled(match["all"]) if match["all"] else _PARTS[(match["part"] or "half").lower()]
        )
        return "percent", Decimal(100 * count) / max(parts, 1), one, ""
    if match["code"]:
        return (
            "code",
            Decimal(re.sub(r"\D", "", match["code"])),
            one,
            re.sub(r"\d", "", match["code"]),
        )
    if match["rank"] or match["ranked"]:
        return (
            "ordinal",
            Decimal(match["rank"] or ORDINALS.index(match["ranked"].lower()) + 1),
            one,
            "",
        )
    written = Decimal(
        match["digits"].replace(",", "") if match["digits"] else _spelled(match["words"])
    )
    if match["minus"] or match["open"]:
        written = -written
    step = one.scaleb(int(written.as_tuple().exponent) + _scale(match))
    value = written.scaleb(_scale(match))
    if match["percent"] or match["points"]:
        return "percent" if match["percent"] else "points", value, step, ""
    if currency := match["currency"] or match["money"]:
        return "money", value, step, CURRENCIES[currency]
    if match["unit"]:
        return "quantity", value, step, UNITS[match["unit"]]
    year = re.fullmatch(r"1[5-9]\d\d|20\d\d", match["core"])
    return "year" if year else "number", value, step, ""


def _spelled(words: str) -> int:
    total = 0
    for word in re.findall(r"[a-z]+", words.lower()):
        times = {"hundred": 100, "dozen": 12}.get(word)
        total = total * times if times else total + NUMBER_WORDS.get(word, word == "a")
    return total
