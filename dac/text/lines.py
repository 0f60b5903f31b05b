"""Lines as editors count them: a form feed or U+2028 does not end one."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from dac.findings import Span

_END = re.compile(r"\r\n|\r|\n")


class Lines:
    def __init__(self, text: str) -> None:
        ends = [match.span() for match in _END.finditer(text)]
        self._starts = [0, *(after for _, after in ends)]
        self._ends = [*(before for before, _ in ends), len(text)]

    def __len__(self) -> int:
        return len(self._starts)

    def __iter__(self) -> Iterator[Span]:
        return map(Span, self._starts, self._ends)

    def span(self, line: int) -> Span:
        """Line number `line`, from 0, without its line end."""
        return Span(self._starts[line], self._ends[line])

    def locate(self, offset: int) -> tuple[int, int]:
        """Line and column, from 0."""
        line = bisect_right(self._starts, offset) - 1
        return line, offset - self._starts[line]


def line_end(text: str) -> str:
    """The line end that `text` uses."""
    match = _END.search(text)
    return match[0] if match else "\n"
