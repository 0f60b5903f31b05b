"""Text as a reader sees it, with the way back to where each character came from."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dac.findings import Span

_IRREGULAR = re.compile(
    r"(\s{2,}|[^\S ])|[\u00ad\u200b\u2060\ufeff]|[\ufb00-\ufb06]|[^\W\d][\u0300-\u036f]+"
)
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def raised(text: str, before: str) -> str:
    """How a superscript reads, so that neither a power nor a footnote mark joins a figure."""
    if before[-1:].isdigit() and re.match(r"[-−]?\d", text):
        return f"^{text}"
    return text.translate(_SUPERSCRIPTS)


class Prose:
    """White space is single spaces, and markup is gone."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._starts = array("i")
        self._ends = array("i")

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def text(self) -> str:
        if len(self._pieces) != 1:
            self._pieces = ["".join(self._pieces)]
        return self._pieces[0]

    @property
    def tail(self) -> str:
        return self.last(4)

    def last(self, count: int) -> str:
        """The last characters, without joining all the others."""
        return "".join(piece[-count:] for piece in self._pieces[-count:])[-count:]

    def copy(self, original: str, span: Span, shift: int = 0) -> None:
        """Add a stretch as it stands. `original` starts `shift` characters into the file."""
        at = span.start
        for match in _IRREGULAR.finditer(original, *span):
            self._extend(original[at : match.start()], at + shift)
            plain = unicodedata.normalize("NFKC", match[0])
            reading = " " if match[1] else plain if len(match[0]) > 1 or plain.isalpha() else ""
            self.put(reading, Span(*match.span()).shifted(shift))
            at = match.end()
        self._extend(original[at : span.end], at + shift)

    def put(self, text: str, span: Span) -> None:
        """Add what a stretch of the original reads as."""
        text = self._spaced(re.sub(r"\s+", " ", text))
        self._starts.extend([span.start] * len(text))
        self._ends.extend([span.end] * len(text))

    def drop_space(self) -> None:
        """Take back a last space, such as the one before a citation mark."""
        if self._pieces and self._pieces[-1].endswith(" "):
            if rest := self._pieces.pop()[:-1]:
                self._pieces.append(rest)
            del self._starts[-1], self._ends[-1]

    def origin(self, span: Span) -> Span:
        return Span(self._starts[span.start], self._ends[span.end - 1])

    def within(self, span: Span) -> Span:
        """The characters that come from a stretch of the file."""
        start = bisect_right(self._ends, span.start)
        return Span(start, max(start, bisect_left(self._starts, span.end)))

    def move(self, starts: Sequence[int], ends: Sequence[int]) -> None:
        """It was read from a copy of the file, whose characters came from these places."""
        self._starts = array("i", (starts[n] for n in self._starts))
        self._ends = array("i", (ends[n - 1] for n in self._ends))

    def cut(self, span: Span) -> "Prose":
        part = Prose()
        part._pieces = [span.of(self.text)]
        part._starts = self._starts[span.start : span.end]
        part._ends = self._ends[span.start : span.end]
        return part

    def without(self, spans: Iterable[Span]) -> "Prose":
        """A copy with these stretches cut out, and no space left doubled or at either end."""
        rest, at, text = Prose(), 0, self.text
        for start, end in [*sorted(spans), Span(len(text), len(text))]:
            if at < start:
                first = start - len(rest._spaced(text[at:start]))
                rest._starts += self._starts[first:start]
                rest._ends += self._ends[first:start]
            at = max(at, end)
        rest.drop_space()
        return rest

    def _extend(self, text: str, start: int) -> None:
        end = start + len(text)
        start = end - len(self._spaced(text))
        self._starts.extend(range(start, end))
        self._ends.extend(range(start + 1, end + 1))

    def _spaced(self, text: str) -> str:
        if not self._starts or self._pieces[-1].endswith(" "):
            text = text.removeprefix(" ")
        if text:
            self._pieces.append(text)
        return text


@dataclass(frozen=True)
class Link:
    """A pointer to evidence. `span` is where the original names it.

    A `name` is a path that may have other words before it. An `author` is a bare @key, which may
    just as well be somebody's handle. A `number` counts in the draft's reference list, and a
    `reference` describes a work in words: its authors, year, title or DOI.
    """

    kind: Literal["path", "name", "wiki", "key", "author", "web", "number", "reference"]
    target: str
    span: Span
    page: int | None = None


class Printed(NamedTuple):
    """What the page has where the prose has nothing, or a stand-in. `at` counts in the prose."""

    at: Span
    text: str
    style: Literal["citation", "raised"] = "citation"


