"""What LaTeX counts as it sets a page: lists, their items, and footnotes."""

from collections.abc import Iterator
from contextlib import contextmanager

from dac.text.numbering import numeral
from dac.text.prose import Look

_LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum")
_NUMBERS = [("1", "{}."), ("a", "({})"), ("i", "{}."), ("A", "{}.")]  # By depth.


class Page:
    def __init__(self) -> None:
        self._open: list[str] = []
        self._counts: list[int] = []
        self._notes = 0
        self._label = ""

    def look(self) -> Look:
        """For the block that starts now."""
        label, self._label = self._label, ""
        depth = sum(name in _LISTS for name in self._open)
        return Look(label, depth, any(name.startswith("quot") for name in self._open))

    @contextmanager
    def inside(self, environment: str) -> Iterator[None]:
        self._open.append(environment.rstrip("*"))
        self._counts.append(0)
        yield
        del self._open[-1], self._counts[-1]
        self._label = ""

    def item(self, label: str) -> None:
        self._label = label or "•"
        if not label and self._open and "enum" in self._open[-1]:
            self._counts[-1] += 1
            like, shape = _NUMBERS[(sum("enum" in name for name in self._open) - 1) % len(_NUMBERS)]
            self._label = shape.format(numeral(self._counts[-1], like))

    def note(self) -> str:
        self._notes += 1
        self._label = str(self._notes)
        return self._label
