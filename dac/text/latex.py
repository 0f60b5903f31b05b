"""LaTeX, read as the typeset page would be."""

import posixpath
import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from pylatexenc import latexwalker as tex

from dac.findings import Span
from dac.text import latex_syntax as syntax
from dac.text import superscripts
from dac.text.latex_macros import Expansion, definitions
from dac.text.latex_page import Page
from dac.text.links import cited_in_note, link_to, page_in
from dac.text.prose import Block, Cell, Link, Macro, Markup, Row, Table

_BLANK_LINE = re.compile(r"\n[ \t\r]*\n\s*")
_SIGN = re.compile("|".join(re.escape(s) + r"(?![a-z])" * s[-1].isalpha() for s in syntax.SIGNS))
# The parser cannot describe these arguments, so they are read from the text.
_KEYS = re.compile(
    r"\*?\s{0,9}(?:<[^<>]{0,200}>)?(?:\[([^\[\]]{0,500})\]\s{0,9}){0,2}\{([^{}]{0,2000})\}"
)
_FOLDER = re.compile(r"\*?\s{0,9}\{([^{}]{0,500})\}")
_FILE = re.compile(r"\s{0,9}(?:\{([^{}]{0,500})\}|(?<= )([\w./-]+))")
_OPENS = re.compile(r"(?:\[[^\[\]]{0,200}\])?\s{0,9}(?=\{)")
_VERBATIM = re.compile(r"\*?(?:\{([^{}]{0,500})\}|([^\w\s])(.{0,500}?)\2)")
_DEFINED = re.compile(r"\\([A-Za-z@]+)([^{}]{0,40})(?=\{)")
_MACRO_LENGTH = 200  # Macros that use each other could otherwise print without end.


def parse(text: str, macros: Mapping[str, Macro] | None = None) -> Markup:
    """`macros` are those that the other files of the document define."""
    hidden = Markup()
    text, templates = definitions(syntax.visible(text, hidden))
    known = {**(macros or {}), **templates}
    expansion = Expansion(text, known)
    nodes = syntax.nodes(expansion.text)
    body = [node for node in nodes if getattr(node, "environmentname", "") == "document"]
    parser = _Parser(expansion.text, known, preamble=bool(body))
    parser.walk(nodes)
    markup = parser.markup
    if body:
        markup.unread.append((Span(_span(body[-1]).end, len(expansion.text)), "not typeset"))
    expansion.restore(markup)
    markup.macros |= templates
    markup.unread += hidden.unread
    markup.unclosed = hidden.unclosed
    return markup


def _span(node: Any) -> Span:
    return Span(node.pos, node.pos + node.len)


