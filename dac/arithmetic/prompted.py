"""Long multiplication with a chat model doing each stage, and exact arithmetic checking it."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from dac.arithmetic.numerals import abridged, read
from dac.arithmetic.product import multiply
from dac.arithmetic.task import THRESHOLD, Pair, Worked, cross, too_long, total
from dac.arithmetic.working import tree
from dac.errors import DacError
from dac.solver import Solver

Ask = Callable[[str], Awaitable[str]]

MODEL_DIGIT_LIMIT = 20

_SPLIT = (
    "Cut the string {digits} in the middle, into two strings as equal in length as they can be. "
    "Keep every digit, leading zeros too. Reply with the two strings and a comma between them, "
    "and nothing else."
)
_END = 'End with a line that reads "Answer: " and then the result in plain digits.'
_SOLVE = "Compute {a} * {b}. " + _END
_MERGE = "Compute {terms}. Work carefully, step by step. " + _END
_NUMBER = r"-?[0-9]++(?:(?:,|\{,\}|\\,)[0-9]{3}(?![0-9]))*+(?:\.[0-9]++)?"


@dataclass(frozen=True)
class Attempt:
    """A model's multiplication, beside the exact one."""

    a: str
    b: str
    worked: Worked

    @property
    def product(self) -> str:
        return multiply(self.a, self.b)

    @property
    def answer(self) -> str | None:
        """The model's own, uncorrected. None if one of its replies could not be used."""
        sign = "-1" if self.product.startswith("-") else "1"
        return self.worked.value and multiply(self.worked.value, sign)

    @property
    def first_wrong_step(self) -> str | None:
        return next(self.worked.faults(), None)

    @property
    def working(self) -> str:
        return tree(self.worked, self.a, self.b)

    @property
    def summary(self) -> str:
        if not self.first_wrong_step:
            return "Every step by the model is right."
        outcome = f"answered {abridged(self.answer)}" if self.answer else "reached no answer"
        return f"The model {outcome}. First wrong step: {self.first_wrong_step}"


async def attempt(
    a: str, b: str, ask: Ask, *, concurrency: int = 4, disentangled: bool = True
) -> Attempt:
    """Have a model multiply two operands as written. An error from `ask` ends the attempt."""
    pair = Pair.of(a, b)
    if pair.size > MODEL_DIGIT_LIMIT:
        raise DacError(
            f"A model is given operands of at most {MODEL_DIGIT_LIMIT} digits. "
            "Use shorter ones, or take the exact product.",
            "too-large",
        )
    task = PromptedMultiplication(ask, disentangled=disentangled)
    solver = Solver(task, threshold=THRESHOLD, concurrency=concurrency)
    return Attempt(a, b, await solver.solve(pair))


class PromptedMultiplication:
    """Wrong steps are noted and never corrected, so that the result is the model's own.

    Unless `disentangled`, merge also sees each sub-task's operands and reasoning: the paper's
    ablation.
    """

    def __init__(self, ask: Ask, *, disentangled: bool = True) -> None:
        self._ask = ask
        self._disentangled = disentangled
        self._wrong_splits: dict[Pair, str] = {}

    def size(self, pair: Pair) -> int:
        return pair.size

    async def divide(self, pair: Pair) -> list[Pair]:
        return cross(await self._pieces(pair.a, pair), await self._pieces(pair.b, pair))

    async def solve(self, pair: Pair) -> Worked:
        reply = await self._ask(_SOLVE.format(a=read(pair.a), b=read(pair.b)))
        value = final_number(reply)
        fault = _fault(f"{pair.a} × {pair.b}", multiply(pair.a, pair.b), value)
        return Worked(pair, value, reasoning=reply, wrong_value=fault)

    async def merge(self, pair: Pair, parts: Sequence[Worked]) -> Worked:
        wrong_split = self._wrong_splits.pop(pair, None)
        if not parts or any(part.value is None for part in parts):
            return Worked(pair, None, tuple(parts), wrong_split=wrong_split)
        terms = " + ".join(
            f"{part.value} * 10^{part.pair.shift}" if part.pair.shift else f"{part.value}"
            for part in parts
        )
        seen = [f"Working for {p.pair.a} * {p.pair.b}:\n{p.reasoning}\n\n" for p in parts]
        reply = await self._ask(
            ("" if self._disentangled else "".join(seen)) + _MERGE.format(terms=terms)
        )
        value = final_number(reply)
        # Held to the terms that it was given, so that one slip is not blamed on every later step.
        fault = _fault(terms.replace("*", "×"), total(parts), value)
        return Worked(pair, value, tuple(parts), reply, wrong_split, fault)

    async def _pieces(self, operand: str, pair: Pair) -> list[str]:
        if not too_long(operand, pair, THRESHOLD):
            return [operand]
        reply = await self._ask(_SPLIT.format(digits=operand))
        pieces = re.findall("[0-9]+", reply)[-2:]
        # Pieces that add digits could make the tree grow fourfold at each of twenty levels.
        usable = len(pieces) == 2 and len("".join(pieces)) <= len(operand)
        if not usable or "".join(pieces) != operand:
            said = " and ".join(map(abridged, pieces)) or "no digits"
            self._wrong_splits.setdefault(pair, f"asked to split {operand} in two, it gave {said}.")
        return pieces if usable else []


def final_number(reply: str) -> str | None:
    """The whole number that a reply ends on, in plain digits. Its "Answer:" line comes first."""
    marked = re.findall(r"answer\W{0,3}:\s*+(.*)", reply, re.I)
    numbers = re.findall(_NUMBER, marked[-1]) if marked else []
    numbers = numbers or re.findall(_NUMBER, reply)
    try:
        return read(re.sub(r"\.0+$|[,{}\\]", "", numbers[-1])) if numbers else None
    except DacError:
        return None


def _fault(asked: str, right: str, value: str | None) -> str | None:
    if value == right:
        return None
    return f"{asked} is {abridged(right)}, but it gave {abridged(value or 'no whole number')}."
