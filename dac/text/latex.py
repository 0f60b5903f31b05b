"""LaTeX, read as the typeset page would be."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.latexwalker import (
    LatexCharsNode,
    LatexCommentNode,
    LatexEnvironmentNode,
    LatexGroupNode,
    LatexMacroNode,
    LatexMathNode,
    LatexSpecialsNode,
)
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from dac.findings import Span
from dac.text.links import files_named, link_to, page_in
from dac.text.prose import Block, Link, Markup

_CITES = """cite citep citealp citeyearpar parencite autocite footcite footcitetext smartcite
    supercite Cite Citep Parencite Autocite citeyear""".split()
_NAMED_CITES = "citet Citet citealt citeauthor textcite Textcite".split()
_HEADINGS = "part chapter section subsection subsubsection paragraph subparagraph".split()
_REFERENCES = "ref eqref pageref autoref cref Cref".split()
_QUANTITIES = {"SI": "[{{", "qty": "[{{", "num": "[{", "si": "[{", "unit": "[{"}
_RANGES = {"SIrange": "[{{{", "qtyrange": "[{{{", "numrange": "[{{"}
_INCLUDES = ["input", "include", "subfile"]
_BIBLIOGRAPHIES = ["bibliography", "addbibresource"]
# Macros whose arguments are no part of the prose.
_SILENT = {
    **dict.fromkeys(["label", "index", "nocite", "bibliographystyle", "pagestyle", "color"], "{"),
    **dict.fromkeys(["thanks", "date", "keywords", "thispagestyle", "cline", "email"], "{"),
    **dict.fromkeys(["includegraphics", "usepackage", "documentclass", "todo", "author"], "*[{"),
    **dict.fromkeys(["vspace", "hspace", "title", "affiliation", "cmidrule"], "*[{"),
    **dict.fromkeys(["newcommand", "renewcommand", "providecommand"], "*{[[{"),
    **dict.fromkeys(["newenvironment", "renewenvironment"], "*{[[{{"),
    **dict.fromkeys(["setlength", "setcounter", "addtolength", "DeclareMathOperator"], "*{{"),
}
_LAST_ARGUMENT = {"textcolor": "[{{", "multicolumn": "{{{", "multirow": "{{{", "caption": "*[{"}
_MATHS = re.compile(r"(equation|align|alignat|gather|multline|eqnarray|displaymath|math)\*?")
_CODE = re.compile(r"verbatim|lstlisting|minted|comment|tikzpicture|algorithmic|thebibliography")
_TABLES = {"tabular": "[{", "tabularx": "{{", "tabular*": "{{", "longtable": "[{"}
_UNITS = dict(
    pair.split(">")
    for pair in """percent>% kilo>k milli>m micro>µ centi>c nano>n mega>M giga>G metre>m meter>m
    gram>g kilogram>kg litre>l liter>l second>s minute>min hour>h day>days celsius>°C
    degreeCelsius>°C degree>° kelvin>K watt>W hertz>Hz joule>J volt>V pascal>Pa tonne>t mole>mol
    byte>B per>/ squared>² cubed>³""".split()
)
_SYMBOLS = {"%": "%", "&": "&", "$": "$", "#": "#", "_": "_", ",": " ", " ": " ", "-": "", "@": ""}
_TYPED = {"~": " ", "``": "“", "''": "”", "--": "–", "---": "—"}
# The parser would read on inside these, and take a % for a comment or a $ for maths.
_RAW = re.compile(
    r"(?P<keep>\\[\\%]|%[^\r\n]*)"
    r"|\\begin\{(?P<name>lstlisting|minted|comment|Verbatim)\}.*?(?:\\end\{(?P=name)\}|\Z)"
    r"|\\iffalse\b.*?(?:\\fi\b|\Z)|(?P<url>\\(?:url|href)\{[^{}]*\})|(?P<def>\\def)(?=\\)",
    re.S,
)


@cache
def _context() -> Any:
    specs = {
        **dict.fromkeys(_CITES + _NAMED_CITES, "*[[{"),
        **dict.fromkeys(_HEADINGS + _REFERENCES + _INCLUDES + _BIBLIOGRAPHIES, "*[{"),
        **{"href": "{{", "url": "{", "footnote": "[{", "item": "[", "enquote": "{"},
        **_QUANTITIES,
        **_RANGES,
        **_SILENT,
        **_LAST_ARGUMENT,
    }
    environments = {**_TABLES, "minipage": "[{", "wrapfigure": "[{{", "multicols": "{"}
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "dac",
        prepend=True,
        macros=[MacroSpec(*spec) for spec in specs.items()],
        environments=[EnvironmentSpec(*spec) for spec in environments.items()],
    )
    return context


@cache
def _converter() -> Any:
    return latex2text.LatexNodes2Text()


def _defuse(match: re.Match[str]) -> str:
    if match["url"]:
        return re.sub(r"[%$]", "x", match[0])
    return match["keep"] or match["def"] or " " * len(match[0])


def parse(text: str) -> Markup:
    safe = re.sub(r"\r(?!\n)", "\n", _RAW.sub(_defuse, text))
    walker = latexwalker.LatexWalker(safe, latex_context=_context(), tolerant_parsing=True)
    nodes = walker.get_latex_nodes()[0]
    parser = _Parser(text)
    parser.preamble = any(getattr(n, "environmentname", "") == "document" for n in nodes)
    parser.walk(nodes)
    return parser.markup


def _span(node: Any) -> Span:
    return Span(node.pos, node.pos + node.len)


class _Parser:
    def __init__(self, text: str) -> None:
        self.markup = Markup()
        self.preamble = False
        self._text = text
        self._block: Block | None = None
        self._kind: Any = "paragraph"
        self._defining = False
        self._macros: dict[str, str] = {}
        self._row_start = 0

    @property
    def _current(self) -> Block:
        if self._block is None:
            self._block = Block(self._kind)
            if not self.preamble:
                self.markup.blocks.append(self._block)
        return self._block

    def walk(self, nodes: Iterable[Any]) -> None:
        for node in filter(None, nodes):
            if self._defining:  # After \def, up to the end of its body.
                self._defining = not isinstance(node, LatexGroupNode)
            elif isinstance(node, LatexCharsNode):
                self._characters(_span(node))
            elif isinstance(node, LatexCommentNode):
                self._comment(node)
            elif isinstance(node, LatexGroupNode):
                self._wrapped(node, node.nodelist)
            elif isinstance(node, LatexMathNode):
                self._maths(node, inline=node.displaytype == "inline")
            elif isinstance(node, LatexEnvironmentNode):
                self._environment(node)
            elif isinstance(node, LatexMacroNode):
                self._macro(node)
            elif isinstance(node, LatexSpecialsNode):
                if node.specials_chars == "&" and self._kind == "cell":
                    self._end_cell()
                else:
                    self._current.prose.put(_TYPED.get(node.specials_chars, " "), _span(node))

    def _characters(self, span: Span) -> None:
        at = span.start
        for gap in re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]\s*").finditer(self._text, *span):
            self._copy(Span(at, gap.start()))
            self._block, at = None, gap.end()
        self._copy(Span(at, span.end))

    def _copy(self, span: Span) -> None:
        at = span.start
        for raw in _RAW.finditer(self._text, *span):
            self._current.prose.copy(self._text, Span(at, raw.start()))
            at = raw.end()
        self._current.prose.copy(self._text, Span(at, span.end))

    def _comment(self, node: Any) -> None:
        span = Span(node.pos, node.pos + 1 + len(node.comment.rstrip()))
        self.markup.comments.append(span)
        if match := re.compile(r"%+\s*evidence:\s*(.+)", re.I).match(self._text, *span):
            self.markup.evidence.append(Link("path", match[1], Span(*match.span(1))))
        if re.match(r"[ \t]*[\r\n]", self._text[_span(node).end : _span(node).end + 80]):
            self._block = None  # The comment took the first line end of a blank line with it.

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

    def _maths(self, node: Any, *, inline: bool) -> None:
        if not node.nodelist or self.preamble:
            return
        inner = Span(node.nodelist[0].pos, _span(node.nodelist[-1]).end)
        block = self._current if inline else Block("maths")
        if not inline:
            self.markup.blocks.append(block)
        start, at = len(block.prose), inner.start
        signs = {r"\%": "%", "{,}": ",", r"\,": " ", r"\times": "×", r"\cdot": "·", r"\pm": "±"}
        signs |= {r"\approx": "≈", r"\sim": "~", "&": ""}
        pattern = re.compile(r"\\[%,]|\{,\}|&|\\(?:times|cdot|pm|approx|sim)(?![a-z])")
        for sign in pattern.finditer(self._text, *inner):
            block.prose.copy(self._text, Span(at, sign.start()))
            block.prose.put(signs[sign[0]], Span(*sign.span()))
            at = sign.end()
        block.prose.copy(self._text, Span(at, inner.end))
        block.maths.append(block.since(start))
        block.wrappers.append((block.since(start), _span(node)))

    def _environment(self, node: Any) -> None:
        name = node.environmentname
        if _MATHS.fullmatch(name):
            self._maths(node, inline=False)
        elif name == "document":
            self.preamble = False
            self._apart("paragraph", node.nodelist)
            self.preamble = True
        elif name in _TABLES and node.nodelist:
            self.markup.grids.append([(Span(0, 0), [])])
            self._row_start = node.nodelist[0].pos
            outer, self._kind, self._block = self._kind, "cell", None
            self.walk(node.nodelist)
            self._end_row(_span(node.nodelist[-1]).end)
            self._kind = outer
        elif not _CODE.match(name):
            self._apart("paragraph", node.nodelist)

    def _end_cell(self) -> None:
        self.markup.grids[-1][-1][1].append(self._current.prose.text.strip())
        self._block = None

    def _end_row(self, end: int) -> None:
        self._end_cell()
        grid = self.markup.grids[-1]
        raw = self._text[self._row_start : end]
        rules = re.match(r"(?:\s|\\\\|\\(?:hline|\w+rule))*", raw)
        start = self._row_start + (rules.end() if rules else 0)
        grid[-1] = (Span(start, max(start, self._row_start + len(raw.rstrip()))), grid[-1][1])
        grid.append((Span(end, end), []))
        self._row_start = end

    def _macro(self, node: Any) -> None:
        name, span = node.macroname, _span(node)
        arguments = [a for a in (node.nodeargd.argnlist if node.nodeargd else []) if a]
        inner = [self._inside(a) for a in arguments if _span(a).of(self._text) != "*"]
        if name == "def":
            self._defining = True
        elif name in _SILENT:
            if name.endswith("command") and len(inner) == 2:
                self._macros[inner[0].lstrip("\\")] = self._plain(inner[1])
        elif name == "\\" and self._kind == "cell":
            self._end_row(span.start)
        elif name in ("item", "par"):
            self._block = None
        elif name in _HEADINGS:
            self._apart("heading", arguments[-1:])
        elif name == "caption":
            self._apart("paragraph", arguments[-1:])
        elif not (inner and self._pointer(node, arguments, inner)):
            reading = self._reading(node, inner)
            if reading is None:
                self._wrapped(node, arguments[-1:])
            else:
                self._current.prose.put(reading, span)

    def _pointer(self, node: Any, arguments: list[Any], inner: list[str]) -> bool:
        """Take in a macro that points at another file, if this is one."""
        name, span = node.macroname, _span(node)
        names = [part.strip() for part in inner[-1].split(",") if part.strip()]
        if name in _INCLUDES:
            self._block = None
            self.markup.includes += [Link("path", n, span) for n in names if not self.preamble]
        elif name in _BIBLIOGRAPHIES:
            files = (n if n.endswith((".bib", ".json")) else f"{n}.bib" for n in names)
            self.markup.bibliographies += [Link("path", file, span) for file in files]
        elif name in _CITES or name in _NAMED_CITES:
            if name in _NAMED_CITES:
                self._current.prose.put("the authors", span)
            note = inner[-2] if len(inner) > 1 else ""
            for key in names:
                page = page_in(f"p. {note}" if note.isdigit() else note)
                self._current.mark(Link("key", key, span, page))
        elif name in ("href", "url"):
            start = len(self._current.prose)
            self._wrapped(node, arguments[1:])
            if link := link_to(inner[0].removeprefix("run:").replace("\\#", "#"), span):
                self._current.links.append((self._current.since(start), link))
        elif name == "footnote":
            host, first = self._current, len(self.markup.blocks)
            self._apart("note", arguments[-1:])
            notes, self._block = self.markup.blocks[first:], host
            links = [link for note in notes for _, link in note.links]
            for link in links or files_named(" ".join(n.prose.text for n in notes), span):
                host.mark(link)
        else:
            return False
        return True

    def _reading(self, node: Any, inner: list[str]) -> str | None:
        """What a macro prints, or None if that is just its last argument."""
        name = node.macroname
        if name in _QUANTITIES or name in _RANGES:
            count = (_QUANTITIES | _RANGES)[name].count("{")
            values = [_quantity(part) for part in inner[-count:]]
            if name in _RANGES:
                values.insert(1, "to")
            return " ".join(values).replace(" %", "%")
        if name in _REFERENCES:
            return "N"
        if name in self._macros:
            return self._macros[name] + " " * bool(node.macro_post_space)
        if name in _SYMBOLS or name == "\\":
            return _SYMBOLS.get(name, " ")
        if name == "verb":
            return "code"
        if inner and (name.isalpha() and len(name) > 1):
            return None
        return self._plain(_span(node).of(self._text))

    def _inside(self, argument: Any) -> str:
        raw = _span(argument).of(self._text)
        return raw[1:-1] if isinstance(argument, LatexGroupNode) else raw

    @staticmethod
    def _plain(latex: str) -> str:
        try:
            return unicodedata.normalize("NFC", _converter().latex_to_text(latex))
        except (IndexError, KeyError, TypeError, AttributeError, ValueError):
            return ""  # The converter trips over macros whose arguments are still being typed.


def _quantity(argument: str) -> str:
    argument = argument.replace(r"\%", "%").replace(r"\,", "")
    return re.sub(r"\\([A-Za-z]+) ?", lambda unit: _UNITS.get(unit[1], unit[1]), argument)
