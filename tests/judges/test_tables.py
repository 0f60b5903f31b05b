from pathlib import Path

import pytest

from dac.evidence import readers
from dac.evidence.source import Source
from dac.judges.judge import Statement
from dac.judges.tables.amounts import written
from dac.judges.tables.lookup import look_up

BRANCHES = """Branch,Town,Loans 2023,Loans 2024,Late rate
Central,Aldwick,8400,9240,4.0%
Quayside,Aldwick,3100,2480,6.5%
Hilltop,Brenton,900,1800,2.1%
"""
YEARS = "Year,Visitors,Income ($m)\n2022,5000,1.5\n2023,6000,2.25\n2024,5700,2.0\n"
QUARTERS = "Line,Q1 riders,Q2 riders\nRed,400,500\nBlue,300,270\n"
OPENED = "Shop,Opened,Sales\nMill,2009-06-01,460\nQuay,2014-09-15,385\nHill,2019-03-04,144\n"
MARKDOWN = "| Crop | Tonnes |\n|---|---|\n| Barley | 40 |\n| Oats | 25 |\n"


def rule(claim, table=BRANCHES):
    name = Path("t.md" if table is MARKDOWN else "t.csv")
    source = Source(name, "", readers.read(table.encode(), name))
    return look_up(Statement(claim), [source]).ruling


@pytest.mark.parametrize(
    ("claim", "table"),
    [
        ("Central made 9,240 loans in 2024.", BRANCHES),
        ("Quayside had a late rate of 6.5 per cent.", BRANCHES),
        ("The three branches made 13,520 loans in total in 2024.", BRANCHES),
        ("The Aldwick branches made 11,500 loans combined in 2023.", BRANCHES),
        ("The average late rate was 4.2%.", BRANCHES),
        ("Loans at Central rose 10% in 2024.", BRANCHES),
        ("Loans at Quayside fell by 620 between 2023 and 2024.", BRANCHES),
        ("Loans at Hilltop doubled in 2024.", BRANCHES),
        ("Hilltop had the lowest late rate.", BRANCHES),
        ("Quayside made more loans than Hilltop in 2024.", BRANCHES),
        ("Two branches are in Aldwick.", BRANCHES),
        ("Two branches made more than 2,000 loans in 2024.", BRANCHES),
        ("Central made 68% of the loans in 2024.", BRANCHES),
        ("Income was $2.25 million in 2023.", YEARS),
        ("Visitors fell 5% in 2024.", YEARS),
        ("There were more visitors in 2023 than in 2024.", YEARS),
        ("Riders on Red grew 25% in the second quarter.", QUARTERS),
        ("Blue had more riders in Q1 than in Q2.", QUARTERS),
        ("Barley came to 40 tonnes.", MARKDOWN),
    ],
)
def test_right(claim, table):
    assert rule(claim, table).verdict == "supported"


@pytest.mark.parametrize(
    ("claim", "table", "cells", "mended"),
    [
        ("Central made 8,400 loans in 2024.", BRANCHES, "cell D2", "9,240"),
        ("The branches made 12,520 loans in total in 2024.", BRANCHES, "cells D2:D4", "13,520"),
        ("Loans at Central rose 15% in 2024.", BRANCHES, "cells C2, D2", "10%"),
        ("Loans at Quayside rose in 2024.", BRANCHES, "cells C3, D3", None),
        ("Central had the highest late rate.", BRANCHES, "cells E2, E3", "Quayside"),
        ("Hilltop made more loans than Quayside in 2024.", BRANCHES, "cells D3, D4", None),
        ("Three branches are in Aldwick.", BRANCHES, "cells B2, B3", "Two"),
        ("Income was $3.5 million in 2022.", YEARS, "cell C2", "$1.5"),
        ("Riders on Blue rose from Q1 to Q2.", QUARTERS, "cells B3, C3", None),
        ("Oats came to 52 tonnes.", MARKDOWN, "line 4", "25"),
    ],
)
def test_wrong(claim, table, cells, mended):
    ruling = rule(claim, table)
    assert ruling.verdict == "contradicted"
    assert ruling.passages[0].place.locator == cells
    assert (ruling.fix and ruling.fix.text) == mended


def test_a_total_row_is_not_counted_twice():
    table = BRANCHES + "Total,,12400,13520,\n"
    assert rule("The branches made 13,520 loans combined in 2024.", table).verdict == "supported"
    assert rule("Central made the most loans in 2024.", table).verdict == "supported"


