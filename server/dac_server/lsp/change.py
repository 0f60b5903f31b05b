"""Where the stretches of a text stand after an edit."""

from rapidfuzz.distance import Postfix, Prefix

from dac.findings import Span

_STOPS = ".!?"


class Change:
    """Whatever lies between the first difference and the last counts as touched."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new
        # The two may overlap: a sentence pasted before one that starts alike touches neither.
        self.start = Prefix.similarity(old, new)
        self._end = len(old) - Postfix.similarity(old, new)

    def follow(self, span: Span) -> Span | None:
        """None if the edit touched the stretch, or ran on from either end of it."""
        if span.end < self.start or (span.end == self.start and self._still_ends(span.end)):
            return span
        moved = span.shifted(len(self._new) - len(self._old))
        if span.start > self._end or (span.start == self._end and self._still_starts(moved.start)):
            return moved
        return None

    def _still_ends(self, at: int) -> bool:
        after = self._new[at : at + 1]
        return after in "\r\n" or (after.isspace() and self._new[at - 1] in _STOPS)

    def _still_starts(self, at: int) -> bool:
        before = self._new[max(at - 2, 0) : at]
        return before[-1:] in "\r\n" or (before[-1] == " " and before[0] in _STOPS)
