"""Slides, other workbooks, other encodings, and files that are not what they are called."""

import io
import subprocess
import sys
import zipfile

import pptx
import pytest
import xlwt
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from dac.errors import DacError
from support.documents import archive, located, readings, source, w_paragraph, word_file, workbook

ROWS = {"S": [["Bay", "Cod"], ["North", 12]]}


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def deck():
    slides = pptx.Presentation()
    slide = slides.slides.add_slide(slides.slide_layouts[1])
    slide.shapes.title.text = "Boats"
    slide.placeholders[1].text = "We bought 12."
    struck = slide.placeholders[1].text_frame.paragraphs[0].add_run()
    struck.text = " We sold 9."
    struck.font._rPr.set("strike", "sngStrike")
    slide.notes_slide.notes_text_frame.text = "Two were used."
    table = slide.shapes.add_table(2, 2, 0, 0, 99, 99).table
    for cell, text in zip(table.iter_cells(), ["Bay", "Cod", "North", "12"], strict=True):
        cell.text = text
    data = CategoryChartData(number_format="0%")
    data.categories = ["2022", "2023"]
    data.add_series("Growth", [0.05, 0.075])
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 99, 99, data)
    return saved(slides)


def test_slides_with_their_tables_charts_and_notes():
    assert located("a.pptx", deck()) == [
        ("slide 1", "Boats"),
        ("slide 1", "We bought 12."),
        ("slide 1", "Bay is North; Cod is 12."),
        ("slide 1", "2022; Growth is 5%."),
        ("slide 1", "2023; Growth is 8%."),
        ("notes to slide 1", "Two were used."),
    ]
    content = source("a.pptx", deck())
    assert content.units[1].headings == ("Boats",)
    assert content.tables[1].rows[1].stored == {1: "7.5%"}


def test_an_old_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Rates")
    cells = [("North", "General"), (0.075, "0%"), (44989, "m/d/yy")]
    for n, (name, (value, code)) in enumerate(zip(["Bay", "Share", "Day"], cells, strict=True)):
        sheet.write(0, n, name)
        sheet.write(1, n, value, xlwt.easyxf(num_format_str=code))
    [row] = source("a.xls", saved(book)).tables[0].rows
    assert (row.cells, row.stored) == (["North", "8%", "4 March 2023"], {1: "7.5%"})


def test_an_open_document_spreadsheet():
    def cell(text, attributes=""):
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    names = "".join(map(cell, ["Bay", "Share", "Fee", "Day"]))
    values = cell("North") + cell("8 %", 'office:value-type="percentage" office:value="0.075"')
    values += cell("1.200,50", 'office:value="1200.5"')
    values += cell("04/03/23", 'office:date-value="2023-03-04"')
    empty = '<table:table-cell table:number-columns-repeated="16000"/>'
    rows = "".join(
        f'<table:table-row table:number-rows-repeated="{count}">{cells}{empty}</table:table-row>'
        for cells, count in ((names, 1), ("", 2), (values, 1), ("", 1_000_000))
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    xml = f'<office:body {spaces}><table:table table:name="S">{rows}</table:table></office:body>'
    data = archive({"mimetype": "", "META-INF/manifest.xml": "", "content.xml": xml})
    [row] = source("a.ods", data).tables[0].rows
    assert (row.number, row.cells) == (4, ["North", "8 %", "1,200.50", "2023-03-04"])
    assert row.stored == {1: "7.5 %"}


@pytest.mark.parametrize("name", ["a.xlsx", "a.pptx"])
def test_strict_open_xml_reads_as_the_usual_kind(name):
    data = deck() if name == "a.pptx" else workbook(ROWS)
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        members = {member: file.read(member) for member in file.namelist()}
    for part in ("officeDocument", "spreadsheetml", "presentationml", "drawingml"):
        usual = f"http://schemas.openxmlformats.org/{part}/2006/".encode()
        strict = f"http://purl.oclc.org/ooxml/{part}/".encode()
        members = {member: xml.replace(usual, strict) for member, xml in members.items()}
    assert readings(name, archive(members)) == readings(name, data)


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.csv", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS"),
        ("a.pdf", b"<!DOCTYPE html><p>Sign in", "a web page"),
        ("a.txt", b"%PDF-1.7", "a PDF.*end in .pdf"),
        ("a.xls", workbook(ROWS), "end in .xlsx"),
        ("a.xls", b"Bay\tCod\nNorth\t12", "end in .tsv"),
        ("a.xlsx", word_file(w_paragraph("It rose.")), "a Word file"),
        ("a.docx", rb"{\rtf1 It rose.}", "an RTF document"),
        ("a.html", b"<div>" * 50_000, "limit of 10,000"),
        ("a.html", b"<p>It cost \xa39.", "not UTF-8"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_is_wrong_with_a_file_is_named(name, data, words):
    with pytest.raises(DacError, match=f"{name}.*{words}"):
        source(name, data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_encodings_of_excel_and_notepad(encoding):
    text = "The café paid £900 – “a lot” – at 20 °C."
    assert readings("a.txt", text.encode(encoding)) == [text]
    assert readings("a.csv", "Café,Fee\nÉze,£9".encode(encoding)) == ["Café is Éze; Fee is £9."]


def test_a_few_letters_of_another_alphabet_do_not_make_utf_8_look_like_a_code_page():
    table = "Region,Opened,Units 2023,Margin\nТену Тагизо,2019-03-14,1500,7.5\n"
    table += "South,2014-09-25,735,11.25\nEast,2009-06-21,2250,4.2\n"
    assert readings("a.csv", table.encode())[0].startswith("Region is Тену Тагизо;")


@pytest.mark.parametrize("encoding", ["windows-1252", "iso-8859-15", "utf-16"])
def test_a_page_in_the_encoding_that_it_declares(encoding):
    assert readings("a.html", f"<meta charset={encoding}>It cost €9.".encode(encoding)) == [
        "It cost €9."
    ]


def test_text_struck_out_by_a_style_is_not_evidence():
    page = """<style>/* Prices */ .old, a:hover { text-decoration: red line-through }</style>
        <p>It is <span class=old>$8</span> <i style="text-decoration:line-through">$9</i> $7."""
    assert readings("a.html", page) == ["It is $7."]


def test_suffixes_are_known_without_importing_a_reader():
    code = """import sys; from dac.text.suffixes import READERS
assert (READERS['.pptx'], READERS['.pdf'], READERS['.md']) == ('slides', 'pdf', 'text')
assert not {'pptx', 'openpyxl', 'pypdfium2'} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)
