"""A draft laid out for reading: headings, lists and tables, whatever its format."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from dac.drafts.draft import Draft
from dac.findings import Span
from dac.review.sentences import Sentence
from dac.text import printed
from dac.text.prose import Block, Table

_STYLES = {
    "strong": ("**", "__", "\\textbf"),
    "em": ("*", "_", "\\emph", "\\textit"),
    "link": ("[", "\\href", "\\url"),
}


def blocks(draft: Draft, keys: Mapping[Sentence, str], outermost: int) -> list[dict[str, Any]]:
    """Each lists its sentences by key. `outermost` is the level of the draft's top headings."""
    held: dict[int, list[str]] = defaultdict(list)
    for sentence, key in keys.items():
        held[id(draft.markup.blocks[sentence.block])].append(key)
    # A table comes after those inside it, and so takes their blocks too.
    tables = {
        id(b): t for t in draft.markup.tables for r in t.rows for c in r.cells for b in c.blocks
    }
    laid, done, start = [], set[int](), 0
    label = ""
    for block in draft.markup.blocks:
        label = block.look.label or label  # An item's words may start only after a blank line.
        if not block.prose and not block.printed:
            continue
        start = block.prose.origin(Span(0, 1)).start if block.prose else start
        if (table := tables.get(id(block))) is None:
            text = "" if held[id(block)] else _unsplit(draft, block)
            shape = _shape(draft, block, outermost) | {"bullet": label}
            laid.append(shape | {"start": start, "sentences": held[id(block)], "text": text})
        elif id(table) not in done:
            done.add(id(table))
            laid.append(_table(draft, table, held) | {"start": start})
        label = ""
    return laid


def runs(draft: Draft, sentence: Sentence, faults: Sequence[Span]) -> list[tuple[str, str]]:
    """The sentence in pieces, each with its styles. `faults` count in the file."""
    block = draft.markup.blocks[sentence.block]
    styled = [*block.look.styles, *((span, "code") for span in block.code + block.maths)]
    styled += [(inner, _style(draft.text, outer)) for inner, outer in block.wrappers]
    styled += [(block.prose.within(span), "fault") for span in faults]
    return list(printed.pieces(block, sentence.place, [item for item in styled if item[1]]))


def _style(text: str, outer: Span) -> str:
    return next((name for name, leads in _STYLES.items() if text.startswith(leads, *outer)), "")


def _shape(draft: Draft, block: Block, outermost: int) -> dict[str, Any]:
    look = block.look
    shape = {"kind": block.kind, "depth": look.depth}
    if look.title:
        return shape | {"kind": "title"}
    if block.role == "contents":
        return shape | {"kind": "contents"}
    if block.kind == "heading":
        # LaTeX counts from \part, which few drafts have.
        shift = 2 - outermost if draft.path.suffix.lower() == ".tex" else 0
        return shape | {"level": max(block.level + shift, 1) if block.level else 3, "depth": 0}
    if block.kind == "paragraph":
        return shape | {"kind": "item" if look.depth else "quote" if look.quoted else "paragraph"}
    return shape


def _table(draft: Draft, table: Table, held: Mapping[int, list[str]]) -> dict[str, Any]:
    rows = [row.cells for row in table.rows if any(b.prose for c in row.cells for b in c.blocks)]
    return {
        "kind": "table",
        "header": table.header or 1,
        "rows": [[[k for b in cell.blocks for k in held[id(b)]] for cell in row] for row in rows],
        "widths": [[cell.width for cell in row] for row in rows],
        "texts": [
            [" ".join(_unsplit(draft, b) for b in cell.blocks if not held[id(b)]) for cell in row]
            for row in rows
        ],
    }


def _unsplit(draft: Draft, block: Block) -> str:
    """A block with no sentence: a listing, or a citation that stands alone."""
    if block.kind == "code" and block.prose:
        return block.prose.origin(Span(0, len(block.prose))).of(draft.text).rstrip()
    return "".join(piece for piece, _ in printed.pieces(block, Span(0, len(block.prose)))).strip()
