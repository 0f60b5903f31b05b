"""The draft reads like the document, and the source is of use."""

import io
import subprocess

import openpyxl
import pytest
from playwright.sync_api import expect

from support import require, write
from support.browser import axe
from support.page import FILES, SALES, STAFF, YARD, drop, opened, sentence

MARKDOWN = """---
title: The pier
---

# Works

## Lamps

The pier has 21 lamps [@moss, p. 4]. They are old.[^a]

3. Paint was bought.
4. Rails were mended.
    - The north rail was first.

[^a]: They date from 1901.
"""
LATEX = r"""% evidence: a.evidence
\documentclass{article}\title{The pier}\begin{document}\maketitle
\section{Works}\input{lamps}
\begin{enumerate}\item Paint was bought. \item

Rails were mended.
\begin{enumerate}\item The north rail was first.\end{enumerate}\end{enumerate}
\end{document}"""
LAMPS = r"""\subsection{Lamps}
\citet{moss} count 21 lamps in Table~\ref{tab:lamps} \citep[p.~4]{lee}.
They are old.\footnote{They date from 1901.}"""


def lines(page):
    """Each block's tag, depth in lists and words."""
    return page.locator("#draft > *").evaluate_all(
        """blocks => blocks.map(b => [b.tagName, b.style.getPropertyValue("--depth"),
        b.textContent.trim().replace(/\\s+/g, " ")].filter(Boolean).join(" "))"""
    )


@pytest.fixture
def workbook():
    book = openpyxl.Workbook()
    book.active.title = "Boats"
    for row in (["Boat", "Crew", "Built"], ["Gull", 4, 1971], ["Tern", 6, 1990]):
        book.active.append([None, *row])
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_markdown(served, page):
    opened(page, served(FILES | {"a.md": MARKDOWN}).url)
    assert lines(page) == [
        "H2 The pier",
        "H3 Works",
        "H4 Lamps",
        "P The pier has 21 lamps [moss, p. 4]. They are old.1",
        "P 1 3. Paint was bought.",
        "P 1 4. Rails were mended.",
        "P 2 • The north rail was first.",
        "P 1 They date from 1901.",
    ]
    expect(page.locator("#draft sup")).to_have_text("1")


def test_latex(served, page):
    draft = served({"a.tex": LATEX, "lamps.tex": LAMPS, "a.evidence/s.txt": SALES})
    draft.decide("21 lamps", "approve")
    opened(page, draft.url)
    assert lines(page) == [
        "H2 The pier",
        "H3 Works",
        "H4 Lamps",
        "P moss count 21 lamps in Table [tab:lamps] [lee, p. 4]. They are old.1",
        "P 1 They date from 1901.",
        "P 1 1. Paint was bought.",
        "P 1 2. Rails were mended.",
        "P 2 (a) The north rail was first.",
    ]
    write(draft.folder, {"lamps.tex": LAMPS.replace("21", "22")})
    page.locator(".sentence", has_text="22 lamps").click()
    expect(page.locator("#record .diff")).to_have_text(
        "moss count 2122 lamps in Table [tab:lamps]."
    )
    assert "authors" not in page.content() and "II" not in page.content()


def test_word(served, page):
    text = MARKDOWN.replace("[@moss, p. 4]", "in all^8,9^")
    command = [require("pandoc"), "-t", "docx", "-o", "-"]
    word = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    opened(page, served({"a.docx": word, "a.evidence/s.txt": SALES}).url)
    assert lines(page) == [
        "H2 The pier",
        "H3 Works",
        "H4 Lamps",
        "P The pier has 21 lamps in all8,9. They are old.1",
        "P 1 3. Paint was bought.",
        "P 1 4. Rails were mended.",
        "P 2 • The north rail was first.",
        "P 1 They date from 1901.",
    ]
    expect(page.locator("#draft sup")).to_have_text(["8,9", "1"])


def test_search_marks_the_words_and_keeps_what_is_only_related_apart(served, page):
    source = "Two rescue helicopters came.\n\nThe rescue took a day.\n\nIt was cold in 2012."
    opened(page, served(FILES | {"a.evidence/s.txt": source}).url)
    search = page.get_by_label("Search the sources")
    for typed, marks, related in [
        ("Helicopter", ["helicopters"], []),
        ("rescue helicopter", ["rescue helicopters"], ["The rescue took a day."]),
        ("helico", ["helico"], []),
        ("12", [], []),
    ]:
        search.fill(typed)
        search.press("Enter")
        expect(page.locator(".hits h2").first).to_contain_text(f"“{typed}”")
        expect(page.locator("#matches mark")).to_have_text(marks)
        expect(page.locator("#related span")).to_have_text(related)


