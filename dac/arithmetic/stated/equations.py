"""Statements such as 12 × 13 = 165."""

import re
from collections.abc import Iterator
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from itertools import pairwise
from typing import Literal

from dac.arithmetic.numerals import DIGIT_LIMIT
from dac.arithmetic.stated import context
from dac.arithmetic.stated.amounts import Slip, last_place, near, places, rounded, value_of
from dac.arithmetic.stated.expressions import (
    EQUALS,
    Estimate,
    Expression,
    Term,
    evaluate,
    expressions,
)
from dac.findings import Span

_MOST_TERMS = 200
_SCALES = {"thousand": 3, "k": 3, "million": 6, "mn": 6, "billion": 9, "bn": 9, "trillion": 12}
_FUNCTION_WORDS = frozenset(
    """a altogether and are as because but exactly for from here if in is on overall since so that
    the then this total was were when where which while with""".split()
)
# A result in one of these may have been converted, as in 3 × 2400 = 120 minutes.
_MEASURE = re.compile(
    r"""\w{1,3} | \w*(?:second|minute|hour|byte|bit|met(?:re|er)|lit(?:re|er)|gram|pixel|watt)s?
    | (?:day|week|month|year|mile|yard|acre|hectare|tonne|pound|ounce|gallon|cent|dollar|euro|dozen
        |hundred|lakh|crore|degree|point|min|sec|[kmg]bp)s?
    | inch(?:es)? | feet | pence | square | cubic""",
    re.X | re.I,
)
_BAND = re.compile(r"\d\s?[-–]\s?\d{1,9}%?\s?=")
# The number is only the start of the other side.
_GOES_ON = re.compile(
    r"""[\w^/(\[′°¼½¾⅓⅔⅛…*-](?<![^\W\d_²³¼½¾⅓⅔⅛]) | [:.,]\d | [ ][\d¼½¾⅓⅔⅛]
    | [ ]?(?:[+×·⋅÷^√±*]|[-−–/x]\s?[\w(\\$]|\\(?!\\|end|q?quad|label|tag)|times\b|to\s\d|or\s\d
        |and\s(?:a|one)\s(?:half|third|quarter)|\(\s?[-\d\w]{1,3}\s?[-+−×])
    | \s?\\\\\s?&?\s?[-+]""",
    re.X,
)


def wrong_equations(text: str) -> Iterator[Slip]:
    return (slip for _, slip in _checked(text) if slip)


def workings(text: str) -> Iterator[Span]:
    """Of each calculation that was checked, right or wrong, all that comes before its result."""
    return (working for working, _ in _checked(text))


def _checked(text: str) -> Iterator[tuple[Span, Slip | None]]:
    for left, right in pairwise(expressions(text)):
        if not left.joints or right.joints or len(left.terms) > _MOST_TERMS:
            continue
        size = right.span.end - left.span.start
        equals = EQUALS.fullmatch(text, left.span.end, right.span.start)
        if not equals or size > 8 * DIGIT_LIMIT:
            continue
        # Enough digits for every sum and product to be exact.
        with localcontext(prec=size + 30, Emax=MAX_EMAX, Emin=MIN_EMIN):
            equation = _Equation(text, left, right.terms[0], bool(equals["weak"]))
            result = equation.check()
        if result:
            yield Span(equation.start, right.span.start), None if result is True else result


