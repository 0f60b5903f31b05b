"""Every sentence of a file that can take a decision, whether it is a claim or not."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from dac.drafts.draft import Draft
from dac.findings import Span
from dac.review.records import mark, storable
from dac.text.prose import Block


@dataclass(frozen=True)
class Sentence:
    number: int
    span: Span  # In the file.
    block: int
    place: Span  # In the prose of its block.
    text: str
    cites: tuple[str, ...]
    leans: bool
    heading: str  # This and the rest are marks.
    before: str
    after: str


def sentences(draft: Draft) -> list[Sentence]:
    """In the order of the file."""
    blocks = draft.markup.blocks
    contexts = {claim.span: claim.context for claim in draft.claims}
    homes = _homes(blocks, sorted({*contexts, *(item.span for item in draft.skipped)}))
    texts = [storable(place.of(blocks[n].prose.text).strip()) for _, n, place in homes]
    marks = ["", *map(mark, texts), ""]
    found, heading = [], ""
    for at, (span, n, place) in enumerate(homes):
        cites = {link.target for s, link in blocks[n].links if place.start < s.end <= place.end}
        found.append(
            Sentence(
                at, span, n, place, texts[at], tuple(sorted(map(storable, cites))),
                bool(contexts.get(span)), heading, marks[at], marks[at + 2],
            )
        )  # fmt: skip
        if blocks[n].kind == "heading":
            heading = marks[at + 1]
    return found


def _homes(blocks: list[Block], spans: list[Span]) -> list[tuple[Span, int, Span]]:
    """Each sentence with its block and its place there. Displayed maths counts as a sentence."""
    homes: dict[Span, tuple[int, int, Span]] = {}
    starts = [span.start for span in spans]
    for n, block in enumerate(blocks):
        if not block.prose or block.kind == "code":
            continue
        whole = Span(0, len(block.prose))
        extent = block.prose.origin(whole)
        if block.kind == "maths":
            homes[extent] = (extent.end - extent.start, n, whole)
            continue
        first = max(bisect_right(starts, extent.start) - 1, 0)
        for span in spans[first : bisect_left(starts, extent.end)]:
            place = block.prose.within(span)
            if place.end > place.start:
                # A LaTeX footnote lies inside its sentence, so the block that covers most wins.
                start, end = block.prose.origin(place)
                homes[span] = max(homes.get(span, (0, n, place)), (end - start, n, place))
    return [(span, n, place) for span, (_, n, place) in sorted(homes.items())]
