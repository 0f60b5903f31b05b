"""A block's sentences, each with its citations set apart from its words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from dac.drafts import typed_citations
from dac.drafts.citation import Citation, starts_sentence
from dac.findings import Span
from dac.text import sentences
from dac.text.prose import Block, Link, Prose
from dac.text.words import words

_MARK = re.compile(r"|\[\d{1,3}\]")
_PARTS = {"fig": "figure", "tbl": "table", "sec": "section", "lst": "listing", "thm": "theorem"}
_POINTS = re.compile(r"(?i:sources?|link|here|pdf)|[\w -]{1,80}(?:\.[a-z]{2,4}){1,3}")


@dataclass(frozen=True)
class Sentence:
    span: Span  # In the file, with its citations.
    prose: Prose
    bare: str  # The prose, with blanks for code and maths.
    links: tuple[Link, ...]
    credits: tuple[Link, ...]  # The links whose authors the prose no longer names.
    computed: bool  # Part of it is filled in when the draft is built.


def split(block: Block, listed: frozenset[str] = frozenset()) -> Iterator[Sentence]:
    """`listed` has the surnames in the draft's reference list."""
    text = block.prose.text
    found = _citations(block, listed)
    spans = _boundaries(_covered(block, "X"), found)
    starts = [span.start for span in spans]
    links: list[list[Link]] = [[] for _ in spans]
    for at, link in block.links if spans else []:
        for n in _citing(text, spans, starts, at, link):
            links[n].append(link)
    blanked = _covered(block, " ")
    wrappers = sorted(w for w in block.wrappers if w[0].end > w[0].start)
    for span, cited in zip(spans, links, strict=True):
        start, end = block.prose.origin(span)
        first, last = (bisect_left(wrappers, at, key=lambda w: w[0].start) for at in span)
        for inner, outer in wrappers[first:last]:
            if span.contains(inner):
                start, end = min(start, outer.start), max(end, outer.end)
        first, last = (bisect_left(found, at, key=lambda c: c.span.start) for at in span)
        own = found[first:last] if cited or any(c.sure for c in found[first:last]) else []
        typed = [(c, link) for c in own for link in _links(c, block)]
        edits = [replace(c, span=c.span.shifted(-span.start)) for c in own]
        yield Sentence(
            Span(start, end),
            edited(block.prose.cut(span), edits),
            _read(span.of(blanked), edits)[0] if edits else span.of(blanked),
            tuple(dict.fromkeys([*cited, *(link for _, link in typed)])),
            tuple(link for c, link in typed if c.reading and link.kind == "reference"),
            any(span.start <= at.start <= span.end - (at.end > at.start) for at in block.computed),
        )


def edited(prose: Prose, edits: Sequence[Citation]) -> Prose:
    """Each stretch gives way to its reading, and every character keeps its place in the file."""
    if not any(edit.reading for edit in edits):
        return prose.without(edit.span for edit in edits) if edits else prose
    result, replaced = Prose(), {edit.span.start: edit.span for edit in edits}
    for letter, at in zip(*_read(prose.text, edits), strict=True):
        result.put(letter, prose.origin(replaced.get(at, Span(at, at + 1))))
    result.drop_space()
    return result


def _read(text: str, edits: Sequence[Citation]) -> tuple[str, list[int]]:
    """The text after the edits, and where in `text` each of its characters comes from."""
    pieces, places, at = [], list[int](), 0
    for edit in [*edits, Citation(Span(len(text), len(text)))]:
        pieces += [text[at : edit.span.start], edit.reading]
        places += range(at, edit.span.start)
        places += [edit.span.start] * len(edit.reading)
        at = edit.span.end
    return "".join(pieces), places


def _covered(block: Block, filler: str) -> str:
    letters = list(block.prose.text)
    for span in block.code + block.maths:
        letters[span.start : span.end] = filler * (span.end - span.start)
    return "".join(letters)


