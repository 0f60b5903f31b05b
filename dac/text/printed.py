"""Prose as the page prints it: with its citations and note marks, and without stand-ins."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from dac.findings import Span
from dac.text.prose import Block, Markup

Styled = Sequence[tuple[Span, str]]


def pieces(block: Block, place: Span, styles: Styled = ()) -> Iterator[tuple[str, str]]:
    """A stretch of the prose, in pieces that each have their styles. A mark follows its words."""
    prose = block.prose.text
    marks = [(_after_words(mark.at, prose), mark) for mark in block.printed]
    marks = [
        (at, m) for at, m in marks if place.start < at.end <= place.end or not at.end + place.start
    ]
    styles = [(span, style) for span, style in styles if span.overlaps(place)]
    ends = {end for span, _ in (*styles, *marks) for end in span if place.start < end < place.end}
    yield from ((mark.text + " ", mark.style) for at, mark in marks if not at.end)
    for piece in (Span(*pair) for pair in pairwise(sorted({*place, *ends}))):
        own = [style for span, style in styles if span.contains(piece)]
        if not any(at.contains(piece) for at, _ in marks):
            yield piece.of(prose), " ".join(own)
        for n, (at, mark) in enumerate(item for item in marks if item[0].end == piece.end):
            if at.start < at.end:
                yield mark.text, " ".join([*own, mark.style])
            else:
                yield (" " if mark.style == "citation" else "," * bool(n)) + mark.text, mark.style


def _after_words(at: Span, prose: str) -> Span:
    end = min(at.end, len(prose))
    end -= prose.endswith(" ", 0, end)
    return Span(min(at.start, end), end)


def words(block: Block, place: Span) -> str:
    """Without the marks, but with what each stand-in stands for."""
    said = place.of(block.prose.text)
    for at, printed, _ in reversed(block.printed):
        if at.end > at.start and at.overlaps(place):
            start, end = at.shifted(-place.start)
            said = said[: max(start, 0)] + printed + said[end:]
    return said.strip()


def words_at(markup: Markup, span: Span) -> str:
    """The same, for a stretch of the file."""
    found = (words(block, block.prose.within(span)) for block in markup.blocks)
    return next(filter(None, found), "")
