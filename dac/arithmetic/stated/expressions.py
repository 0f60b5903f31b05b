"""Sums, differences, products and quotients in prose, and their values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from dac.arithmetic.stated.amounts import NUMERAL
from dac.findings import Span

_OPERATORS = {
    "+": ["+", "plus"],
    "-": ["-", "−", "–", "minus"],
    "*": ["×", "x", "·", "⋅", "*", r"\times", r"\cdot", "times", "multiplied by"],
    "/": ["÷", "/", r"\div", "divided by"],
}
_MEANING = {written: meaning for meaning, forms in _OPERATORS.items() for written in forms}
_OPERATOR = (
    "|".join(re.escape(form) + "(?![a-z])" * form[-1].isalpha() for form in _MEANING)
    + r"|(?:(?<=%\s)|(?<=%))of\b"
)
_MEANING["of"] = "*"

EQUALS = re.compile(r"\s?(?:&?=&?|equals|is equal to|(?P<weak>is|makes))\s?")
_TERM = re.compile(
    rf"""(?P<open>\({{0,4}}+) (?P<sign>(?<![\w)%])(?<!x\s)[-−])? (?P<currency>\\?[$€£¥₹])?
    (?P<numeral>{NUMERAL})
    (?: (?P<percent>\s?\\?%)
      | (?!\s?(?:{_OPERATOR}|is\b|equals|makes))
        \s?(?P<unit>[^\W\d_]{{1,20}}+)(?=\)|\s?(?:{_OPERATOR}|=|equals)) )?
    (?P<close>\){{0,4}}+)""",
    re.X,
)
_JOINT = re.compile(rf"\s?({_OPERATOR})\s?")

Term = re.Match[str]


@dataclass(frozen=True)
class Expression:
    terms: list[Term]
    joints: list[str]  # The operators as written, with their spaces.

    @property
    def span(self) -> Span:
        return Span(self.terms[0].start(), self.terms[-1].end())

    @property
    def operators(self) -> list[str]:
        return [_MEANING[joint.strip()] for joint in self.joints]


def expressions(text: str) -> Iterator[Expression]:
    """Every number, with as many more as operators join to it."""
    at = 0
    while term := _TERM.search(text, at):
        terms, joints = [term], []
        while (joint := _JOINT.match(text, terms[-1].end())) and (
            term := _TERM.match(text, joint.end())
        ):
            terms.append(term)
            joints.append(joint[0])
        yield Expression(terms, joints)
        at = terms[-1].end()


class Estimate(NamedTuple):
    """A value, and how far from it the truth may lie because the figures were rounded."""

    value: Decimal
    slack: Decimal


def evaluate(expression: Expression, operands: Sequence[Estimate]) -> Estimate | None:
    """None if it divides by zero or closes a bracket that it never opened."""
    values: list[Estimate] = []
    waiting: list[str] = []

    def apply(operators: str) -> None:
        while waiting and waiting[-1] in operators:
            right = values.pop()
            values.append(_combine(values.pop(), waiting.pop(), right))

    try:
        for term, operand, operator in zip(
            expression.terms, operands, [*expression.operators, "+"], strict=True
        ):
            waiting += term["open"]
            values.append(operand)
            for _ in term["close"]:
                apply("+-*/")
                waiting.pop()
            apply("*/" if operator in "*/" else "+-*/")
            waiting.append(operator)
    except (ArithmeticError, IndexError):
        return None
    return values[0] if len(values) == 1 else None


def _combine(a: Estimate, operator: str, b: Estimate) -> Estimate:
    if operator in "+-":
        return Estimate(a.value + (b.value if operator == "+" else -b.value), a.slack + b.slack)
    if operator == "*":
        slack = abs(a.value) * b.slack + abs(b.value) * a.slack + a.slack * b.slack
        return Estimate(a.value * b.value, slack)
    value = a.value / b.value
    return Estimate(value, (a.slack + abs(value) * b.slack) / (abs(b.value) - b.slack))
