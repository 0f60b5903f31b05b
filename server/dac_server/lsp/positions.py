"""The one place where code-point offsets meet the client's lines, columns and encoding."""

import re
from functools import cached_property

from lsprotocol.types import Position, Range

from dac.findings import Span
from dac.text.lines import Lines

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_SURROGATE = re.compile("[\ud800-\udfff]")


class Text:
    """One version of a text. pygls's own index would end a line at a form feed or U+2028."""

    def __init__(self, string: str, encoding: str) -> None:
        # Half an emoji cannot be encoded. Its stand-in is as wide in every encoding.
        self.string = _SURROGATE.sub("\ufffd", string)
        self._codec, self._width = _CODECS[encoding]

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.string)

    def position(self, offset: int) -> Position:
        line, column = self.lines.locate(offset)
        before = self.string[offset - column : offset]
        return Position(line, len(before.encode(self._codec)) // self._width)

    def range(self, span: Span) -> Range:
        return Range(self.position(span.start), self.position(span.end))

    def offset(self, position: Position) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if position.line >= len(self.lines):
            return len(self.string)
        line = self.lines.span(position.line)
        before = line.of(self.string).encode(self._codec)[: position.character * self._width]
        return line.start + len(before.decode(self._codec, "ignore"))

    def span(self, range: Range) -> Span:
        return Span(self.offset(range.start), self.offset(range.end))
