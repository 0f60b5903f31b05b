"""From the lines of a header to each column's levels of name."""

from itertools import groupby, pairwise

from dac.evidence.readers.pdf.page import Run
from dac.evidence.readers.pdf.paragraphs import ended
from dac.evidence.readers.pdf.tables.columns import Column, Level, nearest, under
from dac.evidence.readers.pdf.tables.ruling import Ruling

Spread = dict[Run, range]  # The columns that each piece of a line names.


def names(
    lines: list[Level], columns: list[Column], ruling: Ruling, known: set[str]
) -> list[tuple[str, ...]]:
    stacks: list[list[tuple[Run, range]]] = [[] for _ in columns]
    for line in reversed(lines):
        parts = [part for piece in line for part in _cut(piece, columns, stacks)]
        for piece, span in _spread(parts, columns, stacks, ruling).items():
            for n in span:
                level = sum(abs(other.y - piece.y) < piece.size / 3 for other, _ in stacks[n])
                stacks[n].insert(level, (piece, span))
    return [_levels(stack, ruling, known) for stack in stacks]


def _levels(stack: list[tuple[Run, range]], ruling: Ruling, known: set[str]) -> tuple[str, ...]:
    found = [stack[0][0].text] if stack else []
    for (above, wide), (piece, span) in pairwise(stack):
        if wide != span or ruling.across(
            above.y - 0.3 * above.size, piece.y, piece.left, piece.right
        ):
            found.append(piece.text)
        else:
            found[-1] = ended(found[-1], piece.text, known) + piece.text
    return tuple(found)


def _cut(piece: Run, columns: list[Column], stacks: list[list[tuple[Run, range]]]) -> list[Run]:
    """Names that nearly touch came as one piece. They part where a space is wider than usual."""
    if len(under(piece, columns)) < 2:
        return [piece]
    parts = [
        Run.of(list(words)) for _, words in groupby(piece.words, lambda w: nearest(w, columns))
    ]
    flush = all(_is_flush(part, columns[nearest(part, columns)]) for part in parts)
    spaces = [b.left - a.right for a, b in pairwise(piece.words)]
    usual = min([*spaces, 0.6 * piece.size]) if len(spaces) >= len(parts) else 0.3 * piece.size
    if flush and (len(parts) > 2 or (not any(stacks) and parts[-1].text[0].isalnum())):
        return parts
    # Each may be the first line of the name under it.
    below = [stack[0][0] for part in parts if (stack := stacks[nearest(part, columns)])]
    if (
        len(set(below)) == len(parts)
        and all(
            not part.text[0].islower() and _is_flush(part, Column(name.left, name.right), 0.6)
            for part, name in zip(parts[1:], below[1:], strict=True)
        )
        and _is_flush(parts[0], Column(below[0].left, below[0].right), 0.6)
    ):
        return parts
    joined = parts[:1]
    for part in parts[1:]:
        if part.left - joined[-1].right > max(1.4 * usual, 0.4 * piece.size):
            joined.append(part)
        else:
            joined[-1] = Run.of([*joined[-1].words, *part.words])
    return joined


def _is_flush(part: Run, column: Column, ems: float = 0.2) -> bool:
    offsets = part.left - column.left, part.right - column.right, part.middle - column.middle
    return min(map(abs, offsets)) < ems * part.size


def _spread(
    line: Level, columns: list[Column], stacks: list[list[tuple[Run, range]]], ruling: Ruling
) -> Spread:
    spread, free = {}, []
    for piece in line:
        met = under(piece, columns) or [nearest(piece, columns)]
        # A name that is wider than its figures may graze the next column.
        main = [
            n for n in met if columns[n].share(piece) > 0.3 * min(piece.width, _width(columns[n]))
        ]
        met = main or [nearest(piece, columns)]
        drawn = _between_rules(piece, line, columns, ruling)
        if any(stacks):
            drawn = drawn or _over_rule(piece, line, columns, ruling)
        elif len(drawn) > len(met) + 1:  # The rules round the lowest line close the whole header.
            drawn = range(0)
        spread[piece] = drawn or range(met[0], met[-1] + 1)
        if not drawn and met[-1]:
            free.append(piece)
    if not any(stacks) or not free:
        return spread
    if repeated := _over_repeats(free, spread, columns, stacks):
        return spread | repeated
    for piece in free:
        spread[piece] = _centred(piece, spread, columns, stacks)
    return spread


def _width(column: Column) -> float:
    return column.right - column.left


