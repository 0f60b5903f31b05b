"""The headings that each block of a document stands under."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from dac.findings import Span
from dac.text.prose import Block

_LONGEST = 200
_TITLE = re.compile(r"(\d{1,2}(?:\.\d{1,2})*\.? )?[A-Z][^\t]{1,78}[^.,;:!?\"”]")
_SENTENCE = re.compile(r"[.!?:][\"”’)]?(?: |$)")
_BLANK = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t]*(?:[\r\n]|[-=]{3})")


class Outline:
    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(heading for _, heading in self._open)

    def close(self, level: int) -> None:
        """End the sections that a heading of this level ends."""
        self._open = [entry for entry in self._open if entry[0] < level]

    def open(self, level: int, heading: str) -> None:
        self.close(level)
        self._open.append((level, heading[:_LONGEST].strip()))


def levels(text: str, blocks: Sequence[Block]) -> list[int]:
    """Each block's level as a heading, or 0. A file that marks none is judged by its layout."""
    if any(block.kind == "heading" and block.level for block in blocks):
        return [block.level if block.kind == "heading" else 0 for block in blocks]
    if any(block.kind == "heading" for block in blocks):
        return [int(block.kind == "heading") for block in blocks]
    return [*_inferred(text, blocks), 0][: len(blocks)]


def _inferred(text: str, blocks: Sequence[Block]) -> Iterator[int]:
    """A short line with no stop, set apart, is a heading if sentences or a table follow it."""
    end = 0
    for block, following in pairwise(blocks):
        span = block.prose.origin(Span(0, len(block.prose)))
        title = _TITLE.fullmatch(block.prose.text.strip()) if block.kind == "paragraph" else None
        gap, end = text[end : span.start], span.end
        apart = (span.start == 0 or _BLANK.search(gap)) and not re.search(r"[-*•] +$", gap[-9:])
        leads = following.kind == "cell" or _SENTENCE.search(following.prose.text)
        single = title and not re.search(r": |[a-z)]{3}\. |://", title[0])
        if title and single and apart and leads and len(title[0].split()) <= 10:
            yield len(re.findall(r"\d+", title[1] or "1"))
        else:
            yield 0
