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
_FILE_NAME = re.compile(r"[\w./-]{1,200}\.[a-z]{2,4}\b")


@dataclass(frozen=True, eq=False)
class Claim:
    path: Path
    span: Span
    prose: Prose
    context: str = ""  # The text before it, if it leans on that.
    links: tuple[Link, ...] = ()


def divide(
    path: Path, blocks: Sequence[Block], switched_off: Sequence[Span]
) -> tuple[list[Claim], list[Skipped]]:
    claims, skipped = [], []
    before = ""
    for block in blocks:
        if block.kind in ("code", "maths"):
            continue
        for span, prose, bare, links in _sentences(block):
            if any(stretch.overlaps(span) for stretch in switched_off):
                reason: str | None = "checking is off"
            else:
                reason = _not_a_claim(bare, block.kind)
            context = before if _LEANS.search(prose.text) and block.kind != "note" else ""
            if reason:
                skipped.append(Skipped(path, span, reason))
            else:
                claims.append(Claim(path, span, prose, context, links))
            if block.kind != "note":
                # In "She ... She ...", the name is further back than one sentence.
                before = context or prose.text[:500]
    return sorted(claims, key=lambda c: c.span), sorted(skipped, key=lambda s: s.span)


def _sentences(block: Block) -> Iterator[tuple[Span, Prose, str, tuple[Link, ...]]]:
    """Each sentence's place in the draft, its prose, that without code or maths, and its links."""
    text = block.prose.text
    spans = sentences.split(text, block.code + block.maths)
    starts = [span.start for span in spans]
    links: list[list[Link]] = [[] for _ in spans]
    for at, link in block.links if spans else []:
        n = max(bisect_right(starts, at.start) - 1, 0)
        # "It rose. ([Source](a.pdf))" and "It rose.[^1]" both cite for the sentence before.
        lead = text[starts[n] : min(at.start, starts[n] + 4)]
        alone = spans[n].end - at.end < 4 and not lead.strip("([ ")
        trailing = at.start == at.end == starts[n] and link.kind != "author"
        links[n - 1 if n and (alone or trailing) else n].append(link)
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