def _within(left: float, right: float, columns: list[Column]) -> range:
    found = [n for n, column in enumerate(columns) if left < column.middle < right]
    return range(found[0], found[-1] + 1) if found else range(0)


def _between_rules(piece: Run, line: Level, columns: list[Column], ruling: Ruling) -> range:
    rules = ruling.beside(piece)
    if not any(columns[0].middle < x < columns[-1].middle for x in rules):
        return range(0)
    left = max((x for x in rules if x < piece.middle), default=columns[0].left - 99)
    right = min((x for x in rules if x > piece.middle), default=columns[-1].right + 99)
    alone = sum(left < other.middle < right for other in line) == 1
    span = _within(left, right, columns)
    return span if alone and (len(span) == 1 or 0 not in span) else range(0)


def _over_rule(piece: Run, line: Level, columns: list[Column], ruling: Ruling) -> range:
    rules = ruling.across(piece.y, piece.y - 1.1 * piece.size, piece.middle - 1, piece.middle + 1)
    for rule in rules:
        span = _within(rule.start, rule.end, columns)
        alone = sum(rule.start < other.middle < rule.end for other in line) == 1
        if alone and span and span[0] and rule.end - rule.start > piece.width + piece.size:
            return span
    return range(0)


def _over_repeats(
    free: Level, spread: Spread, columns: list[Column], stacks: list[list[tuple[Run, range]]]
) -> Spread:
    """Where the names below repeat, as in No. % No. %, each round has one name over it."""
    below = ["".join(piece.text for piece, _ in stack).casefold() for stack in stacks]
    for size in range(2, len(columns) // 2 + 1):
        for start in range(1, len(columns) - 2 * size + 1):
            first = below[start : start + size]
            rounds = [range(start, start + size)]
            while below[rounds[-1].stop : rounds[-1].stop + size] == first:
                rounds.append(range(rounds[-1].stop, rounds[-1].stop + size))
            over = [[p for p in free if set(spread[p]) <= set(span)] for span in rounds]
            if len(rounds) > 1 and len(set(first)) > 1 and all(len(found) == 1 for found in over):
                pairs = list(zip((found[0] for found in over), rounds, strict=True))
                if all(_heads(piece, span, columns, stacks) for piece, span in pairs):
                    return dict(pairs)
    return {}


def _heads(
    piece: Run, span: range, columns: list[Column], stacks: list[list[tuple[Run, range]]]
) -> bool:
    """Whether a name is over the middle or the start of some columns, and no first line of one."""
    left, right = _edges(span, columns, stacks)
    starts = abs(piece.left - left) < piece.size
    return starts or abs(piece.middle - (left + right) / 2) < (right - left) / 6


def _edges(
    span: range, columns: list[Column], stacks: list[list[tuple[Run, range]]]
) -> tuple[float, float]:
    lefts = [piece.left for piece, own in stacks[span[0]] if own[0] == span[0]]
    rights = [piece.right for piece, own in stacks[span[-1]] if own[-1] == span[-1]]
    return min([columns[span[0]].left, *lefts]), max([columns[span[-1]].right, *rights])


def _centred(
    piece: Run, spread: Spread, columns: list[Column], stacks: list[list[tuple[Run, range]]]
) -> range:
    """The widest run of columns that a name is centred over, unless it just starts a longer one."""
    own = spread[piece]
    below, span = stacks[own[0]][0] if stacks[own[0]] else (None, own)
    if below and set(own) <= set(span) and piece.y - below.y < 1.5 * piece.size:
        offsets = piece.left - below.left, piece.right - below.right, piece.middle - below.middle
        if min(map(abs, offsets)) < 0.4 * piece.size:
            return span
    if not below and len(own) == 1 and under(piece, columns):
        return own
    others = [other for other in spread if other is not piece]
    low = max([1, *(spread[o].stop for o in others if o.left < piece.left)])
    high = min([len(columns), *(spread[o].start for o in others if o.left > piece.left)])
    best = own
    for start in range(low, own.start + 1):
        for stop in range(own.stop, high + 1):
            span = range(start, stop)
            left, right = _edges(span, columns, stacks)
            whole = all(stacks[n] and set(stacks[n][0][1]) <= set(span) for n in span)
            # The name to its right needs as much room on this side as it takes on the other.
            fair = all(
                right < (piece.middle + 2 * o.middle) / 3 for o in others if o.left > piece.left
            )
            centred = abs(piece.middle - (left + right) / 2) < max(piece.size, (right - left) / 14)
            if whole and fair and centred and len(span) > len(best):
                best = span
    return best
