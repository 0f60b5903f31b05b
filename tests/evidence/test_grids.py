"""Finding the tables in a sheet, their headers, and what names their rows."""

import pytest

from dac.evidence.readers.cell_formats import unrounded
from support.documents import readings, source, workbook


def facts(data, name="t.csv"):
    """For each table, its values by their row and column labels."""
    return [
        {(">".join(c.row_labels), ">".join(c.column_labels)): c.value for c in table.cells()}
        for table in source(name, data).tables
    ]


def test_tables_side_by_side():
    text = "Port,Boats,,Town,Residents\nAlby,10,,Dunn,4200\nBrill,20,,Esk,1800"
    assert facts(text) == [
        {("Alby", "Boats"): "10", ("Brill", "Boats"): "20"},
        {("Dunn", "Residents"): "4200", ("Esk", "Residents"): "1800"},
    ]
    assert [table.offset for table in source("t.csv", text).tables] == [0, 3]


def test_an_empty_column_between_figures_parts_nothing():
    [table] = facts("Port,Boats,,Piers,Fees\nAlby,10,,1,7\nBrill,20,,2,8")
    assert table["Brill", "Fees"] == "8"


def test_tables_under_one_another_keep_their_own_titles_and_notes():
    text = "Boats\nPort,Count\nAlby,10\nSource: a survey\n\nFees\nPort,2022,2023\nAlby,5,6\n* Net"
    first, second = source("t.csv", text).tables
    assert (first.title, first.notes, first.header) == (
        "Boats",
        "Source: a survey",
        ["Port", "Count"],
    )
    assert (second.title, second.notes, second.header[2]) == ("Fees", "* Net", "2023")


@pytest.mark.parametrize(
    "text",
    [
        "Operator,Alby Ferries\nHome port,Brill\nBoats,12\nStaff,48",
        "Operator,Alby Ferries\nHome port,Brill\nCaptain,Ana Ruiz",
        "Operator:,Alby Ferries\nBoats:,12\nStaff:,48",
        "1.1,Voltage,kV,high\n1.2,Frequency,Hz,134\n1.3,Phases,,3",
        "Alby,1999\nBrill,2004\nCray,2011",
    ],
)
def test_a_first_row_that_is_like_the_others_is_no_header(text):
    [table] = source("t.csv", text).tables
    assert not any(table.columns) and len(table.rows) == text.count("\n") + 1


@pytest.mark.parametrize(
    "text",
    [
        ",2022,,2023,\nBay,Cod,Hake,Cod,Hake\nNorth,1,2,3,4",
        "Bay,,2022,,2023\n,Cod,Hake,Cod,Hake\nNorth,1,2,3,4",
        "#NAME?,#NAME?\n,2022,,2023,\n,Cod,Hake,Cod,Hake\nBay\nNorth,1,2,3,4",
    ],
)
def test_stacked_headers_are_levels(text):
    [table] = source("t.csv", text).tables
    assert table.columns[1:] == [
        (year, fish) for year in ("2022", "2023") for fish in ("Cod", "Hake")
    ]


def test_a_merged_name_stands_over_its_own_columns_and_a_guess_is_unsure():
    rows = [["Bay", "Men", None, "Women", None, None], [None, "n", "%", "n", "%", "Total"]]
    rows.append(["North", 1, 2, 3, 4, 5])
    [merged] = source("b.xlsx", workbook({"S": rows}, ["B1:C1", "D1:E1"])).tables
    assert merged.columns[4:] == [("Women", "%"), ("Total",)] and not merged.rows[0].unsure
    [guessed] = source("b.xlsx", workbook({"S": rows})).tables
    assert guessed.rows[0].unsure == {5}


def test_subheadings_and_indents_name_the_rows_under_them():
    assert facts("Item,Count\nBoats\nNew,1\nOld,2\nPiers\nNew,3") == [
        {("Boats>New", "Count"): "1", ("Boats>Old", "Count"): "2", ("Piers>New", "Count"): "3"}
    ]
    rows = [["Item", "Count"], ["Boats", 3], ["  New", 1], ["  Old", 2], ["Piers", 4]]
    [table] = facts(workbook({"S": rows}), "b.xlsx")
    assert [row for row, _ in table] == ["Boats", "Boats>New", "Boats>Old", "Piers"]


def test_a_row_with_no_values_is_no_subheading():
    [table] = facts("Port,Boats\nAlby,1\nBrill,\nCray,3")
    assert table["Cray", "Boats"] == "3"


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Name,Role,Pay\nAna,Pilot,5\nTom,Cook,4", ("Tom",)),
        ("Port,Year,Boats\nAlby,2022,5\nAlby,2023,4", ("Alby", "2023")),
        ("Code,Port,Boats\n101,Alby,5\n102,Brill,4", ("102", "Brill")),
        ("Port,Half,Boats\nAlby,H1,5\n,H2,4\nBrill,H1,3\n,H2,2", ("Brill", "H2")),
    ],
)
def test_rows_are_named_by_the_fewest_columns_that_tell_them_apart(text, labels):
    [table] = source("t.csv", text).tables
    assert table.row_labels(table.rows[-1]) == labels


@pytest.mark.parametrize(
    ("value", "code", "stored"),
    [
        (0.075, "0%", "7.5%"),
        (0.075, "0.0%", ""),
        (1250000, '0.0,,"m"', "1.25m"),
        (-1200.5, "#,##0;(#,##0)", "(1,200.5)"),
        (7, "0.00", ""),
    ],
)
def test_the_stored_value_is_in_the_unit_shown(value, code, stored):
    assert unrounded(value, code) == stored


def test_a_stored_value_stays_with_its_cell():
    rows = [[None, "Rate", "Value"], [None, "Growth", (0.075, "0%")]]
    [row] = source("b.xlsx", workbook({"S": rows})).tables[0].rows
    assert (row.cells[1], row.stored) == ("8%", {1: "7.5%"})


def test_a_wide_header_does_not_widen_short_rows():
    text = ",".join(f"c{n}" for n in range(10_000)) + "\nNorth,1" * 5000
    assert readings("t.csv", text)[-1] == "c0 is North; c1 is 1."


def test_an_outer_label_holds_across_an_empty_column():
    [table] = facts("Crop,,Size,Farms\nOats,,Small,4\n,,Large,2\nRye,,Small,7\n,,Large,1")
    assert table["Rye>Large", "Farms"] == "1"


def test_bands_such_as_under_five_are_a_level_of_the_header():
    text = ",Boats by length,,Crew,\nPort,<5,>=5,Paid,Unpaid\nAlby,4,2,9,1\nDunn,7,1,8,3"
    assert facts(text)[0]["Dunn", "Boats by length><5"] == "7"