@dataclass
class Look:
    """How a block is set on the page. No check depends on it."""

    label: str = ""  # Its bullet, number or note mark.
    depth: int = 0  # How many lists it is in.
    quoted: bool = False
    title: bool = False
    styles: list[tuple[Span, str]] = field(default_factory=list)  # Where no markup shows them.


@dataclass
class Block:
    """A paragraph or the like. Positions count in its prose, but for each wrapper's second span."""

    kind: Literal["paragraph", "heading", "cell", "note", "code", "maths"] = "paragraph"
    prose: Prose = field(default_factory=Prose)
    wrappers: list[tuple[Span, Span]] = field(default_factory=list)  # Emphasis, link brackets.
    code: list[Span] = field(default_factory=list)
    maths: list[Span] = field(default_factory=list)
    computed: list[Span] = field(default_factory=list)  # Filled in when the draft is built.
    labels: list[Span] = field(default_factory=list)  # Of its own figures and tables: fig-sales.
    links: list[tuple[Span, Link]] = field(default_factory=list)
    level: int = 0  # Of a heading: 1 is the outermost.
    number: int = 0  # Its place in a list, from 1.
    role: Literal["", "reference", "contents"] = ""  # Where the file says that it is such an entry.
    printed: list[Printed] = field(default_factory=list)
    look: Look = field(default_factory=Look)

    def since(self, start: int) -> Span:
        return Span(min(start, len(self.prose)), len(self.prose))

    def name_authors(self, printed: str, span: Span) -> None:
        """Add a stand-in for a citation that is part of its sentence."""
        opens = not self.prose.tail.strip() or re.search(r"[.!?] $", self.prose.tail)
        self.stand_in("The authors" if opens else "the authors", printed, span)

    def stand_in(self, words: str, printed: str, span: Span) -> None:
        start = len(self.prose)
        self.prose.put(words, span)
        self.printed.append(Printed(self.since(start), printed))

    def print(self, text: str, style: Literal["citation", "raised"] = "citation") -> None:
        """Note a mark that the prose leaves out."""
        at = len(self.prose) - self.prose.tail.endswith(" ")
        self.printed.append(Printed(Span(at, at), " ".join(text.split()), style))

    def mark(self, link: Link) -> None:
        """Add a link that reads as nothing, such as a footnote mark."""
        if link.kind != "author":
            self.prose.drop_space()
        self.links.append((self.since(len(self.prose)), link))


@dataclass
class Cell:
    blocks: list[Block] = field(default_factory=list)
    width: int = 1
    merged: bool = False  # With the cell above it.

    @property
    def text(self) -> str:
        return " ".join(filter(None, (block.prose.text.strip() for block in self.blocks)))


@dataclass
class Row:
    span: Span
    cells: list[Cell] = field(default_factory=list)


Grid = list[tuple[Span, list[str]]]  # A table's text: where each row stands, and its cells.


@dataclass
class Table:
    rows: list[Row] = field(default_factory=list)
    header: int = 0  # How many rows the file marks as the header.
    caption: Block | None = None  # Only where the file ties one to the table.

    @property
    def grid(self) -> Grid:
        grid: Grid = []
        for row in self.rows:
            texts: list[str] = []
            for cell in row.cells:
                text = cell.text
                if not text and cell.merged and grid:
                    # A label holds for each row that it spans, but a figure must count once.
                    above = "".join(grid[-1][1][len(texts) : len(texts) + 1])
                    text = above if above[:1].isalpha() else ""
                texts += [text, *[""] * (cell.width - 1)]
            grid.append((row.span, texts))
        return grid


class Template(NamedTuple):
    """A LaTeX macro that has to be expanded."""

    body: str
    parameters: int
    default: str | None = None  # Of the first parameter, if that is optional.


Macro = str | Template  # One that only prints is kept as what it prints.


@dataclass
class Markup:
    """What one file holds, whatever its format."""

    blocks: list[Block] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    comments: list[Span] = field(default_factory=list)
    unread: list[tuple[Span, str]] = field(default_factory=list)  # With the reason.
    missed: list[str] = field(default_factory=list)  # A sentence for each part that is not read.
    unclosed: list[Span] = field(default_factory=list)  # Openings that were passed over.
    front_matter: Span | None = None
    title: str = ""  # Where it is no block of its own.
    evidence: list[Link] = field(default_factory=list)
    bibliographies: list[Link] = field(default_factory=list)
    includes: list[Link] = field(default_factory=list)
    preambles: list[Link] = field(default_factory=list)  # Files taken in before the text starts.
    macros: dict[str, Macro] = field(default_factory=dict)  # Those defined here.
    expanded: list[Span] = field(default_factory=list)  # The calls of templates.
    undefined: set[str] = field(default_factory=set)  # Macros used here, and not defined here.

    @property
    def grids(self) -> list[Grid]:
        return [table.grid for table in self.tables]