def _citations(block: Block, listed: frozenset[str]) -> list[Citation]:
    text = _covered(block, "\0")
    found = list(typed_citations.find(text, listed))
    taken = {n for citation in found for n in range(*citation.span)}
    outer = dict(block.wrappers)
    for at, _ in block.links:
        label = at.of(text)
        # Markdown takes the brackets off "[3]" once a line "[3]: address" defines it.
        defined = label.isdigit() and at in outer and len(range(*outer[at])) == len(label) + 2
        if text[at.start - 1 : at.end + 1] == f"({label})" and _POINTS.fullmatch(label):
            at = Span(at.start - 1, at.end + 1)
        elif not defined:
            continue
        span = Span(at.start - text.endswith(" ", 0, at.start), at.end)
        if taken.isdisjoint(range(*span)):
            taken.update(range(*span))
            found.append(Citation(span))
    found += [c for c in _own_parts(block, text) if taken.isdisjoint(range(*c.span))]
    return sorted(found, key=lambda citation: citation.span)


def _own_parts(block: Block, text: str) -> Iterator[Citation]:
    """A label such as fig-sales reads as "the figure", and in brackets as nothing."""
    for start, end in block.labels:
        aside = re.search(r" \((?:see )?$", text[max(start - 6, 0) : start])
        if aside and text[end : end + 1] == ")":
            yield Citation(Span(start - len(aside[0]), end + 1))
        else:
            article = "The" if starts_sentence(text[max(start - 9, 0) : start]) else "the"
            name = _PARTS.get(text[start : start + 3].lower(), "equation")
            yield Citation(Span(start, min(end, len(text))), reading=f"{article} {name}")


def _boundaries(text: str, found: Sequence[Citation]) -> Sequence[Span]:
    """No stop inside a citation ends a sentence, and one that follows a stop stays with it."""
    edits = [citation for citation in found if citation.sure]
    if not edits:
        return sentences.split(text)
    rest, places = _read(text, edits)
    starts = [0, *(places[span.start] for span in sentences.split(rest)[1:])]
    ends = (len(text[:end].rstrip()) for end in [*starts[1:], len(text)])
    return [Span(start, end) for start, end in zip(starts, ends, strict=True)]


def _links(citation: Citation, block: Block) -> Iterator[Link]:
    """None, where the writer has made a link of it: that says better where it leads."""
    if any(at.end > at.start and at.overlaps(citation.span) for at, _ in block.links):
        return
    start, end = citation.span
    span = block.prose.origin(Span(start + (block.prose.text[start] == " "), end))
    for work in citation.works:
        if re.match(r"https?://", work.target, re.I):
            yield Link("web", work.target, span)
        else:
            kind: Literal["number", "reference"] = (
                "number" if work.target.isdigit() else "reference"
            )
            yield Link(kind, work.target, span, work.page)


def _citing(text: str, spans: Sequence[Span], starts: list[int], at: Span, link: Link) -> range:
    """The sentences that a link speaks for. A comment in Word may cover several."""
    first = max(bisect_right(starts, at.start) - 1, 0)
    if at.end > at.start >= spans[first].end and first + 1 < len(spans):
        first += 1  # It starts in the space between two.
    # "It rose. ([Source](a.pdf))" and "It rose.[^1]" both cite for the sentence before.
    lead = text[starts[first] : min(at.start, starts[first] + 10)]
    whole = spans[first].end - at.end < 4 and lead.strip("([ ").lower() in ("", "see", "source:")
    alone = whole and (bool(lead) or len(words(at.of(text)[:100])) < 4)
    bracketed = lead == "(" and text[at.end : at.end + 1] == ")"
    mark = at.start == starts[first] and _MARK.fullmatch(text, *at)
    trailing = (bracketed or mark) and link.kind != "author"
    if first and (alone or trailing):
        return range(first - 1, first + alone)
    return range(first, max(bisect_left(starts, at.end), first + 1))