class _Parser:
    def __init__(self, text: str, macros: Mapping[str, Macro], *, preamble: bool) -> None:
        self.markup = Markup()
        self._text = text
        self._macros = ChainMap(self.markup.macros, macros)  # type: ignore[arg-type]  # Only read.
        self._preamble = preamble
        self._block: Block | None = None
        self._kind: Any = "paragraph"
        self._done = 0  # The text up to here was read as the arguments of a macro.
        self._defining: str | None = None
        self._abstract = False  # Whether the next group is the argument of \abstract.
        self._table = Table()
        self._cell = Cell()
        self._caption: Block | None = None  # The last one met.
        self._page = Page()

    @property
    def _current(self) -> Block:
        if self._block is None:
            self._block = Block(self._kind, look=self._page.look())
            if not self._preamble:
                self.markup.blocks.append(self._block)
            if self._kind == "cell":
                self._cell.blocks.append(self._block)
        return self._block

    def walk(self, nodes: Iterable[Any]) -> None:
        for is_text, group in groupby(filter(None, nodes), syntax.is_text):
            run = list(group)
            if is_text:
                self._characters(Span(max(run[0].pos, self._done), _span(run[-1]).end))
            else:
                for node in run:
                    if node.pos >= self._done:
                        self._node(node, _span(node))

    def _node(self, node: Any, span: Span) -> None:
        if isinstance(node, tex.LatexGroupNode):
            self._group(node)
        elif isinstance(node, tex.LatexMathNode):
            self._maths(node, inline=node.displaytype == "inline")
        elif isinstance(node, tex.LatexEnvironmentNode):
            self._environment(node)
        elif isinstance(node, tex.LatexSpecialsNode):
            if node.specials_chars == "&" and self._kind == "cell":
                self._end_cell()
            else:
                self._current.prose.put(syntax.TYPED.get(node.specials_chars, " "), span)
        else:
            (self._comment if isinstance(node, tex.LatexCommentNode) else self._macro)(node)
            # Both take the white space after them, and with it perhaps a blank line.
            end = span.start + len(span.of(self._text).rstrip())
            if re.match(r"[ \t\r]*\n[ \t\r]*\n", self._text[end : span.end + 80]):
                self._block = None

    def _characters(self, span: Span) -> None:
        at = span.start
        for gap in _BLANK_LINE.finditer(self._text, *span):
            self._current.prose.copy(self._text, Span(at, gap.start()))
            self._block, at = None, gap.end()
        if at < span.end:
            self._current.prose.copy(self._text, Span(at, span.end))

    def _comment(self, node: Any) -> None:
        span = Span(node.pos, node.pos + 1 + len(node.comment.rstrip()))
        self.markup.comments.append(span)
        if match := re.compile(r"%+\s*evidence:\s*(.+)", re.I).match(self._text, *span):
            self.markup.evidence.append(Link("path", match[1], Span(*match.span(1))))

    def _group(self, node: Any) -> None:
        if self._abstract:
            self._abstract = False
            self._typeset(node.nodelist)
        elif (name := self._defining) is None:
            self._wrapped(node, node.nodelist)
        else:
            self._defining = None
            self._define(name, node)

    def _wrapped(self, node: Any, children: Iterable[Any]) -> None:
        block = self._current
        start = len(block.prose)
        self.walk(children)
        if block is self._block:
            block.wrappers.append((block.since(start), _span(node)))

    def _apart(self, kind: str, children: Iterable[Any]) -> None:
        outer, self._kind, self._block = self._kind, kind, None
        self.walk(children)
        self._kind, self._block = outer, None

    def _typeset(self, children: Iterable[Any]) -> None:
        """Many journals have the abstract in the preamble."""
        outer, self._preamble = self._preamble, False
        self._apart("paragraph", children)
        self._preamble = outer

    def _printed(self, argument: Any) -> str:
        """How an argument reads, without adding it to the page."""
        parser = _Parser(self._text, self._macros, preamble=False)
        parser.walk([argument])
        self.markup.undefined |= {n for n in parser.markup.undefined if n not in self.markup.macros}
        return " ".join(block.prose.text for block in parser.markup.blocks)

    def _define(self, name: str, body: Any) -> None:
        self.markup.macros[name] = self._printed(body)[:_MACRO_LENGTH]

    def _maths(self, node: Any, *, inline: bool) -> None:
        children = list(filter(None, node.nodelist or []))
        if not children or self._preamble:
            return
        inner = Span(children[0].pos, _span(children[-1]).end)
        block = self._current if inline else Block("maths")
        if not inline:
            self.markup.blocks.append(block)
        start, at = len(block.prose), inner.start
        for sign in _SIGN.finditer(self._text, *inner):
            block.prose.copy(self._text, Span(at, sign.start()))
            block.prose.put(syntax.SIGNS[sign[0]], Span(*sign.span()))
            at = sign.end()
        block.prose.copy(self._text, Span(at, inner.end))
        block.maths.append(block.since(start))
        block.wrappers.append((block.since(start), _span(node)))

    def _environment(self, node: Any) -> None:
        name, children = node.environmentname, list(filter(None, node.nodelist or []))
        if syntax.MATHS.fullmatch(name):
            self._maths(node, inline=False)
        elif name in ("document", "abstract"):
            self._typeset(children)
        elif name in syntax.TABLES and children and self._kind == "cell":
            self._block = self._current
            self._kind = "paragraph"  # A table in a cell only breaks its lines.
            self.walk(children)
            self._kind = "cell"
        elif name in syntax.TABLES and children and not self._preamble:
            outer = self._kind, self._table, self._cell
            self._kind, self._block, self._cell = "cell", None, Cell()
            self._table = Table([Row(Span(children[0].pos, children[0].pos))])
            self.walk(children)
            self._end_row(Span(_span(children[-1]).end, _span(node).end))
            self._table.rows.pop()
            self.markup.tables.append(self._table)
            self._kind, self._table, self._cell = outer
        else:
            first, before = len(self.markup.tables), self._caption
            with self._page.inside(name):
                self._apart("paragraph", children)
            for table in self.markup.tables[first:] if self._caption is not before else []:
                table.caption = table.caption or self._caption

    def _end_cell(self) -> None:
        self._table.rows[-1].cells.append(self._cell)
        self._block, self._cell = None, Cell()

    def _end_row(self, ending: Span) -> None:
        self._end_cell()
        rows = self._table.rows
        start = rows[-1].span.start
        raw = self._text[start : ending.start].rstrip()
        bare = re.sub(r"^(?:\s|\\(?:hline|[a-z]+rule))*", "", raw)
        rows[-1].span = Span(start + len(raw) - len(bare), start + len(raw))
        if r"\midrule" in raw and not self._table.header:
            self._table.header = len(rows) - 1
        rows.append(Row(Span(ending.end, ending.end)))

    def _macro(self, node: Any) -> None:
        name, span = node.macroname, _span(node)
        arguments = [a for a in (node.nodeargd.argnlist if node.nodeargd else []) if a]
        inner = [self._inside(a) for a in arguments if _span(a).of(self._text) != "*"]
        if name == "title" and arguments:
            self.markup.title = self._printed(arguments[-1]).strip()
        if name in syntax.SILENT:
            self.markup.unread.append((span, "markup"))
            return
        if self._read_raw(name, span):
            return
        if name in syntax.DEFINITIONS:
            if len(inner) == 2:
                self._define(inner[0].lstrip("\\"), arguments[-1])
        elif name in ("\\", "tabularnewline") and self._kind == "cell":
            self._end_row(span)
        elif name in ("item", "par"):
            self._block = None
            if name == "item":
                self._page.item("".join(map(self._printed, arguments)).strip("[] "))
        elif name in syntax.HEADINGS or name == "caption":
            self._heading(name, arguments[-1:])
        elif name == "textsuperscript" and arguments:
            after = self._text[span.end : span.end + 2]
            superscripts.add(self._current, self._printed(arguments[-1]), span, after)
        elif not (inner and self._pointer(node, arguments, inner)):
            if name == "multicolumn" and inner and re.fullmatch(r"[1-9]\d?", inner[0], re.A):
                self._cell.width = int(inner[0])
            if (reading := self._reading(node, arguments, inner)) is None:
                self._wrapped(node, arguments[-1:])
            else:
                self._current.prose.put(reading, span)

    def _heading(self, name: str, words: list[Any]) -> None:
        first = len(self.markup.blocks)
        self._apart("paragraph" if name == "caption" else "heading", words)
        for block in self.markup.blocks[first:]:
            block.level = syntax.HEADINGS.index(name) + 1 if block.kind == "heading" else 0
            if name == "caption":
                self._caption = self._table.caption = block

    def _read_raw(self, name: str, span: Span) -> bool:
        """Take in a macro whose arguments the parser has left in the text, if this is one."""
        if syntax.cites(name) and name not in self._macros.keys() - syntax.CITES:
            self._cite(name, span)
        elif name in (*syntax.INCLUDES, *syntax.IMPORTS):
            return self._include(name, span)
        elif name.lower() == "abstract" and (match := _OPENS.match(self._text, span.end)):
            self._abstract, self._done = True, match.end()
        elif name in ("verb", "lstinline") and (match := _VERBATIM.match(self._text, span.end)):
            block, self._done = self._current, match.end()
            start = len(block.prose)
            block.prose.put(match[1] or match[3] or "", Span(span.start, match.end()))
            block.code.append(block.since(start))
        elif name == "def" and (match := _DEFINED.match(self._text, span.end)):
            self._defining, self._done = "" if "#" in match[2] else match[1], match.end()
        else:
            return False
        return True

    def _include(self, name: str, span: Span) -> bool:
        folder = _FOLDER.match(self._text, span.end) if name in syntax.IMPORTS else None
        if not (match := _FILE.match(self._text, folder.end() if folder else span.end)):
            return False
        target = posixpath.join(folder[1] if folder else "", (match[1] or match[2] or "").strip())
        link = Link("path", target, Span(span.start, match.end()))
        (self.markup.preambles if self._preamble else self.markup.includes).append(link)
        self._block, self._done = None, match.end()
        return True

    def _cite(self, name: str, span: Span) -> None:
        if name not in syntax.CITES:
            self.markup.undefined.add(name)  # Another file may define it.
        cited, end = [], span.end
        while match := _KEYS.match(self._text, end):
            note, end = (match[1] or "").strip(), match.end()
            page = page_in(f"p. {note}" if note[:1].isdigit() else note)
            cited += [(key.strip(), page) for key in re.sub("%.*", "", match[2]).split(",")]
            if not name.endswith("cites") or self._text[end : end + 1] not in ("[", "{"):
                break
        block, span, self._done = self._current, Span(span.start, end), end
        printed = "; ".join(f"{key}, p. {page}" if page else key for key, page in cited if key)
        if name in syntax.NAMED_CITES:
            block.name_authors(printed, span)
        else:
            block.print(f"[{printed}]")
        for key, page in cited:
            if key:
                block.mark(Link("key", key, span, page))

    def _pointer(self, node: Any, arguments: list[Any], inner: list[str]) -> bool:
        """Take in a macro that points at another file or place, if this is one."""
        name, span = node.macroname, _span(node)
        if name in syntax.BIBLIOGRAPHIES:
            names = filter(None, map(str.strip, inner[-1].split(",")))
            files = (n if n.lower().endswith((".bib", ".json")) else f"{n}.bib" for n in names)
            self.markup.bibliographies += [Link("path", file, span) for file in files]
        elif name in ("href", "url"):
            block = self._current
            start = len(block.prose)
            self._wrapped(node, arguments[1:])
            if link := link_to(re.sub(r"^run:|\\(?=[#_%&])", "", inner[0]), span):
                block.links.append((block.since(start), link))
        elif name in syntax.REFERENCES:
            # It reads as the number of a table, but no judge takes it for a figure.
            self._current.stand_in("II", f"[{inner[-1]}]", span)
        elif name == "footnote":
            host, first = self._current, len(self.markup.blocks)
            host.print(self._page.note(), "raised")
            self._apart("note", arguments[-1:])
            self._block = host
            for link in cited_in_note(self.markup.blocks[first:]):
                host.mark(replace(link, span=span))
        else:
            return False
        return True

    def _reading(self, node: Any, arguments: list[Any], inner: list[str]) -> str | None:
        """What a macro prints, or None if that is just its last argument."""
        name = node.macroname
        if spec := (syntax.QUANTITIES | syntax.RANGES).get(name):
            values = [syntax.quantity(self._expanded(part)) for part in inner[-spec.count("{") :]]
            if name in syntax.RANGES:
                values.insert(1, "to")
            return " ".join(values).replace(" %", "%")
        if name in syntax.SYMBOLS:
            return syntax.SYMBOLS[name]
        if inner and name.isalpha() and len(name) > 1:
            return None
        own = self._own(name)
        reading = syntax.printed(_span(node).of(self._text)) if own is None else own
        return reading + " " * (own is not None and bool(node.macro_post_space))

    def _own(self, name: str) -> str | None:
        """What a macro that the document defines prints."""
        if name not in self.markup.macros:
            self.markup.undefined.add(name)
        macro = self._macros.get(name)
        return macro if isinstance(macro, str) else None

    def _expanded(self, latex: str) -> str:
        return re.sub(r"\\([A-Za-z]+)", lambda macro: self._own(macro[1]) or macro[0], latex)

    def _inside(self, argument: Any) -> str:
        raw = _span(argument).of(self._text)
        return raw[1:-1] if isinstance(argument, tex.LatexGroupNode) else raw
