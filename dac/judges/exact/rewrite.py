"""A source's figure, written the way the draft writes its own."""

import re
from calendar import monthrange
from decimal import ROUND_HALF_UP, Decimal

from rapidfuzz.distance import Postfix, Prefix

from dac.findings import Fix, Span
from dac.judges.exact.compare import in_terms_of
from dac.text.dates import MONTHS, WEEKDAYS, Date
from dac.text.figures import ORDINALS, Figure, Number, is_entangled
from dac.text.words import NUMBER_WORDS

_SPELLED = {value: word for word, value in NUMBER_WORDS.items()}
_SCALE_WORDS = {3: "thousand", 6: "million", 9: "billion", 12: "trillion"}


def correction(text: str, claimed: Figure, given: Figure) -> Fix | None:
    """The edit to `text` that puts `given` in the place of `claimed`."""
    if isinstance(claimed, Date):
        right = _date(claimed, given)
    elif isinstance(given, Date):
        right = str(given.year or "")
    else:
        right = _number(claimed, given)
    if not right or is_entangled(text, claimed):
        return None
    if claimed.text[0].isupper() and right[0].islower():
        right = right[0].upper() + right[1:]
    bound = isinstance(claimed, Number) and claimed.hedge not in ("", "about")
    span = claimed.whole if bound else claimed.span
    if bound and span.start == 0:
        right = right[0].upper() + right[1:]
    if article := re.search(r"\b([Aa])n? $", text[: span.start]):
        vowel = re.match(r"8|1[18](?![\d])|[aei]", right)
        span, right = Span(article.start(), span.end), f"{article[1]}{'n' * bool(vowel)} {right}"
    return Fix(span, right) if right != span.of(text) else None


def smallest(text: str, fix: Fix) -> Fix:
    """The same edit, without the words at either end that it leaves as they are."""
    old, new = (
        re.findall(r"[$€£]?\d[\d,.]*\d%?|[$€£]?\w+%?|\W", t) for t in (fix.span.of(text), fix.text)
    )
    keep = max(min(len(old), len(new)) - 1, 0) if old and new else 0
    before = min(Prefix.similarity(old, new), keep)
    after = min(Postfix.similarity(old[before:], new[before:]), keep - before)
    start = fix.span.start + len("".join(old[:before]))
    end = fix.span.end - len("".join(old[len(old) - after :]))
    return Fix(Span(start, end), "".join(new[before : len(new) - after]))


def grouped(value: Decimal, commas: bool = True) -> str:
    return f"{value:,f}" if commas else f"{value:f}"


def rounded(value: Decimal, step: Decimal) -> Decimal:
    return value.quantize(step if step < 1 else Decimal(1), ROUND_HALF_UP)


def ordinal(n: int) -> str:
    return f"{n}{'th' if 10 < n % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"


def _number(claimed: Number, given: Number) -> str:
    value = in_terms_of(claimed, given)
    # Ten degrees warmer is not a temperature, and would convert differently.
    if value is None or (claimed.unit != given.unit and claimed.unit.startswith("deg")):
        return ""
    plural = claimed.kind == "quantity" and 1 in (value, claimed.value) and len(claimed.unit) > 2
    if claimed.scale == 2 or (plural and re.search(r"[a-z]{3}$", claimed.text)):
        return given.text
    if claimed.kind == "ratio" and (claimed.digits == claimed.span or given.digits == given.span):
        return ""  # "Doubled" and "three times" do not fit the same sentence.
    if claimed.kind == "ordinal":
        return (
            ORDINALS[int(value) - 1] if claimed.worded and 0 < value <= 10 else ordinal(int(value))
        )
    if claimed.kind in ("year", "code") or (
        claimed.digits == claimed.span and claimed.kind != "number"
    ):
        return given.text
    digits = claimed.digits.shifted(-claimed.span.start)
    before, old, after = (
        claimed.text[: digits.start],
        digits.of(claimed.text),
        claimed.text[digits.end :],
    )
    before = before.replace("-", "").replace("−", "")
    scale = claimed.scale
    if scale and (
        value.scaleb(-given.scale) == claimed.value.scaleb(-scale)
        or not 1 <= abs(value.scaleb(-scale)) < 1000
    ):
        # The scale itself is what is wrong, or no longer suits the figure.
        if given.scale not in _SCALE_WORDS or _SCALE_WORDS.get(scale, "?") not in after:
            return given.text
        after, scale = after.replace(_SCALE_WORDS[scale], _SCALE_WORDS[given.scale]), given.scale
    elif given.scale and not scale:
        return given.text
    number = value.scaleb(-scale)
    if claimed.hedge == "about" or scale != given.scale or claimed.unit != given.unit:
        step = claimed.step.scaleb(-claimed.scale)
        coarse = rounded(number, step)
        close = abs(coarse - number) <= abs(number) / 50
        number = coarse if close else Decimal(f"{number:.3g}").normalize() + 0
    if claimed.worded and number in _SPELLED:
        new = _SPELLED[int(number)]
    else:
        new = grouped(
            abs(number), "," in old or (len(old.partition(".")[0]) < 4 and "," in given.text)
        )
    return "-" * (number < 0) + before + new + after


def _date(claimed: Date, given: Figure) -> str:
    theirs = given.fields if isinstance(given, Date) else {"year": int(given.value)}
    if claimed.ambiguous or (isinstance(given, Date) and given.ambiguous):
        return ""
    fields = claimed.fields | {k: v for k, v in theirs.items() if k in claimed.fields}
    if fields.get("day", 1) > monthrange(fields.get("year", 2000), fields.get("month", 1))[1]:
        return ""
    if any(fields[name] != claimed.fields[name] for name in fields.keys() - dict(claimed.places)):
        return ""  # The other end of its range holds what is wrong.
    text = claimed.text
    for name, place in sorted(claimed.places, key=lambda item: item[1], reverse=True):
        at = place.shifted(-claimed.span.start)
        if theirs.get(name, claimed.fields[name]) != claimed.fields[name]:
            text = Fix(at, _field(name, theirs[name], at.of(text), claimed.text)).apply(text)
    return text


def _field(name: str, value: int, old: str, date: str) -> str:
    if name == "weekday":
        return WEEKDAYS[value]
    if old.isdigit():
        padded = old.startswith("0") or (len(old) == 2 and not re.search(r"[A-Za-z]", date))
        return str(value).zfill(2 if padded else 1)
    if name == "day":
        return ordinal(value)
    month = MONTHS[value - 1]
    month = month if old.capitalize() in MONTHS else month[:3] + "." * old.endswith(".")
    return month.lower() if old.islower() else month
