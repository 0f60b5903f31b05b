"""CSV, TSV and Excel."""

from datetime import date, datetime, time, timedelta

import pytest

from dac.errors import DacError
from dac.evidence.readers.cell_formats import displayed
from support.documents import located, readings, source, workbook

CLEAN = 'Region,Opened,Sales\nNorth,2023-03-14,"1,200.5"\nSouth,2023-04-05,980\n'
ROWS = [["North", "2023-03-14", "1,200.5"], ["South", "2023-04-05", "980"]]


def cells(table):
    return [row.cells for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n,,\n\n"),
        'Region, Opened, Sales\nNorth, 2023-03-14, "1,200.5"\nSouth, 2023-04-05, 980',
        "Sales by region\nExported in May\n\n" + CLEAN,
        "Region\tOpened\tSales\nNorth\t3/14/2023\t1,200.5\nSouth\t4/5/2023\t980\n",
        "Region;Opened;Sales\nNorth;14.03.2023;1.200,5\nSouth;05.04.2023;980\n",
        "sep=;\nRegion;Opened;Sales\nNorth;14/03/23;1\u00a0200,5\nSouth;05/04/23;980\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    [table] = (content := source("t.csv", text)).tables
    assert (table.header, cells(table)) == (["Region", "Opened", "Sales"], ROWS)
    assert content.units[-1].reading == "Region is South; Opened is 2023-04-05; Sales is 980."
    assert not content.errors


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("Region;Sales\nNorth;1.200\nSouth;980", "ambiguous-number", "row 2, 1.200"),
        ("Region,Opened\nNorth,01/02/2024\nSouth,03/04/2024", "ambiguous-date", "row 2, 01/02"),
    ],
)
def test_what_is_ambiguous_is_not_guessed(text, code, words):
    [error] = source("t.csv", text).errors
    assert error[0] == code and words in error[1]


def test_each_column_may_have_its_own_decimal_mark():
    [table] = source("t.csv", "A;B;C\nx;1,5;2.25\ny;1.200;1.200").tables
    assert cells(table) == [["x", "1.5", "2.25"], ["y", "1,200", "1.200"]]


def test_a_quotation_mark_that_never_closes_is_not_left_to_swallow_rows():
    with pytest.raises(DacError, match="line 2 never closes"):
        source("t.csv", 'Region,Sales\n"North,1\nSouth,2\n')


def test_rows_are_numbered_as_a_spreadsheet_would_and_quoted_verbatim():
    content = source("t.csv", 'Title\n\nRegion,Note\nNorth,"two\nlines"\nSouth,one\n')
    place = content.units[-1].place
    assert (place.locator, place.cell, place.line) == ("row 5", "A5", 6)
    assert content.units[-2].span.of(content.text) == 'North,"two\nlines"'
    assert content.tables[0].title == "Title"


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (",2023\nSales,12\nCosts,9", "Costs; 2023 is 9."),
        ("Sales,12\nCosts,9", "Costs; 9."),
        (",2022,,2023,\nBay,Q1,Q2,Q1,Q2\nNorth,1,2,3,4", "2023 Q1 is 3; 2023 Q2 is 4."),
        ("Bay,2022,,2023,\n,Q1,Q2,Q1,Q2\nNorth,1,2,3,4", "2023 Q1 is 3; 2023 Q2 is 4."),
        ("Bay,Catch\nNorth,1\n\nInland\nLake,2", "Bay is Lake; Catch is 2."),
        ("Bay,Catch\nNorth,1\n\nPort,Boats\nEast,2", "Port is East; Boats is 2."),
        ("Bay,Catch,Fee\n,kg,(£)\nNorth,1,2-", "Catch (kg) is 1; Fee (£) is -2."),
        ("Place,,Sums\nBay,Port,Cod\nNorth,Alby,2", "Bay is North; Port is Alby; Cod is 2."),
        ("Catches,May 2023\nBay,Cod,Hake,Ling\nNorth,1,2,3", "Hake is 2; Ling is 3."),
    ],
)
def test_the_header_is_found(text, last):
    assert readings("t.csv", text)[-1].endswith(last)


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.075, "0.0%", "7.5%"),
        (0.125, "0%", "13%"),
        (0.1 + 0.2, "General", "0.3"),
        (1500000.0, "General", "1500000"),
        (-5, "General", "-5"),
        (2.675, "0.00", "2.68"),
        (1234567.5, '"$"#,##0', "$1,234,568"),
        (-1200, "#,##0_);[Red](#,##0)", "(1,200)"),
        (-1200, "#,##0;[Red]#,##0", "-1,200"),
        (-1200, "[$£-809]#,##0.00", "-£1,200.00"),
        (1200, r"#,##0.00\ [$€-407]", "1,200.00 €"),
        (-12, r'_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"??_);_(@_)', "$(12)"),
        (0, r'_(* #,##0_);_(* \(#,##0\);_(* "-"??_);_(@_)', "-"),
        (1250000, '0.0,,"m"', "1.3m"),
        (57878, r"#\ ###\ ##0.0,", "57.9"),
        (57878, "# ##0", "57,878"),
        (2500, '[>=1000000]0.0,,"m";[>=1000]0.0,"k";0', "2.5k"),
        (-0.001, "0.0", "0.0"),
        (12345, "0.00E+00", "1.23E+04"),
        (7, '0"%"', "7%"),
        (42, "00000", "00042"),
        (1.5, "# ?/?", "1.5"),
        (1.5, "#.##", "1.5"),
        (True, "General", "TRUE"),
        (datetime(2023, 3, 4), "mm-dd-yy", "4 March 2023"),
        (date(2023, 3, 4), r"yyyy\-mm\-dd", "2023-03-04"),
        (datetime(2023, 3, 4), "[$-409]mmm-yy;@", "March 2023"),
        (datetime(2023, 3, 4, 14, 5), "m/d/yy h:mm", "4 March 2023 14:05"),
        (time(14, 5), "h:mm AM/PM", "14:05"),
        (timedelta(hours=30), "[h]:mm:ss", "30:00:00"),
    ],
)
def test_values_as_displayed(value, code, text):
    assert displayed(value, code) == text


def test_each_sheet_is_a_table_located_by_cell():
    def sheet(share):
        return [[None, "Market share"], [], [None, "Region", "Share"], [None, "North", share]]

    content = source(
        "b.xlsx", workbook({"2022": sheet((0.07, "0%")), "2023": sheet((0.075, "0.0%"))})
    )
    table, unit = content.tables[1], content.units[-1]
    assert (table.header, cells(table)) == (["Region", "Share"], [["North", "7.5%"]])
    assert table.offset == 1
    assert unit.reading == "2023, Market share: Region is North; Share is 7.5%."
    assert (unit.place.sheet, unit.place.cell, table.rows[0].number) == ("2023", "A4", 4)
    assert content.units[table.rows[0].unit] is unit and "7.5%" in unit.span.of(content.text)


def test_a_merged_label_holds_for_each_row_and_a_merged_figure_once():
    rows = [["Region", "Port", "Grant"], ["North", "Alby", 5], [None, "Brae", None]]
    assert located("b.xlsx", workbook({"Sheet1": rows}, ["A2:A3", "C2:C3"]))[-1] == (
        "sheet Sheet1, row 3",
        "Region is North; Port is Brae.",
    )


def test_a_formula_that_was_never_calculated_is_reported():
    [error] = source("b.xlsx", workbook({"S": [["A", "B"], [1, "=A2*2"]]})).errors
    assert error[0] == "not-calculated" and "S!B2" in error[1]
