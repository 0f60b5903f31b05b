"""A draft laid out for reading: headings, lists and tables, whatever its format."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from dac.drafts.draft import Draft
from dac.findings import Span
from dac.review.sentences import Sentence, in_prose
from dac.text.prose import Block

_BULLET = re.compile(r"[\s>]*(?:([-*+•]|\\item)|(\d{1,3}[.)]))\s")
_LEVEL = re.compile(r"(#+)|\\((?:sub)*)section")
_STYLES = {
    "strong": ("**", "__", "\\textbf"),
    "em": ("*", "_", "\\emph", "\\textit"),
    "link": ("[", "\\href", "\\url"),
}


def blocks(draft: Draft, keys: Mapping[Sentence, str]) -> list[dict[str, Any]]:
    """Each block lists its sentences by key."""
    held = defaultdict(list)
    for sentence, key in keys.items():
        held[sentence.block].append(key)
    rows = [(n, row) for n, grid in enumerate(draft.markup.grids) for row in grid]
    rows.sort(key=lambda row: row[1][0])
    laid: list[dict[str, Any]] = []
    at, room = 0, list[int]()
    for n, block in enumerate(draft.markup.blocks):
        if not block.prose:
            continue
        start = block.prose.origin(Span(0, 1)).start
        while block.kind == "cell" and at < len(rows) and rows[at][1][0].end < start:
            at += 1
        if block.kind != "cell" or at == len(rows) or start < rows[at][1][0].start:
            plain = "" if held[n] else _verbatim(draft, block)
            laid.append({**_shape(draft, block, start), "sentences": held[n], "text": plain})
            continue
        table, (_, cells) = rows[at]
        if not laid or laid[-1].get("table") != table:
            laid.append({"kind": "table", "table": table, "row": None, "rows": []})
        if laid[-1]["row"] != at:
            laid[-1]["row"], room = at, [_letters(cell) for cell in cells] or [0]
            laid[-1]["rows"].append([[] for _ in room])
        # A cell may be empty, or hold several paragraphs.
        column = next((c for c, left in enumerate(room) if left > 0), len(room) - 1)
        room[column] -= _letters(block.prose.text)
        laid[-1]["rows"][-1][column] += held[n]
    return laid


def runs(draft: Draft, sentence: Sentence, faults: Sequence[Span]) -> list[tuple[str, str]]:
    """The sentence in pieces, each with its styles. `faults` count in the file."""
    block, place = draft.markup.blocks[sentence.block], sentence.place
    styled = [(span, "code") for span in block.code + block.maths]
    styled += [(inner, _style(draft.text, outer)) for inner, outer in block.wrappers]
    styled += [(in_prose(block.prose, span), "fault") for span in faults]
    styled = [(span, style) for span, style in styled if style and span.overlaps(place)]
    cuts = {at for span, _ in styled for at in span if place.start < at < place.end}
    pieces = (Span(*ends) for ends in pairwise(sorted({*place, *cuts})))
    return [
        (piece.of(block.prose.text), " ".join(s for span, s in styled if span.contains(piece)))
        for piece in pieces
    ]


def _style(text: str, outer: Span) -> str:
    return next((name for name, leads in _STYLES.items() if text.startswith(leads, *outer)), "")


def _shape(draft: Draft, block: Block, start: int) -> dict[str, Any]:
    line = draft.lines.span(draft.lines.locate(start)[0])
    lead = draft.text[line.start : min(start, line.start + 40)]
    if block.kind == "heading":
        level = _LEVEL.match(lead)
        depth = len(level[1] or "") or len(level[2]) // 3 + 2 if level else 2 if start else 1
        return {"kind": "heading", "level": min(depth, 4)}
    if block.kind == "paragraph" and (bullet := _BULLET.match(lead)):
        return {"kind": "item", "bullet": bullet[2] or "•"}
    return {"kind": "quote" if block.kind == "paragraph" and lead[:1] == ">" else block.kind}


def _verbatim(draft: Draft, block: Block) -> str:
    return block.prose.origin(Span(0, len(block.prose))).of(draft.text).rstrip()


def _letters(text: str) -> int:
    return len("".join(text.split()))
