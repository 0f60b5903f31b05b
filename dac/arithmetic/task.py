"""Long multiplication as a task for the solver: section 5.1 of the paper."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dac.arithmetic.numerals import read
from dac.arithmetic.product import multiply, shifted_sum

THRESHOLD = 2  # The paper's w.


@dataclass(frozen=True, eq=False)
class Pair:
    """Two strings of digits. Their product moves `shift` places left in the pair they came from."""

    a: str
    b: str
    shift: int = 0

    @classmethod
    def of(cls, a: str, b: str) -> "Pair":
        """From operands as written, less their signs."""
        return cls(read(a).removeprefix("-"), read(b).removeprefix("-"))

    @property
    def size(self) -> int:
        # The paper measures the shorter operand, which would leave 12 × 123456789 undivided.
        return max(len(self.a), len(self.b))


@dataclass(frozen=True)
class Worked:
    """A pair's product and how it was reached. Only a model's can be wrong, or missing."""

    pair: Pair
    value: str | None
    parts: tuple["Worked", ...] = ()
    reasoning: str = ""
    wrong_split: str | None = None
    wrong_value: str | None = None

    def faults(self) -> Iterator[str]:
        """Each wrong step, in the order of working by hand."""
        if self.wrong_split:
            yield self.wrong_split
        for part in self.parts:
            yield from part.faults()
        if self.wrong_value:
            yield self.wrong_value


def too_long(operand: str, pair: Pair, threshold: int) -> bool:
    """Whether to split this operand. The solver divides the root however small it is."""
    return len(operand) > (threshold if pair.size > threshold else 1)


def cross(a: Sequence[str], b: Sequence[str]) -> list[Pair]:
    """Each piece of one operand with each of the other, shifted by the digits to their right."""
    return [
        Pair(x, y, len("".join([*a[i + 1 :], *b[j + 1 :]])))
        for i, x in enumerate(a)
        for j, y in enumerate(b)
    ]


def total(parts: Sequence[Worked]) -> str:
    return shifted_sum((part.value or "0", part.pair.shift) for part in parts)


class Multiplication:
    """Every stage in exact arithmetic. Give the solver the same `threshold`."""

    def __init__(self, threshold: int = THRESHOLD) -> None:
        self._threshold = threshold

    def size(self, pair: Pair) -> int:
        return pair.size

    async def divide(self, pair: Pair) -> list[Pair]:
        def pieces(operand: str) -> list[str]:
            if not too_long(operand, pair, self._threshold):
                return [operand]
            low = len(operand) // 2
            return [operand[:-low], operand[-low:]]

        return cross(pieces(pair.a), pieces(pair.b))

    async def solve(self, pair: Pair) -> Worked:
        return Worked(pair, multiply(pair.a, pair.b))

    async def merge(self, pair: Pair, parts: Sequence[Worked]) -> Worked:
        return Worked(pair, total(parts), tuple(parts))
