"""The numbers and dates in a text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from dac.findings import Span
from dac.text.dates import Date, find_dates
from dac.text.units import CENTS, CURRENCIES, SCALES, UNITS
from dac.text.words import NUMBER_WORDS

Kind = Literal[
    "number", "percent", "points", "money", "quantity", "ordinal", "year", "code", "ratio"
]
Hedge = Literal["", "about", "nearly", "above", "below", "at least", "at most", "up to"]

_HEDGES: dict[str, Hedge] = {
    **dict.fromkeys(["about", "around", "roughly", "approximately", "some", "~", "≈"], "about"),
    **dict.fromkeys(["an estimated", "close to", "circa", "approx.", "barely"], "about"),
    **dict.fromkeys(["nearly", "almost", "just under", "just shy of", "just short of"], "nearly"),
    **dict.fromkeys(["more than", "over", "above", "just over", "in excess of", ">"], "above"),
    **dict.fromkeys(["greater than", "higher than", "well over", "upwards of"], "above"),
    **dict.fromkeys(["less than", "fewer than", "under", "below", "lower than", "<"], "below"),
    **dict.fromkeys(["at least", "no fewer than", "no less than", "≥"], "at least"),
    **dict.fromkeys(["at most", "no more than"], "at most"),
    **dict.fromkeys(["up to", "as many as", "as much as"], "up to"),
}
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_PARTS = {"half": 2, "quarter": 4} | {word: n for n, word in enumerate(ORDINALS[2:], 3)}
_FACTORS = {"twi": "2", "dou": "2", "tri": "3", "tre": "3", "qua": "4", "hal": "0.5"}


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_SMALL = _any([word for word, n in NUMBER_WORDS.items() if 0 < n < 10])
_TENS = _any(word for word, n in NUMBER_WORDS.items() if n >= 20)
_BELOW_100 = rf"(?:(?:{_TENS})[- ](?:{_SMALL})|{_any(NUMBER_WORDS)})"
_POINT = r"(?:\ of)?(?:\ an?)?[ -](?:percentage[ -])?point\b"
# "The first half of the year" and "the last three quarters of 2023" are no shares.
_NOT_A_PERIOD = "".join(
    rf"(?<!{word}[ -])" for word in "[Ff]irst [Ss]econd last latter past next back".split()
)
_ENDS_A_SHARE = r"(?=[,.;)]|$|\ (?:more|less|\w+er|\w+ed|were|was|had|have|are|said|in|to|since)\b)"
_MIXED = r"(?:\d{1,3}\ ?)?[¼½¾⅛⅜⅝⅞] | (?:\d{1,3}[- ])?[1357][/⁄][248](?=\ (?:per\ ?cent|to\ \d)|%)"
# Only before a unit, as "items 1,2 and 3" is a list.
_DECIMAL_COMMA = rf"(?<!\d,)\d{{1,9}},\d\d?(?=\ ?(?:%|per\ ?cent|[mb]illion|(?:{_any(UNITS)})\b))"
_FIGURE = re.compile(
    rf"""(?<![\w.])(?:(?P<hedge>(?i:{_any(_HEDGES)}))(?:\ |(?<=\W)))?
    (?P<core>
      (?P<factor>(?i:twice | (?:doubl|tripl|trebl|quadrupl|halv)(?:ed|ing)(?!\ (?:down|as)\b)
        | (?:double|triple|treble)(?=\ (?:the|that|those|its|their|what)\b) | half(?=\ as\b)))
    | {_NOT_A_PERIOD}(?P<fraction>(?i:
        (?P<count>an?|{_SMALL})[- ](?P<part>{_any(_PARTS)})s?
          (?:(?=\ of\b|{_POINT}) | (?<=thirds|fifths|tenths|-third|-fifth|-tenth)
            | (?<=-quarters) | (?<=-quarter) | (?(hedge)|(?<=by\ a\ third)){_ENDS_A_SHARE})
        | (?<!and\ a\ )half(?!\ a\ (?:[mb]illion|trillion|dozen))
          (?(hedge)(?!-)|(?:(?=\ (?:of|the|an?|its|their|all)\b|{_POINT})|(?<=by\ half)))
        | quarter(?={_POINT})
        | (?P<some>{_SMALL}|[1-9](?=\ in\ ))[- ](?:in|out\ of)(?:\ every)?[- ]
          (?P<all>{_BELOW_100}|[1-9]\d?|10{{2,3}}|10{{0,2}},000)(?![,.]?\d|[%-]|\ per\ ?cent)))
    | (?P<code>\d{{1,9}}(?::\d\d){{1,2}} | \d{{1,9}}(?:\.\d{{1,9}}){{2,9}}
        | (?!{_MIXED})\d{{1,9}}/\d{{1,9}})
    | (?P<rank>\d{{1,6}})(?:st|nd|rd|th) | (?P<ranked>(?i:{_any(ORDINALS)}))
    | (?P<open>\((?=[$€£]?\d[\d,.]*%?\)$)(?<!.\())?(?P<minus>(?<![\d%]\ )[-−](?=[$€£]?\d))?
      (?:(?P<currency>{_any([c for c in CURRENCIES if not c.islower()])})\ ?)?
      (?:(?P<mixed>{_MIXED}) | (?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,8}}(?:\.\d{{1,12}})?(?!\d)
          | {_DECIMAL_COMMA} | \d{{1,24}}(?:\.\d{{1,12}})?(?!\d) | (?<![\w.])\.\d{{1,12}})
        | (?P<words>(?i:(?:{_SMALL})\ dozen | (?:{_SMALL})\ hundred\ (?:and\ )?{_BELOW_100}
            | {_BELOW_100} | a(?=\ (?:hundred|thousand|million|billion)\b) | a\ dozen
            | half\ a(?:\ dozen|(?=\ (?:[mb]illion|trillion)))))(?:\b|(?=fold)))
      (?:[ -]?(?P<scale>(?i:hundred|thousand|[mb]illion|trillion|lakh|crore)|[bmt]l?n
          | (?(currency)(?:mm|MM|[kKmMbBT])|(?<=\d)[kM]))\b)?
      (?:[ -]?(?:(?P<points>percentage[ -]points?|pp|ppts?|(?P<basis>basis[ -]points?|bps))\b
          | (?P<percent>%|per\ ?cent\b|pct\b) | (?P<cents>{_any(CENTS)})
          | (?P<times>fold|[x×](?!\ ?\d)|times(?=\ (?:as|the|that|those|its|their|more|\w+er)\b))
          | (?P<money>{_any(CURRENCIES)})(?![\w]) | (?P<unit>{_any(UNITS)})(?![\w/²])))?
      (?(open)\))
    )(?![\w])""",
    re.X,
)
_OF_A_UNIT = re.compile(rf"(?: of)? an? ({_any(UNITS)})\b")
_OF_A_POINT = re.compile(_POINT)
_MOVED = re.compile(r"\b(?:went|gone|moved|edged|crept|ticked|shot|inched|back|adds?|added) $")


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
    found = _with_ranges(text, list(_numbers("".join(letters))))
    return tuple(sorted([*dates, *found], key=lambda figure: figure.span))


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
        elif match["fraction"] and (point := _OF_A_POINT.match(text, core.end)):
            kind, value, step = "points", value / 100, step / 100
            core, whole = Span(core.start, point.end()), Span(whole.start, point.end())
        group = next(name for name in ("digits", "words", "mixed", "core") if match[name])
        hedge = _HEDGES[match["hedge"].lower()] if match["hedge"] else ""
        if hedge == "up to" and _MOVED.search(text, max(whole.start - 12, 0), whole.start):
            hedge, whole = "", core
        if match["factor"] and match["factor"].lower().startswith("halv") and hedge == "above":
            hedge = "below"  # What has more than halved is less than half.
        loose = (match["fraction"] and kind != "points") or match["factor"]
        yield Number(
            kind,
            core.of(text),
            core,
            value,
            step,
            unit,
            hedge or ("about" if loose else ""),
            whole,
            core if group == "core" else Span(*match.span(group)),
            _scale(match),
            not any(map(str.isdigit, match["core"])),
        )


def _with_ranges(text: str, found: list[Number]) -> list[Number]:
    """In "4 to 5 percent" and "$5-6 million", the unit and scale hold for both ends."""
    for n in range(len(found) - 1):
        low, high = found[n : n + 2]
        joint = text[low.span.end : high.span.start].strip()
        between = joint == "and" and text[: low.span.start].lower().endswith("between ")
        if not (between or joint in ("-", "–", "to")) or low.digits.end != low.span.end:
            continue
        if low.kind == "money" and high.kind == "number":
            found[n + 1] = high = replace(high, kind="money", unit=low.unit)
        alike = low.kind in ("number", high.kind) and high.kind not in ("year", "ordinal", "code")
        # "From 900 to 1.2 million" starts at 900.
        if alike and (not high.scale or low.value.scaleb(high.scale) <= high.value):
            value, step = low.value.scaleb(high.scale), low.step.scaleb(high.scale)
            found[n] = replace(
                low, kind=high.kind, unit=high.unit, value=value, step=step, scale=high.scale
            )
    return found


def _scale(match: re.Match[str]) -> int:
    if match["basis"] or match["cents"]:
        return -2
    return SCALES.get(match["scale"]) or SCALES.get((match["scale"] or "").lower(), 0)


def _read(match: re.Match[str]) -> tuple[Kind, Decimal, Decimal, str]:
    one = Decimal(1)
    if match["factor"]:
        return "ratio", Decimal(_FACTORS[match["factor"][:3].lower()]), Decimal("0.1"), ""
    if match["fraction"]:
        count = _spelled(match["count"] or match["some"] or "one") or one
        part = (match["part"] or match["fraction"]).lower()
        parts = _spelled(match["all"]) if match["all"] else _PARTS[part]
        share = 100 * count / max(parts, 1)
        return "percent", share, min(one, one.scaleb(share.adjusted() - 1)), ""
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
    written = (
        _mixed(match["mixed"]) if match["mixed"] else _spelled(match["digits"] or match["words"])
    )
    if match["minus"] or match["open"]:
        written = -written
    step = one.scaleb(int(written.as_tuple().exponent) + _scale(match))
    value = written.scaleb(_scale(match))
    if match["percent"] or match["points"]:
        return "percent" if match["percent"] else "points", value, step, ""
    if match["times"]:
        return "ratio", value, step, ""
    if match["cents"]:
        return "money", value, step, CENTS[match["cents"]]
    if currency := match["currency"] or match["money"]:
        return "money", value, step, CURRENCIES[currency]
    if match["unit"]:
        return "quantity", value, step, UNITS[match["unit"]]
    year = re.fullmatch(r"1[5-9]\d\d|20\d\d", match["core"])
    return "year" if year else "number", value, step, ""


def _spelled(words: str) -> Decimal:
    if not words[0].isalpha():
        return Decimal(re.sub(r",(?=\d\d?$)", ".", words).replace(",", ""))
    total = 0
    for word in re.findall(r"[a-z]+", words.lower()):
        times = {"hundred": 100, "dozen": 12}.get(word)
        total = total * times if times else total + NUMBER_WORDS.get(word, word == "a")
    return Decimal(total) / (2 if words.lower().startswith("half") else 1)


def _mixed(text: str) -> Decimal:
    """Such as 4¼ or 4-1/4."""
    spaced = unicodedata.normalize("NFKC", re.sub(r"(?=[¼-¾⅛-⅞])", " ", text))
    *whole, above, below = map(Decimal, re.findall(r"\d+", spaced))
    return sum(whole, above / below)
