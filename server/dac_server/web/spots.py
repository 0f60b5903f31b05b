"""Finding the place of an edit again after other parts of the file have changed."""

import re
from collections.abc import Sequence

from dac.findings import Fix, Span
from dac_server.web.changes import Spot

_NEIGHBOURS = 40  # Characters on either side.


def after(fix: Fix, edited: str, sentences: Sequence[Span]) -> Spot:
    """Where a fix has left its `sentences`, which count in the text before it."""
    touched = [fix.span, *(span for span in sentences if span.overlaps(fix.span))]
    grown = len(fix.text) - (fix.span.end - fix.span.start)
    start, end = min(s.start for s in touched), max(s.end for s in touched) + grown
    text = edited[start:end]
    return Spot(
        text=text,
        start=start,
        before=edited[max(start - _NEIGHBOURS, 0) : start],
        after=edited[end : end + _NEIGHBOURS],
        unique=bool(text.strip()) and edited.count(text) == 1,
    )


def shift(spot: Spot, text: str, sentences: Sequence[Span]) -> int | None:
    """How far the spot has moved. None if it has changed, or could be in two places."""
    before, after = ("", "") if spot.unique else (spot.before, spot.after)
    if not (spot.unique or before or after):
        return None
    starts = [
        m.start() + len(before) for m in re.finditer(re.escape(before + spot.text + after), text)
    ]
    if len(starts) != 1:
        return None
    start, end = starts[0], starts[0] + len(spot.text)
    # Words put before or after it, within its sentence, are a change to it.
    cuts = any(span.start < at < span.end for span in sentences for at in (start, end))
    around = any(span.start < start and end < span.end for span in sentences)  # As of a footnote.
    return None if cuts and not (around and Span(start, end) in sentences) else start - spot.start
