"""The working of a multiplication, as a tree to read."""

from collections.abc import Iterator

from dac.arithmetic.numerals import abridged, read
from dac.arithmetic.task import THRESHOLD, Multiplication, Pair, Worked
from dac.solver import Solver

_SHOWN_IN_FULL = 16  # Digits: three levels, and at most 85 lines.
_FOLDED_LEVELS = 2


async def working(a: str, b: str) -> str:
    """The tree for two operands as written. What is folded away is never worked out."""
    pair = Pair.of(a, b)
    threshold = THRESHOLD if pair.size <= _SHOWN_IN_FULL else -(-pair.size // 2**_FOLDED_LEVELS)
    worked = await Solver(Multiplication(threshold), threshold=threshold).solve(pair)
    return tree(worked, a, b)


def tree(worked: Worked, a: str, b: str) -> str:
    """`a` and `b` are the operands as written, which have the signs that the working leaves out."""
    lines = list(_lines(worked, "", ""))
    if len(lines) > 1:
        lines.append("Each product is the sum of those under it, shifted left as marked.")
    if negatives := sum(read(operand).startswith("-") for operand in (a, b)):
        lines.append(
            "Both operands are negative, so the signs cancel."
            if negatives == 2
            else "One operand is negative, so the product changes sign."
        )
    return "\n".join(lines)


def _lines(worked: Worked, branch: str, indent: str) -> Iterator[str]:
    pair = worked.pair
    parts = worked.parts if pair.size > 1 else ()
    notes = {
        f"shift {pair.shift:,}": pair.shift,
        "folded": pair.size > THRESHOLD and not parts and worked.value,
        "wrong split": worked.wrong_split,
        "wrong": worked.wrong_value,
    }
    note = ", ".join(text for text, applies in notes.items() if applies)
    line = f"{branch}{abridged(pair.a)} × {abridged(pair.b)} = {abridged(worked.value or '?')}"
    yield f"{line}  [{note}]" if note else line
    for n, part in enumerate(parts, 1):
        fork, stem = ("└─ ", "   ") if n == len(parts) else ("├─ ", "│  ")
        yield from _lines(part, indent + fork, indent + stem)
