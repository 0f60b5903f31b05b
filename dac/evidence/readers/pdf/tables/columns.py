"""A table's columns, from where the pieces of its rows stand."""

from dataclasses import dataclass
from itertools import groupby

from dac.evidence.readers.pdf.page import Run, Word
from dac.evidence.readers.pdf.tables.cells import is_value
from dac.evidence.readers.pdf.tables.ruling import Ruling

Level = list[Run]  # The pieces on one baseline.


@dataclass
class Column:
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def share(self, word: Word) -> float:
        """How far they overlap, or minus how far they are apart."""
        return min(self.right, word.right) - max(self.left, word.left)


def under(word: Word, columns: list[Column]) -> list[int]:
    return [n for n, column in enumerate(columns) if column.share(word) > 0.5]


def nearest(word: Word, columns: list[Column]) -> int:
    return max(range(len(columns)), key=lambda n: columns[n].share(word))


def find_columns(rows: list[Level], ruling: Ruling) -> list[Column]:
    """The fullest rows say first where the columns are, and the others widen them."""
    columns: list[Column] = []
    for row in sorted(rows, key=lambda row: (-len(row), sum(piece.width for piece in row))):
        for piece in row:
            met = [column for column in columns if column.share(piece) > 0]
            if not met:
                columns.append(Column(piece.left, piece.right))
            elif len(met) == 1:
                met[0].left = min(met[0].left, piece.left)
                met[0].right = max(met[0].right, piece.right)
    columns.sort(key=lambda column: column.left)
    rules = ruling.beside(rows[len(rows) // 2][0])
    for n in reversed(range(1, len(columns))):
        a, b = columns[n - 1 : n + 1]
        if not any(a.right - 1 < x < b.left + 1 for x in rules) and _are_one(a, b, rows):
            columns[n - 1 : n + 1] = [Column(a.left, b.right)]
    return columns


def _are_one(a: Column, b: Column, rows: list[Level]) -> bool:
    both = bridged = 0
    for row in rows:
        met = {(a.share(piece) > 0, b.share(piece) > 0) for piece in row}
        bridged += (True, True) in met
        both += {(True, False), (False, True)} <= met
    return bridged > 2 * both or (not both and b.left - a.right < rows[0][0].size / 2)


def place(row: Level, columns: list[Column]) -> tuple[list[str], set[int]]:
    """The text in each column, and the columns whose text may belong to another."""
    cells: list[list[str]] = [[] for _ in columns]
    unsure = set()
    for piece in (part for whole in row for part in _cut(whole, columns)):
        met = under(piece, columns)
        n = met[0] if met and not is_value(piece.text) else nearest(piece, columns)
        clear = columns[n].share(piece) > 0.7 * piece.width
        if n and ((len(met) > 1 and not clear) or (cells[n] and _collide(cells[n][-1], piece))):
            unsure.add(n)
        cells[n].append(piece.text)
    return [" ".join(cell) for cell in cells], unsure


def _collide(text: str, piece: Run) -> bool:
    return text[-1].isdigit() and piece.text[0].isdigit() and is_value(text)


def _cut(piece: Run, columns: list[Column]) -> list[Run]:
    """Cells that nearly touch came as one piece."""
    if len(under(piece, columns)) < 2 or any(len(under(w, columns)) > 1 for w in piece.words):
        return [piece]
    parts = [
        Run.of(list(words)) for _, words in groupby(piece.words, lambda w: nearest(w, columns))
    ]
    fits = [
        is_value(part.text) or abs(part.left - columns[nearest(part, columns)].left) < 0.6
        for part in parts[1:]
    ]
    return parts if all(fits) else [piece]
