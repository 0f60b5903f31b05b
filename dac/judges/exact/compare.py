"""Whether a figure in a claim agrees with one in a source."""

from decimal import Decimal
from enum import Enum

from dac.text.dates import Date
from dac.text.figures import Figure, Number
from dac.text.units import convert

_ABOUT = Decimal("0.1")
_COARSE = Decimal("0.15")  # 600 mg does round to 1 g, but nobody would say so.
_ROUND = Decimal("0.05")  # How far a round number, such as 11,000, may be from the exact one.


class Match(Enum):
    SAME = "same"
    IMPLIED = "implied"  # By rounding, a hedge, a bound or a change of unit.
    OPEN = "open"  # The source is too coarse to tell.
    DIFFERENT = "different"
    UNRELATED = "unrelated"

    @property
    def agrees(self) -> bool:
        return self in (Match.SAME, Match.IMPLIED)


def compare(claimed: Figure, given: Figure) -> Match:
    if isinstance(claimed, Number) and isinstance(given, Number):
        return _numbers(claimed, given)
    ours, theirs = _calendar(claimed), _calendar(given)
    shared = ours.keys() & theirs.keys()
    if not shared:
        return Match.UNRELATED
    readings = [ours]
    if any(isinstance(figure, Date) and figure.ambiguous for figure in (claimed, given)):
        if claimed.text == given.text:
            return Match.SAME
        readings.append(ours | {"day": ours.get("month", 0), "month": ours.get("day", 0)})
        shared = shared if "day" in shared else shared - {"month"}
    fits = [all(reading[name] == theirs[name] for name in shared) for reading in readings]
    if not any(fits):
        return Match.DIFFERENT
    return Match.SAME if all(fits) and shared == ours.keys() else Match.OPEN


def _calendar(figure: Figure) -> dict[str, int]:
    if isinstance(figure, Date):
        return figure.fields
    return {"year": int(figure.value)} if figure.kind == "year" else {}


def in_terms_of(claimed: Number, given: Number) -> Decimal | None:
    """The source's value in the claim's unit, if the two measure the same kind of thing."""
    if claimed.kind != given.kind:
        return None
    if claimed.kind == "quantity":
        return convert(given.value, given.unit, claimed.unit)
    return given.value if claimed.unit == given.unit else None


def _numbers(claimed: Number, given: Number) -> Match:
    value = in_terms_of(claimed, given)
    if value is None:
        # "1500" may be a count, and a source may leave the unit to its heading.
        bare = "number" in (claimed.kind, given.kind) or "year" in (claimed.kind, given.kind)
        return Match.SAME if bare and claimed.value == given.value else Match.UNRELATED
    if value == claimed.value:
        strict = claimed.hedge in ("above", "below") and not given.hedge
        if strict or {claimed.hedge, given.hedge} == {"above", "below"}:
            return Match.OPEN
        return Match.SAME if claimed.unit == given.unit else Match.IMPLIED
    if claimed.kind in ("year", "ordinal", "code"):
        return Match.OPEN if claimed.hedge else Match.DIFFERENT
    if _allows(claimed, value):
        # "Over 65" may name a group, and "up to 9%" a rise: neither follows from another figure.
        loose = _side(given) or claimed.hedge == "up to"
        coarse = not claimed.hedge and abs(value - claimed.value) > abs(claimed.value) * _COARSE
        return Match.OPEN if loose or coarse else Match.IMPLIED
    back = in_terms_of(given, claimed)
    if back is not None and (_allows(given, back) or back == -given.value):
        return Match.OPEN
    return Match.OPEN if _side(claimed) and _side(claimed) == _side(given) else Match.DIFFERENT


def _side(number: Number) -> int:
    return {"above": 1, "at least": 1, "below": -1, "at most": -1, "up to": -1}.get(number.hedge, 0)


def _allows(written: Number, value: Decimal) -> bool:
    """Whether someone who knew `value` could fairly have written this."""
    gap = value - written.value
    if side := _side(written):
        return gap * side > 0
    slack = written.step / 2
    size = abs(written.value)
    if written.hedge:
        # "About 1,200" is loose by a hundred, and "about 1,160" only by ten.
        zeros = _zeros(written) if _zeros(written) > written.step else Decimal(0)
        slack = max(slack, size / 50, min(size * _ABOUT, size if written.worded else zeros))
    elif size >= 1000 and _zeros(written) >= 100 * written.step:
        slack = min(_zeros(written) / 2, size * _ROUND)
    return abs(gap) <= slack and not (written.hedge == "nearly" and gap > written.step / 2)


def _zeros(number: Number) -> Decimal:
    """The size of its last digit that is not a zero."""
    return Decimal(1).scaleb(int(number.value.normalize().as_tuple().exponent))
