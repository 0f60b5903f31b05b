"""What the readers of spreadsheets share: sheets, located by their name and row."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from dac.evidence.readers.grid import Looks, first_filled, refuse_too_many_cells
from dac.evidence.readers.units import Writer
from dac.evidence.source import Content
from dac.findings import Place

_TALLEST = 1000  # Of a merged cell.


class Shown(NamedTuple):
    text: str = ""
    stored: str = ""  # Only if the text rounds it.
    bold: bool = False
    indent: int = 0


EMPTY = Shown()


@dataclass
class Sheet:
    name: str
    rows: dict[int, list[str]] = field(default_factory=dict)
    looks: Looks = field(default_factory=Looks)
    _count: int = 0

    def add(self, number: int, cells: list[Shown]) -> None:
        self._count += len(cells)
        refuse_too_many_cells(self._count)
        texts = [cell.text.strip() for cell in cells]
        while texts and not texts[-1]:
            texts.pop()
        if not texts:
            return
        self.rows[number] = texts
        first = cells[first_filled(texts)]
        spaces = len(first.text) - len(first.text.lstrip())
        if indent := first.indent * 3 + spaces * (spaces > 1):
            self.looks.indents[number] = indent
        if all(cell.bold for cell, text in zip(cells, texts, strict=False) if text):
            self.looks.bold.add(number)
        if stored := {n: cell.stored for n, cell in enumerate(cells) if cell.stored}:
            self.looks.stored[number] = stored

    def merge(self, top: int, column: int, height: int, width: int) -> None:
        """A label holds for each row that it spans, but a figure must count once."""
        label = "".join(self.rows.get(top, [])[column : column + 1])
        named = re.fullmatch(r".*[^\W\d]{2}.*|[^\W\d].*|(?:19|20)\d\d|\d+ ?(?:[-–] ?\d+|\+)", label)
        for number in range(top, top + min(height if named else 1, _TALLEST)):
            if label and width > 1:
                self.looks.widths.setdefault(number, {})[column] = width
            if len(self.rows.get(number, [])) > column:
                self.rows[number][column] = label


def written(sheets: Iterable[Sheet]) -> Content:
    writer = Writer()
    for sheet in sheets:
        if sheet.rows:
            writer.write(f"[{sheet.name}]", "\n")
            title = "" if re.fullmatch(r"Sheet ?\d*", sheet.name) else sheet.name
            rows, locate = list(sheet.rows.items()), partial(_place, sheet.name)
            writer.table(rows, locate, title, titled_rows=True, looks=sheet.looks)
    return writer.finish()


def _place(sheet: str, row: int) -> Place:
    return Place(locator=f"sheet {sheet}, row {row}", sheet=sheet, cell=f"A{row}")
