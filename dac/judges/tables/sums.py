"""The calculations that a claim about a table may call for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from dac.evidence.source import Row
from dac.findings import Fix, Span
from dac.judges.exact import periods
from dac.judges.exact.compare import Match, compare
from dac.judges.exact.rewrite import correction, grouped, rounded
from dac.judges.tables.mentions import Mentions
from dac.text.figures import Number

FACTORS = {
    "doubled": Decimal(2),
    "tripled": Decimal(3),
    "quadrupled": Decimal(4),
    "halved": Decimal("0.5"),
}


@dataclass(frozen=True)
class Worked:
    agrees: bool
    cells: Sequence[tuple[Row, int]]
    working: str
    focus: Span | None = None
    fix: Fix | None = None


class Sums:
    """Each takes the word that asked for it, and gives None if the cells do not settle it."""

    def __init__(self, claim: str, found: Mentions) -> None:
        self._claim = claim
        self._found = found
        self._sheet = found.sheet
        self._rows = found.rows
        self._figures = found.figures
        self._column = found.columns[0] if len(found.columns) == 1 else None

    def plain(self, word: re.Match[str]) -> Worked | None:
        if (
            self._column is not None
            and len(self._rows) == len(self._figures) == 1
            and self._found.keys
        ):
            return self._share(self._column) or self._cell(self._rows[0], self._column)
        return self._count()

    def total(self, word: re.Match[str]) -> Worked | None:
        if self._column is None or len(self._rows) == 1 or len(self._figures) != 1:
            return self.plain(word)
        if not (values := self._values(self._rows)) or values[0].kind == "percent":
            return None
        total = self._like(values[0], sum((v.value for v in values), Decimal()))
        return self._state(
            self._figures[0], total, self._cells(self._rows), f"{self._sum(values)} = {total.text}"
        )

    def average(self, word: re.Match[str]) -> Worked | None:
        if (
            len(self._figures) != 1
            or len(self._rows) < 2
            or not (values := self._values(self._rows))
        ):
            return None
        mean = self._like(
            values[0], sum((v.value for v in values), Decimal()) / len(values), self._figures[0]
        )
        working = f"({self._sum(values)}) / {len(values)} = {mean.text}"
        return self._state(self._figures[0], mean, self._cells(self._rows), working)

    def extreme(self, word: re.Match[str]) -> Worked | None:
        keys = self._found.keys
        # Either one row holds the extreme, or the extreme among some rows is a figure.
        subject = len(self._rows) == len(keys) == 1
        rivals = self._sheet.body if subject else self._rows
        values = self._values(rivals)
        if not values or len(self._figures) > 1 or not (subject or self._figures):
            return None
        # Is the highest rank 1? Is "highest in 2023" among the rows, or among the years?
        heading = self._sheet.header[self._column or 0]
        if re.search(r"rank|place|position", heading, re.I) or not periods.without(heading):
            return None
        if re.search(r"\b(?:its|their)\b|\bmost of\b|['’]s \w+est\b", self._claim):
            return None
        best = (min if word["low"] else max)(values, key=lambda value: value.value)
        tied = [row for row, value in zip(rivals, values, strict=True) if value.value == best.value]
        which = "lowest" if word["low"] else "highest"
        working = f"the {which} is {self._sheet.label(tied[0])}, at {best.text}"
        if subject and self._rows[0] not in tied:
            sure = len(tied) == 1 and not self._figures
            fix = Fix(keys[0].span, tied[0].cells[keys[0].column]) if sure else None
            return Worked(False, self._cells([tied[0], self._rows[0]]), working, keys[0].span, fix)
        if self._figures:
            return self._state(self._figures[0], best, self._cells(tied), working)
        return Worked(True, self._cells(tied), working)

    def comparison(self, word: re.Match[str]) -> Worked | None:
        than = self._claim.lower().index(" than ", word.end())
        sides = []
        for after in (False, True):
            own = [key for key in self._found.keys if (key.span.start > than) == after]
            # What only one side names, such as the year, holds for both.
            shared = [k for k in self._found.keys if k.column not in {key.column for key in own}]
            sides.append(replace(self._found, keys=own + shared).rows)
        if sides[0] == sides[1]:
            return self.change(word)
        rows = sides[0] + sides[1]
        if (
            len(sides[0]) != 1
            or len(sides[1]) != 1
            or len(self._figures) > 1
            or not (values := self._values(rows))
        ):
            return None
        working = " and ".join(
            f"{self._sheet.label(r)} has {v.text}" for r, v in zip(rows, values, strict=True)
        )
        return self._movement(word, values[1], values[0], self._cells(rows), working)

    def change(self, word: re.Match[str]) -> Worked | None:
        cells = self._before_and_after()
        if cells and "than" in self._claim[word.end() :].split():  # "Higher in 2022 than in 2023".
            first, second = map(periods.order, self._claim.partition(" than ")[::2])
            cells = cells[::-1] if first and second and first < second else cells
        values = [value for row, column in cells if (value := self._sheet.number(row, column))]
        if len(values) != 2:
            return None
        return self._movement(
            word, values[0], values[1], cells, f"from {values[0].text} to {values[1].text}"
        )

    def _before_and_after(self) -> list[tuple[Row, int]]:
        """Two cells a period apart, whether the periods run across the table or down it."""
        header, columns = self._sheet.header, self._found.columns
        dated = {c: at for c in self._sheet.measures if (at := periods.order(header[c]))}
        if len(self._rows) == 1 and columns and all(c in dated for c in columns):
            if len(columns) == 1:
                measure = periods.without(header[columns[0]])
                series = [c for c in dated if periods.without(header[c]) == measure]
                earlier = [c for c in series if periods.follows(dated[columns[0]], dated[c])]
                columns = [*columns, *earlier]
            return [(self._rows[0], c) for c in sorted(columns, key=dated.__getitem__)]
        years = [
            key for key in self._found.keys if re.fullmatch(r"\d{4}", key.span.of(self._claim))
        ]
        if self._column is None or not years:
            return []
        when, rows = years[0].column, self._rows
        if len(years) == len(rows) == 1:
            others = replace(self._found, keys=[k for k in self._found.keys if k not in years]).rows
            before = str(int(years[0].span.of(self._claim)) - 1)
            rows = [*rows, *(row for row in others if row.cells[when] == before)]
        return self._cells(sorted(rows, key=lambda row: row.cells[when]))

    def _movement(
        self,
        word: re.Match[str],
        old: Number,
        new: Number,
        cells: list[tuple[Row, int]],
        working: str,
    ) -> Worked | None:
        at, gap = Span(*word.span()), new.value - old.value
        if min(old.value, new.value) < 0:
            return None  # A loss that grows is a figure that falls.
        if factor := FACTORS.get((word.groupdict().get("factor") or "").lower()):
            if old.value <= 0 or self._figures:
                return None
            ratio = new.value / old.value
            beyond = self._claim[: at.start].endswith("more than ")
            far = ratio / factor - 1
            agrees = (far > 0) == (factor > 1) if beyond else abs(far) <= Decimal("0.1")
            if not agrees and not beyond and 0 < far < Decimal("0.5"):
                return None
            return Worked(
                agrees,
                cells,
                f"{working}, which is {ratio:.2f} times as much",
                None if agrees else at,
            )
        if gap == 0 or (gap < 0) != bool(word["low"]):
            return Worked(False, cells, working, at)
        worked: Worked | None = Worked(True, cells, working)
        for figure in self._figures:
            lead = self._claim[: figure.whole.start]
            if lead.endswith(("to ", "from ")):
                size, shown = (new if lead.endswith("to ") else old), working
            elif figure.kind == "percent":
                if old.value <= 0 or old.kind == "percent":
                    return None  # Per cent or percentage points?
                size = self._like(figure, abs(gap) / old.value * 100, figure)
                shown = f"{working}, a difference of {size.text}"
            else:
                size = self._like(figure if figure.kind == "points" else new, abs(gap))
                shown = f"{working}, a difference of {size.text}"
            worked = self._state(figure, size, cells, shown)
            if not (worked and worked.agrees):
                break
        return worked

    def _cell(self, row: Row, column: int) -> Worked | None:
        if not (value := self._sheet.number(row, column)):
            return None
        working = (
            f"{self._sheet.header[column]} for {self._sheet.label(row)} is {row.cells[column]}"
        )
        return self._state(self._figures[0], value, [(row, column)], working)

    def _share(self, column: int) -> Worked | None:
        figure, own = self._figures[0], self._sheet.number(self._rows[0], column)
        values = self._values(self._sheet.body)
        if not (
            own
            and values
            and figure.kind == "percent" != own.kind
            and self._claim[figure.span.end :].startswith(" of ")
        ):
            return None
        if (total := sum(value.value for value in values)) <= 0:
            return None
        share = self._like(figure, own.value / total * 100, figure)
        working = f"{own.text} / ({self._sum(values)}) = {share.text}"
        return self._state(figure, share, self._cells([self._rows[0], *self._sheet.body]), working)

    def _count(self) -> Worked | None:
        if not 1 <= len(self._figures) <= 2:
            return None
        count, *bounds = self._figures
        counted = re.match(r"(?: of the)?(?: \w+){0,2}? \w+s\b", self._claim[count.span.end :])
        keys, rows = self._found.keys, self._rows
        if not counted or count.kind != "number" or count.value > len(self._sheet.body):
            return None
        if len({key.column for key in keys}) < len(keys) or not all(key.exact for key in keys):
            return None
        if bounds:  # "Three regions sold more than 1,000 units".
            if self._column is None or not bounds[0].hedge or not (values := self._values(rows)):
                return None
            fits = (compare(bounds[0], self._as(bounds[0], value)).agrees for value in values)
            rows, column = [row for row, fit in zip(rows, fits, strict=True) if fit], self._column
        elif keys and len(rows) > 1 and self._column is None:
            column = keys[0].column
        else:
            return None
        numbers = ", ".join(str(row.number) for row in rows[:12]) + ", …" * (len(rows) > 12)
        working = f"{len(rows)} of its {len(self._sheet.body)} rows fit ({numbers or 'none'})"
        cells = [(row, column) for row in rows or self._rows]
        return self._state(count, self._like(count, Decimal(len(rows))), cells, working)

    def _values(self, rows: list[Row]) -> list[Number]:
        """The column's figure for each row, or nothing if one is missing or of another kind."""
        if self._column is None or (len(rows) > 2 and self._sheet.may_hold_a_total(self._column)):
            return []
        values = [value for row in rows if (value := self._sheet.number(row, self._column))]
        alike = len({(value.kind, value.unit) for value in values}) == 1
        return values if alike and len(values) == len(rows) else []

    def _cells(self, rows: list[Row]) -> list[tuple[Row, int]]:
        return [(row, self._column or 0) for row in rows]

    @staticmethod
    def _sum(values: list[Number]) -> str:
        texts = [value.text for value in values]
        return " + ".join(texts if len(texts) <= 8 else [*texts[:6], "…", texts[-1]])

    @staticmethod
    def _like(model: Number, value: Decimal, precision: Number | None = None) -> Number:
        """A result, written like `model`, and rounded if it is a quotient."""
        if precision:
            step = precision.step.scaleb(-model.scale)
            value = rounded(
                value.scaleb(-model.scale), step / 10 if precision.hedge else step
            ).scaleb(model.scale)
        text = grouped(value.scaleb(-model.scale) + 0) + "%" * (model.kind == "percent")
        return replace(model, value=value, text=text, hedge="", step=Decimal("1e-9"), worded=False)

    @staticmethod
    def _as(figure: Number, value: Number) -> Number:
        """A bare cell is in whatever unit the claim gives, and the other way round."""
        bare = "number" in (figure.kind, value.kind)
        return replace(value, kind=figure.kind, unit=figure.unit) if bare else value

    def _state(
        self, figure: Number, value: Number, cells: list[tuple[Row, int]], working: str
    ) -> Worked | None:
        if figure.kind == "quantity" and value.kind == "number":
            return None  # In what unit is the cell?
        match = compare(figure, given := self._as(figure, value))
        if match.agrees:
            return Worked(True, cells, working)
        # The table may be in thousands, or hold a percentage as a fraction, without saying so.
        rescaled = (replace(given, value=given.value.scaleb(n)) for n in (3, 6, 9))
        if figure.scale and not value.scale:
            if given.value < 1000 or any(compare(figure, other).agrees for other in rescaled):
                return None
        elif figure.kind == "percent" != value.kind:
            return None
        if match is not Match.DIFFERENT:
            return None
        written = replace(given, text=grouped(given.value)) if "," in figure.text else given
        return Worked(False, cells, working, figure.span, correction(self._claim, figure, written))
