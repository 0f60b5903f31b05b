"""Files as pdfLaTeX, Pandoc and LibreOffice write them."""

import subprocess
from datetime import date

import pytest

from dac.drafts.draft import read_draft
from support import require, write
from support.documents import readings, source, workbook

SENTENCE = (
    "The office in bay {} filed its first official survey of the shellfish beds after a dispute "
    "about efficiency, international responsibilities and experimental restocking."
)
ARTICLE = """# Results

Landings rose **12%** in 2023.[^1] Costs [fell](costs.csv) by 3%.

| Bay | Catch |
|---|--:|
| North | 1,200 |

[^1]: See results.pdf, p. 4.
"""


def make(folder, program, *arguments):
    if program == "soffice":
        arguments = (f"-env:UserInstallation={(folder / 'profile').as_uri()}", *arguments)
    command = [require(program), *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=600)


def test_pdflatex_in_two_columns_with_ligatures_and_broken_words(tmp_path):
    sentences = [SENTENCE.format(n) for n in range(100, 220)]
    body = " ".join(
        s + r"\footnote{A provisional count.}" * (n % 25 == 0) for n, s in enumerate(sentences)
    )
    preamble = r"\documentclass[twocolumn]{article}\pagestyle{myheadings}\markright{Harbour Survey}"
    write(tmp_path, {"a.tex": rf"{preamble}\begin{{document}}{body}\end{{document}}"})
    make(tmp_path, "pdflatex", "-interaction=batchmode", "a.tex")
    units = source("a.pdf", (tmp_path / "a.pdf").read_bytes()).units
    assert [u.reading.rstrip("¹²³⁴⁵") for u in units[: len(sentences)]] == sentences
    assert units[len(sentences) - 1].place.page > 2


@pytest.mark.parametrize("resaved", [False, True])
def test_word_from_pandoc_and_libreoffice(tmp_path, resaved):
    write(tmp_path, {"a.md": ARTICLE})
    make(tmp_path, "pandoc", "a.md", "-o", "a.docx")
    if resaved:
        make(tmp_path, "soffice", "--headless", "--convert-to", "docx", "--outdir", "b", "a.docx")
    path = tmp_path / ("b/a.docx" if resaved else "a.docx")
    claims = read_draft(path).claims
    assert [claim.prose.text for claim in claims] == [
        "Landings rose 12% in 2023.",
        "Costs fell by 3%.",
        "1,200",
    ]
    assert (claims[2].labels.row, claims[2].labels.column) == ("North", "Catch")
    assert claims[0].links[0].page == 4 and claims[1].links[0].target.endswith("costs.csv")
    assert "Bay is North; Catch is 1,200." in readings("a.docx", path.read_bytes())


def test_a_workbook_reads_as_libreoffice_displays_it(tmp_path):
    row = ["North", ("=3/40", "0.0%"), (-1200.5, "#,##0_);(#,##0)"), (1234.565, '"$"#,##0.00')]
    row += [(date(2023, 3, 4), "d mmmm yyyy"), ("=1250*1000", '0.0,,"m"'), '=""', "=2/8"]
    write(tmp_path, {"a.xlsx": workbook({"S": [list("ABCDEFGH"), row]})})
    as_shown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true"
    for form in ("xlsx", as_shown):
        make(tmp_path, "soffice", "--headless", "--convert-to", form, "--outdir", "b", "a.xlsx")
    book, shown = (source(n, (tmp_path / "b" / n).read_bytes()) for n in ("a.xlsx", "a.csv"))
    assert book.tables[0].rows[0].cells == shown.tables[0].rows[0].cells
    assert book.tables[0].rows[0].cells[1] == "7.5%" and not book.errors
