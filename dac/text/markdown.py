"""Markdown, with the additions of GitHub, Pandoc, Quarto, MDX and Obsidian."""

import html
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyromark
from pyromark import Options

from dac.findings import Span
from dac.text import dialects, superscripts
from dac.text.links import cited_in_note, link_to, page_in
from dac.text.plain import front_matter
from dac.text.prose import Block, Cell, Link, Look, Markup, Row, Table

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_OLD_FOOTNOTES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
    | Options.ENABLE_HEADING_ATTRIBUTES
)
_INLINE = {"Emphasis", "Strong", "Link", "Superscript", "Subscript"}
_UNSEEN = {"Image": "image", "Strikethrough": "struck"}
_INDENT = re.compile(r"^[ \t]+", re.M)
_COMPUTED = re.compile(r"(?:r|\{\w+\}) \S")  # Inline code that Quarto or knitr runs.
_KINDS: dict[str, Any] = {"Heading": "heading", "TableCell": "cell", "CodeBlock": "code"}
_HTML = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|pre|code)\b.*?(?:</\1>|\Z)|<[^<>]*>|&#?\w{1,30};", re.S
)


def parse(text: str, jsx: bool = False) -> Markup:
    """With `jsx` it is MDX, where indented text is no code."""
    matter, body = front_matter(text)
    text = re.sub(r"\r(?!\n)", "\n", text)  # The parser takes no lone carriage return.
    markup = Markup(front_matter=matter)
    _Parser("\n" * body + text[body:], markup, jsx).run()
    return markup


def _for_parser(text: str, dedent: bool) -> tuple[str, Callable[[int], int]]:
    """The text to parse, and the way from the parser's UTF-8 offsets to ours."""
    if text.isascii() and not dedent:
        return text, int
    kept = np.ones(len(text) + 1, bool)
    for indent in _INDENT.finditer(text) if dedent else ():
        kept[slice(*indent.span())] = False
    text = _INDENT.sub("", text) if dedent else text
    data = np.frombuffer(text.encode() + b" ", np.uint8)
    return text, np.flatnonzero(kept)[np.cumsum(data & 0xC0 != 0x80, dtype=np.int32) - 1].item