def test_a_total_shows_its_sum():
    message = rule("The branches made 12,520 loans in total in 2024.").message
    assert "9,240 + 2,480 + 1,800 = 13,520" in message


@pytest.mark.parametrize(
    "claim",
    [
        "Riverside made 700 loans in 2024.",
        "Central made 7,000 loans in 2019.",
        "Central made 9,000 loans.",
        "Central did not make 8,400 loans in 2024.",
        "Central will make 12,000 loans in 2024.",
        "Central had the second highest late rate.",
        "Central made 300 loans of audio books to children in 2024.",
        "Central made 300 online loans in 2024.",
        "Central made 770 loans a month in 2024.",
        "The late rate at Central was 4.0% because of a postal strike.",
    ],
)
def test_what_the_table_cannot_settle_is_left_to_the_model(claim):
    assert rule(claim) is None


LONG = "Region,Quarter,Sales\nNorth,Q1,10\nNorth,Q2,52\nSouth,Q1,40\nSouth,Q2,45\nEast,Q2,70\n"
WIDE = "Metric,2023,2024\nCosts,80,90\nStaff,12,14\nProfit,-10,-20\n"
SHOPS = "Region,Revenue 2023,Revenue 2024\nNorth,100,120\nSouth,300,310\nWest,50,55\n"
SERIES = "Year,Revenue\n2022,100\n2023,130\n2024,170\n"


@pytest.mark.parametrize(
    ("claim", "table"),
    [
        ("North had its highest sales in Q2.", LONG),
        ("North had the highest total sales.", LONG),
        ("Costs were lowest in 2023.", WIDE),
        ("Profit fell between 2023 and 2024.", WIDE),
        ("North revenue exceeded 100 in 2024.", SHOPS),
        ("North missed revenue of 120 in 2024.", SHOPS),
        ("North online revenue was 20 in 2024.", SHOPS),
        ("Total revenue without North was 365 in 2024.", SHOPS),
        ("North revenue rose more than South revenue in 2024.", SHOPS),
        ("North had one of the highest revenues in 2024.", SHOPS),
        ("Total revenue through 2023 was 230.", SERIES),
        ("Total sales were 350.", "Region,Sales\nNorth,100\nSouth,250\nEurope,350\n"),
        ("The kettle weighed 2 lb.", "Item,Weight\nKettle,2\nIron,1\n"),
        ("Chad had a GDP of €12 billion.", "Country,GDP ($bn)\nChad,12\nMali,19\n"),
    ],
)
def test_a_claim_with_another_reading_is_not_ruled_on(claim, table):
    assert rule(claim, table) is None


@pytest.mark.parametrize(
    ("claim", "table", "verdict"),
    [
        ("China had the highest emissions.", "Area,Emissions\nWorld,37\nChina,11\nUS,5\n", True),
        ("Total sales were 350.", "Region,Sales\nNorth,100\nSouth,250\nAll regions,350\n", True),
        ("US sales totalled 600.", "Country,Sales\nUS,100\nChad,210\nMali,290\n", False),
        ("The kettle had a weight of 2,000 g.", "Item,Weight (kg)\nKettle,2\nIron,1\n", True),
        ("The kettle had a weight of 2 lb.", "Item,Weight (kg)\nKettle,2.0\nIron,1\n", False),
        ("Total revenue in 2022-2024 was 400.", SERIES, True),
        ("Aldi had the highest sales.", "Shop,Sales\nTotal Wine,90\nAldi,70\nLidl,60\n", False),
        ("Chad had a GDP of $12.7 billion.", "country,gdp_billion\nChad,12.7\nMali,18.8\n", True),
        ("Chad had a GDP of $18.8 billion.", "country,gdp_billion\nChad,12.7\nMali,18.8\n", False),
        ("Quay had the highest sales.", OPENED, False),
        ("Mill had the highest sales.", OPENED, True),
        ("Mill had more sales than Quay.", OPENED, True),
        ("Al Had More Sales Than Bob.", "Name,Sales\nAl,5\nBob,3\n", True),
    ],
)
def test_summary_rows_units_and_odd_labels(claim, table, verdict):
    assert rule(claim, table).verdict == ("supported" if verdict else "contradicted")


