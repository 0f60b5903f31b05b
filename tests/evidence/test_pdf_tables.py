import pytest

from support.documents import pdf_file, source

PORTS = [("Alby", "120", "135"), ("Dunn", "48", "52"), ("Kirkhope", "7", "19")]
YEARS = ("Port", "2022", "2023")
PROSE = "The harbour office counts the boats that land fish at each of its ports every year."


def grid(rows, top=700, xs=(60, 220, 300, 380, 460)):
    return [
        (x, top - 14 * r, text)
        for r, row in enumerate(rows)
        for x, text in zip(xs, row, strict=False)
        if text
    ]


def tables(*pages):
    return source("a.pdf", pdf_file(*pages)).tables


def cells(table):
    return {(cell.row_labels, cell.column_labels): cell.value for cell in table.cells()}


def expected(rows, header=YEARS, under=()):
    return {
        ((*under, row[0]), (name,)): value
        for row in rows
        for name, value in zip(header[1:], row[1:], strict=True)
        if value
    }


@pytest.mark.parametrize("ruled", [False, True])
def test_a_table_with_its_caption_and_note(ruled):
    rules = [(55, 711 - 14 * n, 375, 711 - 14 * n) for n in range(5)]
    rules += [(x, 711, x, 655) for x in (55, 215, 295, 375)]
    around = [
        (60, 760, PROSE),
        (60, 720, "Table 1. Boats by port"),
        (60, 640, "Note: at 1 May.", 8),
    ]
    [table] = tables([*around, *grid([YEARS, *PORTS]), *rules * ruled])
    assert cells(table) == expected(PORTS)
    assert (table.title, table.notes) == ("Table 1. Boats by port", "Note: at 1 May.")


def test_an_empty_cell_shifts_no_other():
    header = ("Port", "Trawlers", "Creelers", "Yachts")
    rows = [("Alby", "9", "0", "31"), ("Dunn", "", "4", "12"), ("Kirkhope", "6", "", "5")]
    [table] = tables(grid([header, *rows]))
    assert cells(table) == expected(rows, header)


def test_columns_that_are_drawn_one_after_the_other():
    [table] = tables(sorted(grid([YEARS, *PORTS]), key=lambda line: -line[0]))
    assert cells(table) == expected(PORTS)


def test_stacked_headers():
    above = [(256, 716, "Boats"), (416, 716, "Crew"), (218, 712, 325, 712), (378, 712, 485, 712)]
    rows = [(*row, "300", "410") for row in PORTS]
    [table] = tables([*above, *grid([(*YEARS, *YEARS[1:]), *rows])])
    assert table.columns[1:] == [(kind, year) for kind in ("Boats", "Crew") for year in YEARS[1:]]


def test_a_header_that_wraps():
    header = [("Home", "Boats", "Distance"), ("port", "at sea", "(km)")]
    [table] = tables(grid([*header, *PORTS]))
    assert table.header == ["Home port", "Boats at sea", "Distance (km)"]


def test_dot_leaders():
    led = [(f"{name} {'. ' * (26 - len(name))}", *rest) for name, *rest in PORTS]
    [table] = tables(grid([YEARS, *led]))
    assert cells(table) == expected(PORTS)


def test_a_subheading_row_is_no_header():
    south = [("Marr", "33", "35"), ("Sele", "61", "60")]
    [table] = tables(grid([YEARS, ("North coast",), *PORTS, ("South coast",), *south]))
    north = expected(PORTS, under=["North coast"])
    assert cells(table) == north | expected(south, under=["South coast"])


def test_a_row_of_words_after_a_subheading_is_no_header():
    header = ("Name", "Purpose", "Amount")
    rows = [("Ida Marr", "Travel", "$310"), ("Tom Sele", "Hotel", "$95")]
    later = [("Ana Voss", "Advice", "$2,900"), ("Per Holm", "Meals", "$41")]
    [table] = tables(grid([header, *rows, ("Second half",), *later]))
    assert table.header == list(header) and [row.cells for row in table.rows][-1] == list(later[-1])


def test_two_alike_on_a_page_keep_their_own_captions():
    other = [(name, b, a) for name, a, b in PORTS]
    first, second = tables(
        [
            (60, 720, "Table 2. Trawlers"),
            *grid([YEARS, *PORTS]),
            (60, 620, "Table 3. Yachts"),
            *grid([YEARS, *other], 600),
        ]
    )
    assert (first.title, cells(first)) == ("Table 2. Trawlers", expected(PORTS))
    assert (second.title, cells(second)) == ("Table 3. Yachts", expected(other))


@pytest.mark.parametrize("repeated", [False, True])
def test_a_table_that_goes_on_over_the_page(repeated):
    rest = [("Marr", "33", "35"), ("Sele", "61", "60"), ("Voss", "14", "11")]
    first = [(60, 700, PROSE), (60, 130, "Table 4. Boats"), *grid([YEARS, *PORTS], 110)]
    found = tables(first, grid([*[YEARS] * repeated, *rest], 740))
    assert {k: v for table in found for k, v in cells(table).items()} == expected(PORTS + rest)
    assert {table.title for table in found} == {"Table 4. Boats"}


def test_prose_in_columns_is_no_table():
    text = "In 2022 the office counted 120 boats|at Alby and 48 at Dunn, which was 12|more than it had found in 2021 there"  # noqa: E501
    assert not tables(grid([(line,) * 3 for line in text.split("|") * 3], xs=(30, 215, 400)))


def test_a_ruled_table_that_goes_on_with_no_header_loses_no_row():
    def page(rows, top):
        rules = [(55, top + 11 - 14 * n, 375, top + 11 - 14 * n) for n in range(len(rows) + 1)]
        return [*grid(rows, top), *rules]

    more = [("Esk", "31", "33"), ("Fell", "64", "60"), ("Garth", "5", "8"), ("Holm", "77", "71")]
    [table] = tables(page([YEARS, *PORTS], 150), page(more, 760))
    assert cells(table) == expected(PORTS + more)


def test_labels_in_several_columns_that_wrap_inside_their_rules():
    rows = [
        ("Fleet", "Kind", "Port", "2022", "2023"),
        ("Inshore", "Creel", "Alby", "120", "135"),
        ("", "", "Dunn", "48", "52"),
        ("", "", "North", "", ""),
        ("", "", "Haven", "7", "19"),
        ("", "", "Kirkhope", "31", "33"),
        ("", "", "Moss", "64", "61"),
    ]
    xs = (60, 130, 200, 300, 380)
    rules = [(55, y, 440, y) for y in (711, 697, 613)]
    rules += [(195, y, 440, y) for y in (683, 669, 641, 627)]
    [table] = tables([*grid(rows, xs=xs), *rules])
    assert [row.cells[2:4] for row in table.rows][1:3] == [["Dunn", "48"], ["North Haven", "7"]]
