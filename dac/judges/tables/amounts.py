"""The figures in a cell, with the unit and scale that its labels give them."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from dac.findings import Span
from dac.judges.exact.compare import Match, compare
from dac.judges.exact.rewrite import grouped, rounded
from dac.text import figures
from dac.text.figures import Kind, Number
from dac.text.units import CURRENCIES, SCALES, UNITS

_PLAIN = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?")
_SCALE = re.compile(
    r"(?<!per )(?<!\d )\b(thousand|[mb]illion|trillion)s?\b"
    r"|[$€£(] ?(k|m|mn|bn)\b|['’$€£(](000)s?\b",
    re.I,
)
_PERCENT = re.compile(r"(?<!\d)(?<!\d )%|(?<!\d )(?<!\d-)\bper ?cent(?!ile)|\bpct|^pct", re.I)
_UNSCALED = re.compile(r"\bper\b|\brat(?:e|io)s?\b|\bEPS\b|\b(?:median|mean|average)\b", re.I)
_SCALE_WORDS = {3: " thousand", 6: " million", 9: " billion", 12: " trillion"}
_TIDY = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=[$€£(]) +| +(?=[%)])", ""),
        (r"^([$€£]?)\(([$€£]?)([\d,.]+)(%?)\)(%?)$", r"-\1\2\3\4\5"),  # An accountant's minus.
        (r"([$€£])[-−–]", r"-\1"),
        (r"(?:^|(?<=[ (\[]))(?<!\d )[–−-] ?(?=[\d.])", "-"),
        (r"(?<=\d)/(?=\d)", " / "),
        (r"(?<![\d.,])\d{1,3}(?:\s\d{3})+(?!\d|,\d{3})", lambda m: re.sub(r"\s", ",", m[0])),
        # A decimal comma. Before three digits it may as well part thousands, so that is left.
        (r"(?<![\d.,])(\d{1,3}(?:,\d{3})+|\d+),(\d\d?)(?![\d.,])", r"\1.\2"),
        (r"(?<=\d)[a-f¹²³⁴]$", ""),  # A footnote's mark.
    )
]


def written(text: str) -> list[Number]:
    """As the cell alone gives them: two in "12.3 (4.5)"."""
    if len(text) > 80 or not any(map(str.isdigit, text)):
        return []
    if _PLAIN.fullmatch(text):
        value = Decimal(text.replace(",", ""))
        return [amount(value, text=text, step=Decimal(1).scaleb(int(value.as_tuple().exponent)))]
    for pattern, replacement in _TIDY:
        text = pattern.sub(replacement, text)
    found = (n for n in figures.numbers(text) if n.kind not in ("ordinal", "code") and not n.worded)
    return [replace(n, kind="number") if n.kind == "year" else n for n in found]


def first_value(text: str) -> float:
    """NaN unless the cell starts with a figure."""
    if text[-1:].isdigit() and _PLAIN.fullmatch(text):
        return float(text.replace(",", ""))
    found = written(text) if re.match(r"\W{0,4}(?:[A-Z]{1,3}\$)?\d", text) else []
    wordy = len(re.findall(r"[^\W\d]{3,}", text)) > 2
    return float(found[0].value) if found and not wordy else math.nan


def in_context(found: list[Number], labels: str, caption: str) -> list[Number]:
    """With what "Revenue ($m)", "n (%)" or "in thousands" says once for many cells."""
    labels = labels.replace("_", " ")  # As in gdp_trillion.
    percent = _PERCENT.search(labels)
    counted = len(found) > 1 and re.search(r"\( ?%|% ?\)", labels) and found[0].step == 1
    scale = _SCALE.search(labels) or (not _UNSCALED.search(labels) and _SCALE.search(caption))
    result = []
    for n, number in enumerate(found):
        if number.kind == "number":
            if percent and (n == len(found) - 1 if counted else abs(number.value) < 1000):
                number = replace(number, kind="percent")
            else:
                number = _with_unit(number, labels)
        if scale and not number.scale and number.kind in ("number", "money"):
            number = rescaled(number, SCALES.get((scale[1] or scale[2] or "").lower(), 3))
        result.append(number)
    return result


def _with_unit(number: Number, labels: str) -> Number:
    if currency := next((c for c in re.findall(r"[$€£¥]|\w+", labels) if c in CURRENCIES), None):
        relative = re.search(
            r"\b(?:per|to the|against the) (?:\w+ )?" + re.escape(currency), labels
        )
        if not relative and labels.split()[0] != currency.upper().strip("$€£¥"):
            return replace(number, kind="money", unit=CURRENCIES[currency])
    # A bare "(m)" is more often millions than metres.
    spellings = [*re.findall(r"\((?:in )?([^()]+)\)", labels), labels.split(" ")[0].lower()]
    if unit := next((UNITS[s] for s in spellings if s in UNITS and s != "m"), None):
        return replace(number, kind="quantity", unit=unit)
    return number


def rescaled(number: Number, power: int) -> Number:
    value, step = number.value.scaleb(power), number.step.scaleb(power)
    return replace(number, value=value, step=step, scale=number.scale + power)


def amount(
    value: Decimal, kind: Kind = "number", text: str = "", step: Decimal = Decimal("1e-9")
) -> Number:
    span = Span(0, len(text))
    return Number(kind, text, span, value, step, "", "", span, span, 0, False)


def like(model: Number, value: Decimal) -> Number:
    """A result in the unit and scale of `model`."""
    result = replace(model, value=value, hedge="", worded=False, step=Decimal("1e-9"))
    return replace(result, text=say(result))


def say(number: Number) -> str:
    """With its unit and scale, and without the endless decimals of a quotient."""
    size = abs(number.value.scaleb(-number.scale))
    if int(size.as_tuple().exponent) < -3:
        places = 1 if size >= 100 or (number.kind == "percent" and size >= 1) else 2
        size = rounded(size, Decimal(1).scaleb(min(-places, size.adjusted() - 2))).normalize() + 0
    text = grouped(size) + _SCALE_WORDS.get(number.scale, "")
    if number.kind == "money":
        text = number.unit + " " * number.unit.isalpha() + text
    elif number.kind == "quantity":
        text += " " + next(spelling for spelling, unit in UNITS.items() if unit == number.unit)
    suffix = {"percent": "%", "points": " percentage points", "ratio": " times"}
    return "-" * (number.value < 0) + text + suffix.get(number.kind, "")


def comparable(claimed: Number, given: Number) -> Number | None:
    """`given` as the same kind of figure. A bare cell is in whatever unit the claim gives."""
    if claimed.kind == given.kind:
        return given if compare(claimed, given) is not Match.UNRELATED else None
    if claimed.kind == "ratio":
        return replace(given, kind="ratio") if given.kind == "number" and given.step < 1 else None
    shares = ("percent", "points")
    if given.kind == "number" and claimed.kind in shares:
        fits = abs(given.value.scaleb(-given.scale)) <= max(Decimal(100), 3 * claimed.value)
        given = rescaled(given, -given.scale)
    elif given.kind in shares:
        fits = claimed.kind == "points" or (claimed.kind, claimed.value) == ("number", given.value)
    else:
        fits = "number" in (claimed.kind, given.kind)
    return replace(given, kind=claimed.kind, unit=claimed.unit) if fits else None


def guesses(claimed: Number, given: Number) -> Iterator[Number]:
    """What a cell may mean if its table does not state its scale, or it does not hold here."""
    if given.scale:
        if given.step < 10**given.scale:
            yield rescaled(given, -given.scale)
    elif claimed.kind == "percent" and given.kind == "number":
        if given.step < 1 and abs(given.value) < 10:
            yield replace(rescaled(given, 2), kind="percent", scale=0)
    elif abs(claimed.value) >= 10_000 and given.kind in ("number", "money"):
        yield from (rescaled(given, power) for power in (3, 6, 9))


def agrees(claimed: Number, given: Number) -> bool:
    """Whether a writer could fairly have put `given` so. A loss is stated without its minus."""
    if claimed.value > 0 > given.value:
        given = replace(given, value=-given.value)
    match = compare(claimed, replace(given, hedge=""))
    return match.agrees or (claimed.hedge == "up to" and claimed.value == given.value)


def digits(number: Number) -> int:
    """How many digits a figure pins down: the more, the rarer a match by chance."""
    if number.worded or number.hedge not in ("", "about"):
        return 1
    return len(re.sub(r"\D", "", number.text).strip("0"))


def distance(claimed: Number, given: Number) -> float:
    """In powers of ten."""
    if not claimed.value or not given.value:
        return math.log10(1 + abs(claimed.value + given.value)) * 1.3
    return abs(math.log10(abs(given.value / claimed.value)))


def surely_differs(claimed: Number, given: Number) -> bool:
    """Not if the cell is too coarse to tell, or may be in a scale that its table does not state."""
    unscaled = claimed.scale and not given.scale and abs(given.value) < 1000
    return not unscaled and compare(claimed, given) is Match.DIFFERENT


def for_writer(claimed: Number, given: Number) -> Number:
    """`given` for a fix: a long quotient is cut to the claim's own precision."""
    if int(given.value.as_tuple().exponent) < -3 and claimed.step > given.step:
        given = replace(given, value=rounded(given.value, claimed.step))
    return replace(given, text=say(given)) if "," in claimed.text or given.scale else given
