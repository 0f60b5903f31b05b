"""Which sentences are claims, and what each one cites and leans on."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dac.drafts import framing, masking, references
from dac.drafts.citation import Citation
from dac.drafts.context import Context
from dac.findings import Skipped, Span
from dac.text.prose import Block, Link, Prose
from dac.text.words import words


@dataclass(frozen=True)
class CellLabels:
    row: str
    column: str
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Claim:
    path: Path
    span: Span
    prose: Prose  # Without its citations.
    context: str = ""  # The text before it, if it leans on that.
    links: tuple[Link, ...] = ()
    labels: CellLabels | None = None  # For a cell of the draft's own table.
    credits: tuple[Link, ...] = ()  # The links whose authors the prose calls "the authors".


def divide(
    path: Path, blocks: Sequence[Block], switched_off: Sequence[Span]
) -> tuple[list[Claim], list[Skipped]]:
    claims, skipped, earlier = [], [], Context()
    entries = references.entries(blocks)
    surnames = references.surnames(entries)
    listed = {entry.block for entry in entries if entry.certain}
    for n, block in enumerate(blocks):
        if block.kind in ("code", "maths"):
            continue
        for sentence in masking.split(block, surnames):
            lead_in = framing.lead_in(sentence.prose.text) if block.kind != "heading" else 0
            if is_off(sentence.span, switched_off):
                reason: str | None = "checking is off"
            elif n in listed or _only_cites(sentence, block):
                reason = "citation"
            elif sentence.computed:
                reason = "computed"
            else:
                reason = None if lead_in else framing.not_a_claim(sentence.bare, block.kind)
            prose = _after(sentence.prose, lead_in)
            if reason:
                skipped.append(Skipped(path, sentence.span, reason))
            else:
                context = earlier.of(prose.text) if block.kind != "note" else ""
                links, credits = sentence.links, sentence.credits
                claims.append(Claim(path, sentence.span, prose, context, links, credits=credits))
            if block.kind != "note" and reason != "question" and prose:
                earlier.add(prose.text)
    return sorted(claims, key=lambda c: c.span), sorted(skipped, key=lambda s: s.span)


def is_off(span: Span, switched_off: Sequence[Span]) -> bool:
    n = bisect_left(switched_off, (span.end,))
    return n > 0 and switched_off[n - 1].overlaps(span)


def _after(prose: Prose, start: int) -> Prose:
    """What follows a lead-in, as a sentence of its own."""
    if not start:
        return prose
    rest = prose.cut(Span(start, len(prose)))
    plain = re.match(r"[a-z]+\b", rest.text)
    return masking.edited(
        rest, [Citation(Span(0, 1), reading=rest.text[0].upper())] if plain else []
    )


def _only_cites(sentence: masking.Sentence, block: Block) -> bool:
    text, links = sentence.bare, sentence.links
    if not words(sentence.prose.text):
        return bool(links) or not sentence.prose
    if re.search(r"%|[$€£]", text) or all(link.kind in ("number", "reference") for link in links):
        return False
    aside = block.kind == "note" or re.match(r"\(|Sources?:", text)
    return bool(aside) and len(words(text)) < 8 and not any(k.kind == "key" for k in links)
