"""Macros with parameters, expanded before parsing, with the way back to the file."""

import re
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from dac.errors import DacError
from dac.findings import Span
from dac.text import latex_syntax as syntax
from dac.text.prose import Link, Macro, Markup, Template

_DEPTH = 5  # Of macros that use macros.
_GROWTH, _SLACK = 20, 100_000  # A file may grow by this factor, and this many characters.
_LONGEST_ARGUMENT = 20_000
_DEFINITION = re.compile(
    rf"""\\[\\%] | %.*
    | \\(?:{"|".join(syntax.DEFINITIONS)})\*?\s*\{{?\\(?P<name>[A-Za-z@]+)\}}?\s*
        (?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\[\]]{{0,200}})\]\s*)?)?(?=\{{)
    | \\def\s*\\(?P<def>[A-Za-z@]+)(?P<numbered>(?:\#\d){{0,9}})\s*(?=\{{)
    | \\NewDocumentCommand\s*\{{?\\(?P<new>[A-Za-z@]+)\}}?\s*\{{(?P<kinds>[m ]{{1,20}})\}}\s*(?=\{{)
    | \\let\s*\\(?P<alias>[A-Za-z@]+)[\s=]*(?P<of>\\[A-Za-z]*[Cc]ite[a-z]*)""",
    re.X,
)
_CALL = re.compile(r"\\([A-Za-z@]+)|\\.|%.*")
_BRACE = re.compile(r"\\.|%.*|[{}]")
_OPTIONAL = re.compile(r"\[([^\[\]]{0,500})\]")
_SPACE = re.compile(r"[ \t]*(?:\r?\n[ \t]*)?")


class _Piece(NamedTuple):
    text: str
    span: Span  # Where it comes from.
    verbatim: bool


def definitions(text: str) -> tuple[str, dict[str, Macro]]:
    """The text at its old length without its templates, and those templates."""
    letters, found, done = list(text), dict[str, Macro](), 0
    for match in _DEFINITION.finditer(text):
        name = match["name"] or match["def"] or match["new"] or match["alias"]
        body = Span(*match.span("of")) if match["of"] else name and _group(text, match.end())
        if not name or not body or match.start() < done:
            continue
        count = int(match["count"] or 0) + (match["numbered"] or "").count("#")
        count += (match["kinds"] or "").count("m")
        # Without parameters a macro only prints, unless it cites.
        if count or re.search(r"\\[A-Za-z]*[Cc]ite", body.of(text)):
            done = body.end + (not match["of"])
            letters[match.start() : done] = " " * (done - match.start())
            if not syntax.is_known(name):
                found[name] = Template(body.of(text), count, match["default"])
    return "".join(letters), found