class _Equation:
    def __init__(self, text: str, left: Expression, result: Term, in_words: bool) -> None:
        self._text = text
        self._left = left
        self._result = result
        self._in_words = in_words
        self._numerals = [term["numeral"] for term in left.terms]
        self._operators = set(left.operators)
        # A bracket that the left side never closes belongs to the sentence.
        unclosed = sum(len(term["open"]) - len(term["close"]) for term in left.terms)
        self.start = left.span.start + max(unclosed, 0)
        self._end = max(result.end("numeral"), result.end("percent"))
        word = re.match(r"( ?)([^\W\d_]+)", text[self._end : self._end + 24])
        self._unit = word[2] if word and word[2] not in _FUNCTION_WORDS else ""
        self._unit_end = self._end + (word.end() if word and self._unit else 0)
        self._attached = bool(word and not word[1])
        self._units = [term["unit"] for term in left.terms if term["unit"]]

    def check(self) -> Slip | Literal[True] | None:
        """True if it is right, and None if it may be something else than it seems."""
        if not self._stands_alone() or self._is_something_else() or not self._units_agree():
            return None
        readings = [(point, *read) for point in ".," if (read := self._read(point))]
        if not readings:
            return None
        (point, stated, values), *others = readings
        # 1.200 + 900 = 2.100 is right in much of the world, but a second reading gets no slack.
        candidates = [(stated, estimate) for estimate in values]
        candidates += [(n, Estimate(e.value, Decimal(0))) for _, n, more in others for e in more]
        if any(_agrees(*candidate) for candidate in candidates):
            return True
        may_be_rounded = any(_rounds_to(*candidate) for candidate in candidates)
        whole = all(not places(term.value) and not term.slack for term in self._operands(point))
        if may_be_rounded and (self._in_words or not whole):
            return True
        if point == "," and not re.search("[.,]", self._result["numeral"]):
            return None  # A list, as likely as not.
        value = min((estimate.value for estimate in values), key=lambda v: abs(v - stated))
        if self._is_uncertain() and not near(stated, value):
            return None
        signed = self._result["sign"] and not self._result["currency"]
        if self._result["currency"] and (value < 0 or self._result["sign"]):
            return None  # The sign stands apart from the number, so no one edit mends it.
        return Slip(
            Span(self.start, self._end),
            self._text[self.start : self._left.span.end],
            Span(self._result.start("sign" if signed else "numeral"), self._result.end("numeral")),
            self._as_precise_as(stated, value),
            "%" if self._result["percent"] else f" {self._unit}" * (self._unit in _SCALES),
            point,
            may_be_rounded,
        )

    def _stands_alone(self) -> bool:
        text, end = self._text, self._end
        after = text[self._unit_end : self._unit_end + 24]
        return (
            context.starts_cleanly(text, self.start)
            and context.is_asserted(text, self.start, end)
            and not self._result["open"]
            and not _GOES_ON.match(text[end : end + 32])
            and not (self._unit and re.match(r"\s?[-−–+×*/^]?\s?\d", after))
            and not (self._attached and self._unit not in (*self._units, *_SCALES))
            and not (text.startswith("!", end) and len(self._result["numeral"]) < 2)
            and not (self._in_words and not re.match(r"[.,;!)]|\s*\Z", text[end : end + 2]))
        )

    def _is_something_else(self) -> bool:
        """A range, a date, a label, a price list, algebra or binary."""
        left, numerals, result = self._left, self._numerals, self._result["numeral"]
        joints = {joint.strip() for joint in left.joints}
        dashes = joints <= {"-", "–"}
        if dashes and (
            any(joint != f" {joint.strip()} " and len(numerals[0]) < 5 for joint in left.joints)
            or (len(numerals) > 2 and not left.joints[0].startswith(" "))
            or (_rough(numerals[0]) < _rough(numerals[1]) and not self._result["sign"])
        ):
            return True
        if self._operators <= {"+", "-"} and (
            context.is_label(self._text, self.start)
            or (all(map(context.is_year, numerals)) and not (dashes or "-" in self._operators))
            or (context.is_year(numerals[0]) and dashes and len(numerals[1]) == 2)
        ):
            return True
        bracketed = left.terms[0]["open"] and left.terms[-1]["close"] and len(numerals) == 2
        return bool(
            bracketed  # As in "Total (3 + 4) = 120", which names columns.
            or ("x" in left.joints and (len(joints) > 1 or numerals[0] == "0"))
            or ("·" in left.joints and min(map(len, numerals)) < 3)
            or (set(left.joints) == {"/"} and not self._result["percent"])
            or ("x" in joints and self._result["currency"] and not self._currencies())
            or (" " in numerals[0] and " " not in result)
            or (
                self._in_words
                and re.search(r"\ban?\s\Z", context.before(self._text, self.start), re.I)
            )
            or self._is_binary()
        )

    def _is_binary(self) -> bool:
        numerals = [*self._numerals, self._result["numeral"]]
        if not re.fullmatch("[01]{1,200}", "".join(numerals)):
            return False
        *operands, stated = (Estimate(Decimal(int(n, 2)), Decimal(0)) for n in numerals)
        return evaluate(self._left, operands) == stated

    def _currencies(self) -> set[str]:
        return {term["currency"] for term in self._left.terms if term["currency"]}

    def _units_agree(self) -> bool:
        """Only what needs no conversion is checked: kg + kg = kg, and 3 × kg = kg."""
        terms, adds = self._left.terms, self._operators & {"+", "-"}
        percents = sum(bool(term["percent"]) for term in terms)
        if len(self._currencies() | {self._result["currency"]} - {None}) > 1:
            return False
        if percents and adds and not (percents == len(terms) and self._result["percent"]):
            return False  # 100 + 10% = 110.
        if not self._units:
            return True
        if set(self._units) != {self._unit}:
            return False
        if self._operators == {"*"}:
            return len(self._units) == 1
        return self._operators == adds and len(self._units) == len(terms)

    def _is_uncertain(self) -> bool:
        """Whether a result that is far off more likely means something else."""
        numerals, result, operators = self._numerals, self._result["numeral"], self._operators
        lead = context.before(self._text, self.start)
        percents = any(term["percent"] for term in self._left.terms)
        joints = {joint.strip() for joint in self._left.joints}
        if self._in_words or " " in result:
            return True
        if self._unit and not self._units:  # 3 × 20 = 1 hour
            if len(result) < 3 or _MEASURE.fullmatch(self._unit) or self._unit in _SCALES:
                return True
            if operators == {"-"}:  # 300 − 500 = 200 lost
                return True
        signs = [
            self._result["currency"] and not self._currencies(),  # 50 + 50 = $1
            self._result["percent"] and not percents and "/" not in operators,
            # 500 + 700 = 1.2, in thousands
            "." in result
            and "." not in "".join(numerals)
            and "/" not in operators
            and not percents,
            joints == {"/"} and not self._result["percent"],  # A blood pressure.
            # 2 × 106 was 2 × 10⁶ before it was pasted.
            "*" in operators and re.fullmatch(r"\d(?:\.\d+)? 10[12]?\d", " ".join(numerals)),
            # A scale: 100 - 90 = 5, 89 - 80 = 4
            joints <= {"-", "–"}
            and _BAND.search(context.sentence(self._text, self.start, self._end)),
            # Sectors 1 + 2 = 500
            re.fullmatch("1?2?3?4?5?6?7?8?9?", "".join(numerals))
            and len("".join(numerals)) == len(numerals)
            and operators == {"+"}
            and len(result) > 1
            and re.search(r"\w\s\Z", lead),
        ]
        return any(signs)

    def _read(self, point: str) -> tuple[Decimal, list[Estimate]] | None:
        """The stated number, and the left side's value in each scale that the number may have."""
        stated = value_of(self._result["numeral"], point)
        operands = self._operands(point)
        if stated is None or len(operands) < len(self._left.terms):
            return None
        if not (estimate := evaluate(self._left, operands)):
            return None
        powers = [0]
        if self._result["percent"]:
            powers = [2, 0] if "100" in self._numerals or "/" not in self._operators else [2]
        elif any(term["percent"] for term in self._left.terms):
            powers = [0, 2]  # 50% × 2 = 100
        elif self._unit in _SCALES and not self._units:
            powers = [0, -_SCALES[self._unit]]
        values = [Estimate(*(n.scaleb(power) for n in estimate)) for power in powers]
        return -stated if self._result["sign"] else stated, values

    def _operands(self, point: str) -> list[Estimate]:
        return [read for term in self._left.terms if (read := self._operand(term, point))]

    def _operand(self, term: Term, point: str) -> Estimate | None:
        if (value := value_of(term["numeral"], point)) is None:
            return None
        # Prices and rates are exact. Other decimals, and shares that are added up, may be rounded.
        summed = self._operators <= {"+", "-"} and (term["percent"] or term["unit"] in _SCALES)
        exact = (term["currency"] or term["percent"]) and not term["unit"]
        slack = last_place(value) / 2 if summed or (places(value) and not exact) else Decimal(0)
        power = -2 if term["percent"] else 0
        return Estimate((-value if term["sign"] else value).scaleb(power), slack.scaleb(power))

    def _as_precise_as(self, stated: Decimal, value: Decimal) -> Decimal:
        needed = places(value.normalize())
        if needed <= places(stated):
            return rounded(value, places(stated))
        if self._result["currency"] or "/" in self._operators or self._unit in _SCALES:
            needed = min(needed, max(places(stated), 2))
        return rounded(
            value, 2 if self._result["currency"] and needed == 1 and not self._unit else needed
        )


def _agrees(stated: Decimal, estimate: Estimate) -> bool:
    """Rounded, or cut off, at its last digit."""
    return abs(stated - estimate.value) - estimate.slack < last_place(stated)


def _rounds_to(stated: Decimal, estimate: Estimate) -> bool:
    gap = abs(stated - estimate.value) - estimate.slack
    if places(stated) or not stated or abs(estimate.value) < 100:
        return False
    digits = f"{stated:f}"  # The zeros of 7,000,000 may be rounding.
    return gap <= Decimal(1).scaleb(len(digits) - len(digits.rstrip("0"))) / 2


def _rough(numeral: str) -> Decimal:
    return value_of(numeral) or value_of(numeral, ",") or Decimal(0)
