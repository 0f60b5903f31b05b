"""Growth and shares, worked out from two figures of a passage."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from dac.judges.exact.compare import in_terms_of
from dac.judges.exact.rewrite import grouped, rounded
from dac.text import figures
from dac.text.figures import Number

RISE = (
    r"(?:r[io]se[sn]?|rising|gr[eo]w(?:s|n|th|ing)?|increas\w+|up|gain\w*|climb\w+|jump\w+"
    r"|higher|more)"
)
FALL = (
    r"(?:f[ae]ll(?:s|en|ing)?|drop\w*|decreas\w+|declin\w+|down|shr[aiu]nk\w*|lower|fewer|less|cut)"
)
_CHANGE = re.compile(rf"\b(?:{RISE}|{FALL})\b", re.I)
_EARLIER = re.compile(r"\b(?:from|compared (?:with|to)|versus|vs\.?|against) $")
_AMOUNTS = ("number", "money", "quantity", "percent")


@dataclass(frozen=True)
class Derived:
    """A sentence for the judge to read after the one that it follows from."""

    sentence: str
    working: str


def derive(claim: str, claimed: Number, sentence: str) -> Iterator[Derived]:
    """What `sentence` implies about a percentage, or a change, that the claim states."""
    amounts = [number for number in figures.numbers(sentence) if number.kind in _AMOUNTS]
    near = claim[max(claimed.whole.start - 30, 0) : claimed.span.end + 12]
    level = re.search(r"\b(?:to|from) $", claim[: claimed.whole.start])
    for first, second in pairwise(amounts):
        other = in_terms_of(first, second)
        if other is None or first.value <= 0 or other <= 0:
            continue
        between = sentence[first.span.end : second.whole.start]
        if _CHANGE.search(near) and not level:
            # In "down from 9 and up from 4", both are earlier figures.
            earlier = _EARLIER.search(sentence[: first.whole.start])
            if not earlier and _EARLIER.search(between):
                yield from _change(claimed, second, first, other, first.value)
            elif earlier and between.endswith(" to ") and not _EARLIER.search(between):
                yield from _change(claimed, first, second, first.value, other)
        elif claimed.kind == "percent" and first.kind != "percent":
            if re.fullmatch(r"(?: \w+){0,2} (?:out )?of(?: the| its| their)? ", between):
                yield _share(claimed, first, second, first.value / other)
            elif re.search(
                r"\b[Oo]f (?:the |its |their )?$", sentence[: first.whole.start]
            ) or re.search(r"of (?:whom|which|them|these),? $", between):
                yield _share(claimed, second, first, other / first.value)


def percent(ratio: Decimal, claimed: Number) -> str:
    """To the claim's own precision, unless that would hide which side of a bound it is on."""
    step = claimed.step if claimed.hedge in ("", "about") else min(claimed.step, Decimal("0.1"))
    return f"{grouped(rounded(100 * ratio, step))}%"


def _change(
    claimed: Number, old: Number, new: Number, before: Decimal, after: Decimal
) -> Iterator[Derived]:
    word = "an increase" if after > before else "a decrease"
    gap = abs(after - before)
    if claimed.kind == "percent":
        size = percent(gap / before, claimed)
    elif claimed.kind == "points" and old.kind == "percent":
        size = f"{grouped(gap)} percentage points"
    elif (claimed.kind, claimed.unit) == (old.kind, old.unit) == (new.kind, new.unit):
        digits = new.digits.shifted(-new.span.start)
        amount = grouped(gap.scaleb(-new.scale).normalize() + 0)
        size = new.text[: digits.start] + amount + new.text[digits.end :]
    else:
        return
    yield Derived(
        f"That is {word} of {size}.", f"from {old.text} to {new.text} is {word} of {size}"
    )


def _share(claimed: Number, part: Number, whole: Number, ratio: Decimal) -> Derived:
    size = percent(ratio, claimed)
    return Derived(f"That is {size} of them.", f"{part.text} of {whole.text} is {size}")
