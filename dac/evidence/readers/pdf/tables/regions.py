"""Where tables of figures stand: they grow outwards from figures set under one another."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice, pairwise

from dac.evidence.readers.pdf.lines import levels
from dac.evidence.readers.pdf.page import Run, Word
from dac.evidence.readers.pdf.tables.cells import is_figure, is_value, overlap
from dac.evidence.readers.pdf.tables.columns import Column
from dac.evidence.readers.pdf.tables.ruling import Ruling


def seeds(pieces: list[Run]) -> list[list[Run]]:
    """Groups of values that have only white space between them, the largest first."""
    group = {piece: [piece] for piece in pieces if is_value(piece.text)}

    def join(a: Run, b: Run) -> None:
        if a in group and b in group and group[a] is not group[b]:
            small, large = sorted((group[a], group[b]), key=len)
            large += small
            group.update(dict.fromkeys(small, large))

    rows = levels(pieces)
    for n, row in enumerate(rows):
        for a, b in pairwise(row):
            join(a, b)
        for piece in filter(group.__contains__, row):
            near = (r for r in islice(rows, n + 1, n + 14) if piece.y - r[0].y < 7 * piece.size)
            if below := next((p for r in near for p in r if overlap(piece, p) > 0), None):
                join(piece, below)
    found = {id(members): members for members in group.values()}.values()
    figured = (seed for seed in found if sum(is_figure(piece.text) for piece in seed) > 1)
    return sorted(figured, key=len, reverse=True)


def extent(seed: list[Run], pieces: list[Run], prose: set[Word], ruling: Ruling) -> Column:
    """How far the seed's table reaches to either side."""
    reach = Column(min(piece.left for piece in seed), max(piece.right for piece in seed))
    heights, size = sorted(row[0].y for row in levels(seed)), seed[0].size
    frames = ruling.across(heights[-1] + 4 * size, heights[0] - 2 * size, reach.left, reach.right)
    frame = Column(min(r.start for r in frames), max(r.end for r in frames)) if frames else None

    def offset(piece: Run) -> float:
        n = bisect_left(heights, piece.y)
        return min(abs(piece.y - y) for y in heights[max(n - 1, 0) : n + 1]) / size

    beside = [piece for piece in pieces if offset(piece) < 0.8]
    left = list(_strips([piece for piece in beside if piece.middle < reach.left]))[::-1]
    right = list(_strips([piece for piece in beside if piece.middle > reach.right]))
    # Only the labels may stand outside the rules, or off the figures' baselines.
    labelled = sum(reach.share(p) > p.width / 2 and not is_value(p.text) for p in beside)
    for strips, wanted in ((left, labelled < len(heights) / 2), (right, False)):
        for strip in strips:
            framed = frame and all(frame.share(piece) > piece.width / 2 for piece in strip)
            level = sum(offset(piece) < 0.25 for piece in strip)
            running = sum(piece.words[0] in prose for piece in strip) > len(strip) / 2
            if running and not (framed and wanted):
                break
            if not (framed or wanted) and (
                frame or level < max(0.6 * len(heights), len(strip) * 0.8)
            ):
                break
            reach.left = min(reach.left, *(piece.left for piece in strip))
            reach.right = max(reach.right, *(piece.right for piece in strip))
            wanted = wanted and sum(not is_value(p.text) for p in strip) < len(heights) / 3
    return reach


def _strips(pieces: list[Run]) -> Iterator[list[Run]]:
    strip: list[Run] = []
    right = 0.0
    for piece in sorted(pieces, key=lambda piece: piece.left):
        if strip and piece.left > right:
            yield strip
            strip = []
        right = max(right, piece.right) if strip else piece.right
        strip.append(piece)
    if strip:
        yield strip