class Expansion:
    def __init__(self, text: str, macros: Mapping[str, Macro]) -> None:
        self.text = text
        self._templates = {name: m for name, m in macros.items() if isinstance(m, Template)}
        self._starts = self._ends = array("i")
        self._calls: list[Span] = []
        self._limit = _GROWTH * len(text) + _SLACK
        for depth in range(_DEPTH if self._templates else 0):
            if not self._expand(first=not depth):
                break

    def restore(self, markup: Markup) -> None:
        """Make all that was parsed from the expanded text count in the file."""
        if not self._calls:
            return
        for block in markup.blocks:
            block.prose.move(self._starts, self._ends)
            block.wrappers = [(inner, self._origin(outer)) for inner, outer in block.wrappers]
            block.links = [(at, self._moved(link)) for at, link in block.links]
        for row in (row for table in markup.tables for row in table.rows):
            row.span = self._origin(row.span)
        for links in (markup.evidence, markup.bibliographies, markup.includes, markup.preambles):
            links[:] = map(self._moved, links)
        markup.comments = list(map(self._origin, markup.comments))
        markup.unread = [(self._origin(span), reason) for span, reason in markup.unread]
        markup.expanded = self._calls

    def _moved(self, link: Link) -> Link:
        return replace(link, span=self._origin(link.span))

    def _origin(self, span: Span) -> Span:
        start = self._starts[span.start]
        return Span(start, max(start, self._ends[span.end - 1]) if span.end > span.start else start)

    def _expand(self, *, first: bool) -> bool:
        text, pieces, at, size = self.text, list[_Piece](), 0, len(self.text)
        for match in _CALL.finditer(text):
            template = self._templates.get(match[1])
            if template and match.start() >= at and (read := self._arguments(match, template)):
                arguments, call = read
                printed = list(_printed(text, template, arguments, call))
                pieces += [_copied(text, Span(at, call.start)), *printed]
                self._calls += [call] * first
                at, size = call.end, size + sum(len(piece.text) for piece in printed)
                if size > self._limit:
                    message = f"The macro \\{match[1]} grows without end. Look at its definition."
                    raise DacError(message, "too-large")
        if not pieces:
            return False
        if first:
            self._starts = array("i", range(len(text) + 1))
            self._ends = array("i", [*range(1, len(text) + 1), len(text)])
        starts, ends = array("i"), array("i")
        pieces.append(_copied(text, Span(at, len(text))))
        for piece, span, verbatim in pieces:
            if verbatim:
                starts += self._starts[span.start : span.end]
                ends += self._ends[span.start : span.end]
            else:
                starts.extend([self._origin(span).start] * len(piece))
                ends.extend([self._origin(span).end] * len(piece))
        self.text = "".join(piece.text for piece in pieces)
        self._starts, self._ends = starts + self._starts[-1:], ends + self._ends[-1:]
        return True

    def _arguments(
        self, call: re.Match[str], template: Template
    ) -> tuple[list[Span | str], Span] | None:
        """None if one is missing, as it is while the writer types."""
        arguments, at = list[Span | str](), call.end()
        if template.default is not None:
            given = _OPTIONAL.match(self.text, at)
            arguments.append(Span(*given.span(1)) if given else template.default)
            at = given.end() if given else at
        while len(arguments) < template.parameters:
            space = _SPACE.match(self.text, at)
            if not (space and (argument := _group(self.text, space.end()))):
                return None
            arguments.append(argument)
            at = argument.end + 1
        return arguments, Span(call.start(), at)


def _copied(text: str, span: Span) -> _Piece:
    return _Piece(span.of(text), span, True)


def _printed(
    text: str, template: Template, arguments: list[Span | str], call: Span
) -> Iterator[_Piece]:
    """An argument keeps its own place, so that a fix can be made in it."""
    # The braces let a sentence take in the whole call. They would cut off what a body leaves open.
    is_open = re.search(r"\\(?:begin|end)\b|(?i:cite)[a-z]*\*?\s*$", template.body)
    parts: list[Span | str] = [
        arguments[int(part[1]) - 1] if n % 2 and int(part[1]) <= len(arguments) else part
        for n, part in enumerate(
            re.split(r"(#[1-9])", template.body if is_open else f"{{{template.body}}}")
        )
    ]
    used = [part for part in parts if isinstance(part, Span)]
    if any(a.end > b.start for a, b in pairwise(used)):  # Places must follow the reading order.
        yield _Piece("".join(p.of(text) if isinstance(p, Span) else p for p in parts), call, False)
        return
    gaps = zip(
        [call.start, *(s.end for s in used)], [*(s.start for s in used), call.end], strict=True
    )
    gap = Span(*next(gaps))
    for part in parts:
        if isinstance(part, Span):
            yield _copied(text, part)
            gap = Span(*next(gaps))
        else:
            yield _Piece(part, gap, False)


def _group(text: str, at: int) -> Span | None:
    """The inside of the braces that open here."""
    depth = 0
    for brace in (
        _BRACE.finditer(text, at, at + _LONGEST_ARGUMENT) if text[at : at + 1] == "{" else ()
    ):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return Span(at + 1, brace.start())
    return None
