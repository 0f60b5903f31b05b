"""Scans and photographs, through the real OCR engine."""

import io

import pypdfium2
import pytest

from dac.errors import DacError
from support.documents import pdf_file, readings, source

LINES = ["The harbour office counted the boats in the spring.", "The north pier has 12 lamps."]
ROWS = [
    ("Port", "2022", "2023"),
    ("Alby", "120", "135"),
    ("Dunn", "48", "52"),
    ("Marr", "77", "19"),
]
PAGE = [(60, 700 - 18 * n, line, 13) for n, line in enumerate(LINES)]
PAGE += [
    (60 + 130 * c, 600 - 20 * r, text, 13)
    for r, row in enumerate(ROWS)
    for c, text in enumerate(row)
]


def scan(format, turn=0):
    picture = pypdfium2.PdfDocument(pdf_file(PAGE))[0].render(scale=2).to_pil().convert("RGB")
    picture.rotate(turn, fillcolor="white", resample=3).save(buffer := io.BytesIO(), format)
    return buffer.getvalue()


@pytest.mark.parametrize(("name", "format", "turn"), [("a.pdf", "PDF", 0), ("a.jpg", "JPEG", 2)])
def test_the_words_and_tables_of_a_scan(name, format, turn):
    content = source(name, scan(format, turn))
    assert [unit.reading for unit in content.units][:2] == LINES
    assert all(unit.origin == "ocr" and unit.boxes for unit in content.units)
    [table] = content.tables
    assert [table.header, *(row.cells for row in table.rows)] == list(map(list, ROWS))


def test_a_page_with_a_little_real_text_is_no_scan():
    content = source("a.pdf", pdf_file(["Part two"]))
    assert [(unit.reading, unit.origin) for unit in content.units] == [("Part two", "layout")]


@pytest.mark.parametrize(("name", "format"), [("a.pdf", "PDF"), ("a.png", "PNG")])
def test_without_ocr_the_message_offers_it(monkeypatch, name, format):
    monkeypatch.setattr("dac.evidence.ocr.is_installed", lambda: False)
    with pytest.raises(DacError, match="add OCR"):
        readings(name, scan(format))


def test_too_many_scanned_pages_are_refused_before_any_is_read():
    with pytest.raises(DacError, match="101 scanned pages"):
        readings("a.pdf", pdf_file(*["scan"] * 101))


def test_a_figure_read_by_ocr_is_never_red_and_the_message_says_why(check, model):
    draft = "The north pier has 21 lamps.\n\nDunn had 25 in 2023.\n\nThe north pier has 12 lamps."
    report = check({"a.md": draft, "a.evidence/page.png": scan("PNG")}, real=True)
    assert [finding.verdict for finding in report.findings] == ["doubtful", "doubtful", "supported"]
    assert all("OCR" in finding.message for finding in report.findings[:2])