def _split(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


class _Parser:
    def __init__(self, text: str, markup: Markup, jsx: bool) -> None:
        self._markup = markup
        self._source = text
        self._masked = dialects.Masked(text, markup)
        self._text = self._masked.text
        self._jsx = jsx
        self._block: Block | None = None
        self._kind: Any = "paragraph"
        self._open: list[tuple[int, Any]] = []
        self._unseen = 0
        self._raised = False
        self._note: str | None = None
        self._notes: dict[str, list[Block]] = defaultdict(list)
        self._references: list[tuple[Block, Span, str, Span]] = []
        self._numbers: dict[str | int, str] = {}  # Of the notes: by label, or else by offset.
        self._lists: list[int | None] = []  # The next number in each that is open.
        self._items: list[bool] = []  # False for a box, which the parser is told is an item.
        self._label = ""
        self._quotes = 0

    def run(self) -> None:
        text, offset = _for_parser(self._text, self._jsx)
        for event, place in pyromark.events_with_range(text, options=_OPTIONS):
            name, value = _split(event)
            span = Span(offset(place["start"]), offset(place["end"]))
            if name in ("Start", "End"):
                tag, details = _split(value)
                if tag == "Strikethrough" and not self._text.startswith("~~", span.start):
                    continue  # With one tilde it is a subscript, or means "about".
                if name == "Start":
                    self._start(tag, details, span)
                else:
                    self._end(tag, span)
            elif not self._unseen:
                self._leaf(name, value, span)
        cited = {label: cited_in_note(blocks) for label, blocks in self._notes.items()}
        for block, at, label, span in self._references:
            block.links += [(at, replace(link, span=span)) for link in cited.get(label, [])]
        for label, blocks in self._notes.items():
            blocks[0].look.label = self._number(label)
        for span in self._masked.notes:
            self._inline_note(span)

    def _inline_note(self, span: Span) -> None:
        note = Markup()
        _Parser(span.of(self._source), note, jsx=False).run()
        starts, ends = range(*span), range(span.start + 1, span.end + 1)
        for block in note.blocks:
            block.kind = "note"
            block.prose.move(starts, ends)
            block.wrappers = [(inner, outer.shifted(span.start)) for inner, outer in block.wrappers]
            block.links = [
                (at, replace(link, span=Span(span.start - 2, span.end + 1)))
                for at, link in block.links
            ]
        for block in note.blocks[:1]:
            block.look.label = self._number(span.start - 2)
        self._markup.blocks += note.blocks

    def _number(self, note: str | int) -> str:
        return self._numbers.setdefault(note, str(len(self._numbers) + 1))

    def _nest(self, tag: str, details: Any, span: Span) -> None:
        if tag == "List":
            self._lists.append(details)
        elif tag == "Item":
            self._items.append(span.of(self._source).lstrip()[:1] not in ("!", "?", "="))
            number = self._lists[-1]
            self._label = ("•" if number is None else f"{number}.") * self._items[-1]
            self._lists[-1] = None if number is None else number + 1
        self._quotes += tag == "BlockQuote"

    def _unnest(self, tag: str) -> None:
        if tag == "List":
            self._lists.pop()
        elif tag == "Item":
            self._items.pop()
            self._label = ""
        self._quotes -= tag == "BlockQuote"

    @property
    def _current(self) -> Block:
        if self._block is None:
            self._block = Block("note" if self._note else self._kind)
            self._block.look = Look(self._label, sum(self._items), bool(self._quotes))
            self._label = ""
            self._markup.blocks.append(self._block)
            if self._note:
                self._notes[self._note].append(self._block)
        return self._block

    def _start(self, tag: str, details: Any, span: Span) -> None:
        if tag in _UNSEEN:
            self._unseen += 1
            self._markup.unread.append((span, _UNSEEN[tag]))
        elif tag in _INLINE:
            if self._multiplies(span):
                self._current.prose.copy(self._text, Span(span.start, span.start + 1))
            self._open.append((len(self._current.prose), details))
        else:
            self._block, self._kind = None, _KINDS.get(tag, "paragraph")
            self._nest(tag, details, span)
            if tag == "FootnoteDefinition":
                self._note = details.lower()
            elif tag == "Heading":
                self._current.level = int(details["level"][1:])
            elif tag == "Table":
                self._markup.tables.append(Table(header=1))
            elif tag in ("TableHead", "TableRow"):
                end = span.start + len(span.of(self._text).rstrip())
                self._markup.tables[-1].rows.append(Row(Span(span.start, end)))
            elif tag == "HtmlBlock":
                self._html(span)

    def _end(self, tag: str, span: Span) -> None:
        if tag in _UNSEEN:
            self._unseen -= 1
        elif tag in _INLINE:
            block = self._current
            start, details = self._open.pop()
            if self._multiplies(span):
                block.prose.copy(self._text, Span(span.end - 1, span.end))
            block.wrappers.append((block.since(start), span))
            if tag == "Link" and not self._unseen and (link := _link(details, span)):
                page = link.page or page_in(self._text[span.start : span.start + 200].split("]")[0])
                block.links.append((block.since(start), replace(link, page=page)))
        else:
            self._unnest(tag)
            if tag == "TableCell":
                self._markup.tables[-1].rows[-1].cells.append(Cell([self._current]))
            elif tag == "FootnoteDefinition":
                self._note = None
            self._block, self._kind, self._raised = None, "paragraph", False

    def _multiplies(self, span: Span) -> bool:
        """In 2*3*4 the asterisks are not emphasis."""
        return bool(re.fullmatch(r"\d\*\d", self._text[span.start - 1 : span.start + 2]))

    def _leaf(self, name: str, value: Any, span: Span) -> None:
        if name == "Text" and self._raised and len(value) < 40:
            after = re.sub(r"^</\w+>", "", self._text[span.end : span.end + 10])
            superscripts.add(self._current, value, span, after)
        elif name == "Text":
            self._words(value, span)
        elif name in ("SoftBreak", "HardBreak"):
            self._current.prose.put(" ", span)
        elif name == "InlineMath" and self._text[span.end : span.end + 1].isdigit():
            self._current.prose.copy(self._text, span)  # Prices, as in $5-$10.
        elif name in ("Code", "InlineMath", "DisplayMath"):
            self._literal(name, value, span)
        elif name == "FootnoteReference":
            block = self._current
            block.prose.drop_space()
            block.print(self._number(value.lower()), "raised")
            self._references.append((block, block.since(len(block.prose)), value.lower(), span))
        elif name == "InlineHtml":
            if value.startswith("<!--"):
                self._markup.comments.append(span)
            elif value.lower().startswith("<br"):
                self._current.prose.put(" ", span)
            self._raised = value.lower().startswith("<sup")

    def _literal(self, name: str, value: str, span: Span) -> None:
        if name == "DisplayMath":
            self._markup.blocks.append(block := Block("maths"))
        else:
            block = self._current
        start = len(block.prose)
        raw = span.of(self._text)
        at = span.start + raw.find(value)
        if value in raw:
            block.prose.copy(self._text, Span(at, at + len(value)))
        else:
            block.prose.put(value, span)
        (block.code if name == "Code" else block.maths).append(block.since(start))
        block.wrappers.append((block.since(start), span))
        if name == "Code" and _COMPUTED.match(value):
            block.computed.append(block.since(start))

    def _words(self, value: str, span: Span) -> None:
        block = self._current
        if value != span.of(self._text):
            block.prose.put(dialects.MASKED.sub("", value), span)
            return
        at, first = span.start, len(block.prose)
        for hidden in dialects.MASKED.finditer(self._text, *span):
            block.prose.copy(self._text, Span(at, hidden.start()))
            for start in filter(self._masked.marks.__contains__, range(*hidden.span())):
                mark, here = self._masked.marks[start], len(block.prose)
                if mark.note:
                    block.print(self._number(start), "raised")
                elif mark.printed:
                    block.print(mark.printed)
                block.labels += [Span(here, here + mark.label)] * bool(mark.label)
                block.computed += [Span(here, here)] * mark.computed
                for link in mark.links:
                    block.mark(link)
            at = hidden.end()
        block.prose.copy(self._text, Span(at, span.end))
        if self._jsx and "{" in value and block.kind != "code":
            expressions = re.compile(r"\{[^{}]+\}").finditer(block.prose.text, first)
            block.computed += [Span(*match.span()) for match in expressions]

    def _html(self, span: Span) -> None:
        """The words between the tags are prose like any other."""
        at = span.start
        for tag in _HTML.finditer(self._text, *span):
            self._between_tags(Span(at, tag.start()))
            if tag[0].startswith("<!--"):
                self._markup.comments.append(Span(*tag.span()))
            elif tag[1]:
                self._markup.unread.append((Span(*tag.span()), "code"))
            elif tag[0].startswith("&"):
                self._current.prose.put(html.unescape(tag[0]), Span(*tag.span()))
            elif re.match(r"</?(p|br|div|li|t[dhr]|h\d|summary|figcaption)\b", tag[0]):
                self._block = None
            at = tag.end()
        self._between_tags(Span(at, span.end))

    def _between_tags(self, span: Span) -> None:
        if self._block or span.of(self._text).strip():
            self._words(span.of(self._text), span)


def _link(details: Any, span: Span) -> Link | None:
    kind = _split(details["link_type"])[0]
    link = None if kind == "Email" else link_to(details["dest_url"], span)
    return replace(link, kind="wiki") if link and kind == "WikiLink" else link