@pytest.mark.parametrize(
    ("cell", "values"),
    [
        ("9,1", [9.1]),
        ("-0,25", [-0.25]),
        ("1 234,5", [1234.5]),
        ("9,100", [9100]),
        ("1,2,3", [1, 2, 3]),
    ],
)
def test_a_decimal_comma_in_a_cell(cell, values):
    assert [float(number.value) for number in written(cell)] == values


COUNTIES = """Name,State,PCTPOV_2020,MEDHHINC_2020
Alder County,Ohio,12.5,61000
Birch County,Ohio,19.0,48000
Cedar County,Utah,24.5,45000
Dogwood County,Utah,8.0,72000
"""
CODEBOOK = "PCTPOV_2020: Child poverty rate\nMEDHHINC_2020: Median household income\n"


def evidence(claim, files, names=None):
    sources = [Source(Path(n), "", readers.read(t.encode(), Path(n))) for n, t in files.items()]
    return look_up(Statement(claim), sources, names)


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"README.txt": CODEBOOK}, None),
        ({"notes.csv": "Variable,Description\n" + CODEBOOK.replace(": ", ",")}, None),
        ({}, {"PCTPOV_2020": "Child poverty rate"}),
    ],
)
@pytest.mark.parametrize(("rate", "verdict"), [(19.0, "supported"), (29.0, "contradicted")])
def test_coded_headers_are_understood(files, names, rate, verdict):
    claim = f"Birch County had a child poverty rate of {rate}%."
    table = COUNTIES.replace(".5,", ".5%,").replace(".0,", ".0%,")
    assert evidence(claim, {"c.csv": table} | files, names).ruling.verdict == verdict


def test_a_row_without_its_column_gets_the_likely_ones():
    table = COUNTIES.replace("PCTPOV_2020", "V001").replace("MEDHHINC_2020", "V002")
    found = evidence("Birch County had a poverty rate of 21.5.", {"c.csv": table})
    assert found.ruling is None
    assert "has a row for Birch County" in found.note and "V001" in found.note


@pytest.mark.parametrize(
    ("claim", "agrees"),
    [
        ("Birch County had the highest poverty rate of any county in Ohio.", True),
        ("Alder County had the highest poverty rate of any county in Ohio.", False),
        ("Birch County had the highest poverty rate of any county.", False),
    ],
)
def test_a_rank_keeps_to_its_condition(claim, agrees):
    table = COUNTIES.replace("PCTPOV_2020", "Poverty rate")
    assert [check.agrees for check in evidence(claim, {"c.csv": table}).checks] == [agrees]


@pytest.mark.parametrize("verb", ["shipped", "delivered", "churned out", "got through"])
@pytest.mark.parametrize("units", [150, 510])
def test_a_cell_is_checked_whatever_the_verb(verb, units):
    found = evidence(
        f"North {verb} {units} units.", {"t.csv": "Region,Units\nNorth,150\nSouth,90\n"}
    )
    [check] = found.checks
    assert (check.agrees, check.fix and check.fix.text) == (
        units == 150,
        "150" * (units != 150) or None,
    )


def test_of_two_tables_alike_the_caption_decides():
    tables = {
        f"{who}.md": f"Table 1: Entries by {who} runners\n\n| Race | Entries |\n|---|---|\n"
        f"| Hill | {hill} |\n| Coast | 90 |\n"
        for who, hill in (("junior", 163), ("senior", 238))
    }
    [wrong] = evidence("The Hill race had 238 entries by junior runners.", tables).checks
    assert (wrong.agrees, wrong.fix.text) == (False, "163")
    [right] = evidence("The Hill race had 238 entries by senior runners.", tables).checks
    assert right.agrees


def test_one_rows_figure_is_not_taken_for_a_wrong_total():
    table = "Town,Residents\nDunn,4200\nEsk,1800\nFell,950\n"
    found = evidence("Alby has 4,200 residents.", {"t.csv": table})
    assert not [check for check in found.checks if check.kind == "worked"]


def test_a_date_about_a_row_is_told_under_its_header():
    source = Source(Path("t.csv"), "", readers.read(OPENED.encode(), Path("t.csv")))
    facts = look_up(Statement("Hill opened in 2017."), [source]).facts
    assert [fact.sentence for fact in facts] == ["t: For Hill, Opened is 2019-03-04."]
