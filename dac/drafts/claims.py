"""Which sentences are claims, and what each one cites and leans on."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dac.findings import Skipped, Span
from dac.text import sentences
from dac.text.prose import Block, Link, Prose
from dac.text.words import terms, words

_LEANS = re.compile(
    r"^(?:[^,]{1,40}, )?\W*(?:(?:and|but|yet|then|so) )?"
    r"(?:it|its|he|his|she|her|they|their|this|that|these|those"
    r"|the (?:company|firm|group|latter|former))\b"
    r"|\b(?:that|the same) (?:year|month|day|quarter)\b",
    re.I,
)
_SIGNPOST = re.compile(
    r"""(?:sure\W+)?here(?:\ is|\ are|['’]s)\b.*(?::|\bsummary\b.*)$
    | (?:in\ )?(?:this|the\ (?:next|following|last))\ (?:section|chapter|post),?
        \ (?:we|I|will|describes|explains|covers|looks)\b
    | (?:let(?:['’]s|\ us|\ me)|see\ (?:also|below|above|figure|table|section|appendix)
        |read\ on|thanks?\ (?:you|for)|please|we\ (?:now|next)\ turn)\b""",
    re.I | re.X,
)
_OPINION = re.compile(
    r"(?:in (?:my|our) (?:opinion|view)|personally|(?:I|we) (?:think|feel|hope|believe|wish))\b",
    re.I,
)
_REFERENCES = re.compile(r"references|bibliography|works cited", re.I)
_MARK = re.compile(r"|\[\d{1,3}\]")
_FILE_NAME = re.compile(r"[\w)]\.[a-z]{2,4}\b")


@dataclass(frozen=True)
class CellLabels:
    row: str
    column: str
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Claim:
    path: Path
    span: Span
    prose: Prose
    context: str = ""  # The text before it, if it leans on that.
    links: tuple[Link, ...] = ()
    labels: CellLabels | None = None  # For a cell of the draft's own table.


def divide(
    path: Path, blocks: Sequence[Block], switched_off: Sequence[Span]
) -> tuple[list[Claim], list[Skipped]]:
    claims, skipped = [], []
    before, references = "", False
    for block in blocks:
        if block.kind in ("code", "maths"):
            continue
        if block.kind == "heading" and block.prose:
            references = bool(_REFERENCES.fullmatch(block.prose.text.strip()))
        for span, prose, bare, links in _sentences(block):
            if is_off(span, switched_off):
                reason: str | None = "checking is off"
            elif (references and block.kind == "paragraph") or _only_cites(bare, block, links):
                reason = "citation"
            else:
                reason = _not_a_claim(bare, block.kind)
            context = before if _LEANS.search(prose.text) and block.kind != "note" else ""
            if reason:
                skipped.append(Skipped(path, span, reason))
            else:
                claims.append(Claim(path, span, prose, context, links))
            if block.kind != "note" and reason != "question":
                # In "She ... She ...", the name is further back than one sentence.
                before = context or prose.text[:500]
    return sorted(claims, key=lambda c: c.span), sorted(skipped, key=lambda s: s.span)


def is_off(span: Span, switched_off: Sequence[Span]) -> bool:
    n = bisect_left(switched_off, (span.end,))
    return n > 0 and switched_off[n - 1].overlaps(span)


def _only_cites(text: str, block: Block, links: Sequence[Link]) -> bool:
    if not links or re.search(r"%|[$€£]", text):
        return False
    aside = block.kind == "note" or re.match(r"\(|Sources?:", text)
    return bool(aside) and len(words(text)) < 8 and not any(k.kind == "key" for k in links)


def _sentences(block: Block) -> Iterator[tuple[Span, Prose, str, tuple[Link, ...]]]:
    """Each sentence's place in the draft, its prose, that without code or maths, and its links."""
    text = block.prose.text
    spans = sentences.split(text, block.code + block.maths)
    starts = [span.start for span in spans]
    links: list[list[Link]] = [[] for _ in spans]
    for at, link in block.links if spans else []:
        for n in _citing(text, spans, starts, at, link):
            links[n].append(link)
    letters = list(text)
    for span in block.code + block.maths:
        letters[span.start : span.end] = " " * (span.end - span.start)
    wrappers = sorted(w for w in block.wrappers if w[0].end > w[0].start)
    for span, cited in zip(spans, links, strict=True):
        start, end = block.prose.origin(span)
        first, last = (bisect_left(wrappers, at, key=lambda w: w[0].start) for at in span)
        for inner, outer in wrappers[first:last]:
            if span.contains(inner):
                start, end = min(start, outer.start), max(end, outer.end)
        bare = "".join(letters[span.start : span.end])
        yield Span(start, end), block.prose.cut(span), bare, tuple(dict.fromkeys(cited))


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


def _not_a_claim(text: str, kind: str) -> str | None:
    text = text.strip()
    figures = bool(re.search(r"\d", text))
    ending = text.rstrip("\"'”’)]*")[-1:]
    if kind == "note" and (_FILE_NAME.search(text) or "http" in text):
        return "citation"
    if ending == "?" and not re.search(r"\b(?:said|asked|wrote)\b", text):
        return "question"
    count = len(words(text))
    closed = ending in (".", "!")
    if kind in ("heading", "cell"):
        stated = count >= 4 and (closed or bool(re.search(r"\d ?%|[$€£]\d|\d,\d{3}", text)))
        return None if stated else "heading" if kind == "heading" else "table cell"
    if not terms(text) or count < (2 if closed else 3 if figures else 5):
        return "fragment"
    if _SIGNPOST.match(text) or (ending == ":" and count < 8 and not figures):
        return "signposting"
    if _OPINION.match(text) and not figures:
        return "opinion"
    return None
