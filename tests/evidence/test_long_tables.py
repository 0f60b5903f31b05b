"""A CSV that is left in its text gives what a short one gives."""

from pathlib import Path

import pytest

from dac.evidence import long_tables
from dac.evidence.index import Index
from dac.evidence.source import Source
from dac.findings import Span
from dac.judges.judge import Statement
from dac.judges.tables.lookup import look_up
from dac.reports.source import as_text
from dac_server.web.sources import stretch
from support import documents

HEADER = "Order;Day;Town;Units;Price;Remark"
ROWS = [
    f'TX-{n:04};{n % 28 + 1}/03/2024;{("Alby", "Dunn")[n % 2]};{n % 7};{n},5;"left\nat gate {n}"'
    for n in range(1300)
]
ROWS[1203] = "TX-1203;15/03/2024;Kirkhope;950;2,25;The crate was waterlogged"
TEXT = "\r\n".join(["Orders of the harbour shop", HEADER, *ROWS[:700], "", HEADER, *ROWS[700:]])


@pytest.fixture
def read(monkeypatch):
    def read(text=TEXT, long=True):
        monkeypatch.setattr("dac.evidence.readers.delimited.LONG", 0 if long else 10**9)
        return Source(Path("orders.csv"), "", documents.source("orders.csv", text))

    return read


def test_every_row_has_the_same_cells_quotation_and_place(read):
    def rows(source):
        return [
            ([" ".join(cell.split()) for cell in row.cells], *source.passages([row.unit]))
            for table in source.content.tables
            for row in table.rows
        ]

    long = long_tables.of(read())
    assert len(long) == 1300 and long[1203].cells[1:5] == ["2024-03-15", "Kirkhope", "950", "2.25"]
    assert rows(long.excerpt(range(1300))) == rows(read(long=False))


@pytest.mark.parametrize("units", [950, 590])
def test_a_cell_far_down_is_looked_up(read, units):
    claim = Statement(f"Order TX-1203 for Kirkhope had {units} units.")
    found = look_up(claim, [read()])
    check = found.checks[-1]
    assert (check.agrees, check.fact.passages[0].place.cell) == (units == 950, "D1208")
    assert check.fact.passages[0].quote == ROWS[1203]
    assert found == look_up(claim, [read(long=False)])


def test_words_far_down_are_found_by_search(read):
    [hit] = Index([read()]).search("One crate arrived waterlogged.")
    assert hit.source.passages(hit.runs[0].units)[0].quote == ROWS[1203]


def test_a_row_named_by_a_column_too_varied_to_index_gets_no_other_rows_cell(read, monkeypatch):
    monkeypatch.setattr("dac.judges.tables.grid._MOST_NAMES", 100)
    source, claim = read(), "Order TX-0900 for Alby had 3 units."
    assert not look_up(Statement(claim), [source]).facts
    [hit] = Index([source]).search(claim)
    assert hit.source.passages(hit.runs[0].units)[0].quote == ROWS[900]


def test_a_second_table_below_is_not_taken_for_more_rows(read):
    source = read(f"{TEXT}\r\n\r\nBoat;Crew\r\nTern;4\r\nSkua;6\r\n")
    assert not source.content.long and source.content.tables[-1].header == ["Boat", "Crew"]


def test_the_review_page_and_dac_read(read):
    source, start = read(), TEXT.index("TX-1203")
    shown = stretch(source, start, [Span(start, start + 5)])
    [marked] = [row for row in shown["parts"][0]["rows"] if row["marked"]]
    assert (marked["unit"], marked["cells"][0]) == (1203, "TX-1203")
    assert shown["earlier"] and shown["later"] is None
    assert "And 1,102 more rows" in as_text(source)
