"""The ruling on a claim that was worked out from a table."""

from dataclasses import replace
from string import ascii_uppercase

from dac.evidence.index import Hit
from dac.findings import Verdict
from dac.judges.exact.rewrite import smallest
from dac.judges.judge import Ruling
from dac.judges.tables import tables
from dac.judges.tables.sums import Worked

_SHOWN_ROWS = 12


def rule_by_table(claim: str, hit: Hit) -> Ruling | None:
    source = hit.source
    for table in dict.fromkeys(source.table_of[n] for n in hit.units if n in source.table_of):
        worked = tables.check(claim, table)
        if not worked:
            continue
        rows = list({row.unit: row for row, _ in worked.cells})[:_SHOWN_ROWS]
        passages = source.passages(rows)
        first = passages[0]
        if first.place.cell:
            cells = _cells(worked)
            locator = f"cell{'s' * (not cells.isalnum())} {cells}"
            locator = f"sheet {first.place.sheet}, {locator}" if first.place.sheet else locator
            first = replace(first, place=replace(first.place, cell=cells, locator=locator))
        passages = (first, *passages[1:])
        if worked.agrees:
            return Ruling(
                Verdict.SUPPORTED, f"{first.where}, backs this: {worked.working}.", passages, 0.99
            )
        fix = worked.fix and smallest(claim, worked.fix)
        mended = tables.check(fix.apply(claim), table) if fix else None
        says = f"says {fix.text}, not {fix.span.of(claim)}" if fix else "says otherwise"
        return Ruling(
            Verdict.CONTRADICTED,
            f"{first.where}, {says}: {worked.working}.",
            passages,
            0.99,
            fix.span if fix else worked.focus,
            fix if mended and mended.agrees else None,
        )
    return None


def _cells(worked: Worked) -> str:
    """Such as C3, or C2:C5, or B3, C3."""
    places = sorted({(column, row.number) for row, column in worked.cells})
    names = [f"{_letters(column)}{number}" for column, number in places]
    (column, top), (last, bottom) = places[0], places[-1]
    if len(places) > 2 and column == last and bottom - top + 1 == len(places):
        return f"{names[0]}:{names[-1]}"
    return ", ".join(names[:_SHOWN_ROWS]) + ", …" * (len(names) > _SHOWN_ROWS)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]
