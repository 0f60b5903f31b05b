import io

import pytest

from dac.errors import DacError
from support.documents import located, pdf_file, readings, source

LEFT = ["The harbour office counted the oysters", "in the northern beds during the spring",
        "and found that the stock had grown by", "a fifth since the survey before it. The",
        "divers then moved on to the southern"]  # fmt: skip
RIGHT = ["beds, where the water is much colder", "and the stock has been falling for years.",
         "They counted 900 oysters there, which", "is the lowest figure on record for any",
         "bed that the office has ever surveyed."]  # fmt: skip


@pytest.fixture(autouse=True)
def without_ocr(monkeypatch):
    monkeypatch.setattr("dac.evidence.ocr.is_installed", lambda: False)


def column(x, lines, top=700):
    return [(x, top - 12 * n, text) for n, text in enumerate(lines)]


@pytest.mark.parametrize("across", [False, True])
@pytest.mark.parametrize("offset", [0, 7])
def test_two_columns_are_read_one_after_the_other(across, offset):
    lines = column(60, LEFT) + column(310, RIGHT, 700 - offset)
    lines = sorted(lines, key=lambda line: -line[1]) if across else lines
    found = readings("a.pdf", pdf_file([(200, 740, "The state of the oyster beds", 16), *lines]))
    assert found[0] == "The state of the oyster beds"
    assert " ".join(found[1:]) == " ".join(LEFT + RIGHT) and len(found) == 4


def test_a_sentence_runs_across_pages_past_heads_and_footnotes():
    def page(number, lines):
        return [(60, 770, "Harbour Annual Report"), *lines, (300, 30, f"Page {number} of 2")]

    note = (60, 80, "Counts are provisional until the audit.", 8)
    data = pdf_file(page(1, [*column(60, LEFT), note]), page(2, column(60, RIGHT)))
    found = located("a.pdf", data)
    assert found[1][0] == "page 1" and "the southern beds, where" in found[1][1]
    assert found[2][0] == "page 2"
    assert [text for _, text in found[3:]] == [note[2], "Harbour Annual Report"]


def test_lines_that_only_resemble_each_other_are_not_running_heads():
    pages = [[f"Revenue in {2020 + n} was flat.", (60, 600, "Costs fell.")] for n in range(3)]
    assert sum("Revenue" in text for text in readings("a.pdf", pdf_file(*pages))) == 3


@pytest.mark.parametrize(
    ("end", "start", "word"),
    [
        ("inter-", "national", "international"),
        ("long-", "term", "long-term"),
        ("well-", "known", "well-known"),
        ("Anglo-", "French", "Anglo-French"),
        ("2019-", "2021", "2019-2021"),
        ("12-", "month", "12-month"),
    ],
)
def test_words_broken_at_a_line_end(end, start, word):
    page = [f"The office has a long-term view of the {end}", f"{start} plan."]
    assert readings("a.pdf", pdf_file(page)) == [
        f"The office has a long-term view of the {word} plan."
    ]


def test_a_superscript_never_joins_a_figure():
    page = [(60, 700, "The first count was 10"), (156, 704, "6", 7), (163, 700, "cells.")]
    assert readings("a.pdf", pdf_file(page)) == ["The first count was 10^6 cells."]


def test_line_numbers_in_the_margin_are_not_text():
    numbers = [(30, 700 - 12 * n, str(41 + n)) for n in range(10)]
    found = readings("a.pdf", pdf_file([*numbers, *column(60, LEFT + RIGHT)]))
    assert " ".join(found) == " ".join(LEFT + RIGHT)


def test_text_printed_twice_for_boldness_is_read_once():
    twice = [(60 + shift, 700, "On May 15 the count was 53.4.") for shift in (0, 0.3)]
    assert readings("a.pdf", pdf_file(twice)) == ["On May 15 the count was 53.4."]


def test_letters_drawn_out_of_order_are_read_as_they_stand():
    pieces = [(60, 700, "M"), (81.67, 700, "15"), (68.33, 700, "ay")]
    pieces += [(96, 700, "had 53"), (129.36, 700, "4 mm"), (126.58, 700, ".")]
    assert readings("a.pdf", pdf_file(pieces)) == ["May 15 had 53.4 mm"]


def test_units_know_their_boxes():
    [unit] = source("a.pdf", pdf_file([(60, 400, "The count was low.")])).units
    [box] = unit.boxes
    assert (box.page, box.left) == (1, pytest.approx(0.1, abs=0.01)) and box.top < 0.5 < box.bottom


def test_table_rows_are_worded_with_their_header():
    rows = [("", "2022", "2023"), ("North Bay", "1,200", "1,350"), ("South Bay", "", "760")]
    page = [
        (60 + 100 * c, 700 - 14 * r, text)
        for r, row in enumerate(rows)
        for c, text in enumerate(row)
    ]
    assert readings("a.pdf", pdf_file(page)) == [
        "North Bay; 2022 is 1,200; 2023 is 1,350.",
        "South Bay; 2023 is 760.",
    ]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (pdf_file("scan", "scan"), "no-text-layer"),
        (pdf_file(LEFT, password="secret"), "locked"),
        (pdf_file(LEFT)[:400], "corrupt"),
        (b"<html>Please sign in</html>", "corrupt"),
    ],
    ids=["scan", "locked", "cut short", "web page"],
)
def test_a_file_that_cannot_be_read_says_why(data, code):
    with pytest.raises(DacError, match=r"a\.pdf") as caught:
        source("a.pdf", data)
    assert caught.value.code == code


def test_scanned_pages_are_an_error_and_the_rest_is_read():
    content = source("a.pdf", pdf_file(LEFT, "scan", [], "scan", RIGHT))
    [(code, message)] = content.errors
    assert code == "no-text-layer" and "pages 2, 4." in message
    assert {unit.place.page for unit in content.units} == {1, 5}


def test_a_picture_on_the_cover_is_only_a_warning():
    content = source("a.pdf", pdf_file("scan", LEFT, RIGHT, LEFT, RIGHT))
    assert (len(content.errors), len(content.warnings)) == (0, 1)


def test_a_foot_that_reads_like_prose_is_known_by_recurring():
    foot = [
        (60, 52, "Notice: this copy of the record is"),
        (60, 40, "for the use of members only."),
    ]
    pages = [
        [(60, 770, f"{n} of 3 MOSS ET AL."), *column(60, [f"Boat {name} is old.", *LEFT]), *foot]
        for n, name in enumerate("ABC", 1)
    ]
    found = " ".join(readings("a.pdf", pdf_file(*pages)))
    assert "Boat C" in found and found.count("members only") <= 1 and found.count("MOSS") <= 1


@pytest.mark.parametrize("scanned", [False, True])
def test_unseen_text_counts_as_ocr_only_over_a_picture(scanned):
    from PIL import Image
    from reportlab.lib.utils import ImageReader
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(buffer := io.BytesIO(), pagesize=(600, 800))
    if scanned:
        canvas.drawImage(ImageReader(Image.new("L", (6, 8), 200)), 0, 0, 600, 800)
    for x, y, text in column(60, LEFT + RIGHT):
        canvas.drawString(x, y, text, mode=3)
    canvas.save()
    units = source("a.pdf", buffer.getvalue()).units
    assert {unit.origin for unit in units} == {"ocr" if scanned else "layout"}