def test_a_grid_names_its_sheet_and_columns_and_marks_the_cell(
    model, serve, page, tmp_path, workbook
):
    write(tmp_path, {"a.md": "Tern has a crew of 8.", "a.evidence/fleet.xlsx": workbook})
    with serve(tmp_path, "a.md", scripted=False) as site:
        opened(page, site.url)
        expect(page.locator("#viewer caption")).to_contain_text("Sheet Boats")
        expect(page.locator(".letters th")).to_have_text(["B", "C", "D"])
        expect(page.locator("#viewer .meant")).to_have_text("6")


def test_picks_outlive_a_save_go_with_the_decision_and_open_again(served, page, workbook):
    draft = served(FILES | {"a.md": YARD, "a.evidence/fleet.xlsx": workbook})
    sources = page.get_by_label("Source file")
    opened(page, draft.url)
    sources.select_option(label="s.txt")
    page.locator("#viewer .unit", has_text=STAFF).click()
    sources.select_option(label="fleet.xlsx")
    page.locator("tr", has_text="Tern").click()
    write(draft.folder, {"a.md": f"{SALES} {YARD}"})
    expect(page.locator("#tally")).to_have_text("0 of 2 claims signed off")
    expect(page.locator("tr.picked")).to_contain_text("Tern")
    expect(page.locator("#picked")).to_contain_text("2 passages of at most 20")
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.locator("#finding")).to_contain_text(SALES)
    sentence(page, "Unsupported, Approved").click()
    row = page.locator("#record").get_by_role("button", name="Boat: Tern; Crew: 6; Built: 1990")
    expect(row).to_contain_text("fleet.xlsx, sheet Boats, row 3")
    row.click()
    expect(page.locator("tr.marked")).to_contain_text("Tern")


def test_the_limit_on_picks_is_kept_while_picking(served, page):
    source = " ".join(f"Boat {n} sank." for n in range(21))
    opened(page, served(FILES | {"a.md": YARD, "a.evidence/s.txt": source}).url)
    page.get_by_label("Source file").select_option(label="s.txt")
    for n in range(21):
        page.locator("#viewer .unit").nth(n).click()
    expect(page.locator("#toast")).to_contain_text("at most 20 passages")
    expect(page.locator("#viewer .picked")).to_have_count(20)


def test_a_dropped_file_can_be_removed_and_no_other_can(served, page):
    draft = served({"a.md": SALES, "a.evidence/old.txt": YARD})
    opened(page, draft.url)
    drop(page, SALES)
    expect(sentence(page, "Supported")).to_be_visible()
    assert draft.ask("remove", {"source": f"{draft.folder.name}/a.evidence/old.txt"})[0] == 404
    page.get_by_role("button", name="Remove").click()
    expect(sentence(page, "Unsupported")).to_be_visible()
    assert [path.name for path in (draft.folder / "a.evidence").iterdir()] == ["old.txt"]


def test_on_a_phone_the_standing_verdict_buttons_and_passage_are_in_view(served, page):
    long = "Sales of " + "very " * 80 + "small boats rose 12 percent."
    draft = served(
        {"a.md": long.replace("12", "21"), "a.evidence/s.txt": f"{YARD}\n\n" * 50 + long}
    )
    page.set_viewport_size({"width": 400, "height": 740})
    opened(page, draft.url)
    expect(page.locator("#standing")).to_have_text("Not signed off: 1 contradicted")
    for part in ("#standing", "#finding h2", "#actions", "#reason", "#viewer"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#viewer mark")).to_be_in_viewport()
    assert page.locator("#viewer").bounding_box()["height"] > 170
    assert page.evaluate("document.documentElement.scrollWidth") == 400
    page.get_by_label("Enlarge the source").click()
    assert page.locator("#viewer").bounding_box()["height"] > 370


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 400)])
def test_axe_finds_nothing(served, page, workbook, scheme, width):
    table = "\n\n| Boat | Crew |\n|---|---|\n| Gull | 4 |\n\n"
    draft = served(
        FILES | {"a.md": MARKDOWN + table + FILES["a.md"], "a.evidence/f.xlsx": workbook}
    )
    draft.decide("Sales", "confirm", reason="By phone")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 740})
    opened(page, draft.url)
    sentence(page, "Contradicted").click()
    expect(page.locator("#viewer mark")).to_be_visible()
    assert axe(page) == []
    page.get_by_role("button", name="Errors confirmed").click()
    page.get_by_label("Source file").select_option(label="f.xlsx")
    page.locator("tr", has_text="Tern").click()
    assert axe(page) == []
    page.keyboard.type("/firm boats\n")
    expect(page.locator("#related")).to_be_visible()
    assert axe(page) == []
    page.get_by_role("button", name="Undo:").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert axe(page) == []
