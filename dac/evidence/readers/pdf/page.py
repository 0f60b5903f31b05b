"""What stands on a page, whether PDFium or OCR read it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dac.evidence.source import Box, Origin

Point = tuple[float, float]
Stroke = tuple[Point, Point]


class Font(NamedTuple):
    name: str = ""
    bold: bool = False


@dataclass(eq=False, slots=True)
class Word:
    """In points, with the page turned so that the word is upright. `y` is its baseline, upwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    font: Font = field(default_factory=Font)
    angle: int = 0  # How far the page was turned, in degrees.

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def width(self) -> float:
        return self.right - self.left


@dataclass(eq=False, slots=True)
class Run(Word):
    """Words side by side. Its baseline, size and font are those of the longest."""

    words: Sequence[Word] = ()

    @classmethod
    def of(cls, words: Sequence[Word]) -> "Run":
        main = max(words, key=lambda word: len(word.text))
        text, right = " ".join(word.text for word in words), max(word.right for word in words)
        return cls(text, words[0].left, right, main.y, main.size, main.font, main.angle, words)

    @property
    def bold(self) -> bool:
        return self.font.bold and all(w.font.bold for w in self.words if w.text[0].isalpha())


def turned(x: float, y: float, angle: float) -> Point:
    if not angle:
        return x, y
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos + y * sin, y * cos - x * sin


@dataclass(frozen=True)
class Page:
    number: int
    bounds: tuple[float, float, float, float]  # Left, bottom, right and top.
    rotation: int = 0  # Clockwise, when shown.
    origin: Origin = "layout"

    def box(self, words: Sequence[Word]) -> Box:
        """The box around words of one line."""
        left, right = min(w.left for w in words), max(w.right for w in words)
        low, high = min(w.y - w.size / 4 for w in words), max(w.y + w.size * 0.85 for w in words)
        corners = (turned(x, y, -words[0].angle) for x in (left, right) for y in (low, high))
        xs, ys = zip(*(self._shown(*corner) for corner in corners), strict=True)
        edges = min(xs), min(ys), max(xs), max(ys)
        return Box(self.number, *(round(min(max(edge, 0), 1), 4) for edge in edges))

    def _shown(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self.bounds
        x, y = (x - left) / (right - left), (top - y) / (top - bottom)
        for _ in range(self.rotation // 90):
            x, y = 1 - y, x
        return x, y
