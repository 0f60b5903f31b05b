"""Headings, and the parts of a document that are not evidence."""

import pytest

from support.documents import readings, source

ENTRIES = """Moss, A., & Vale, I. (2019). Piers of the north. Harbour Studies, 12(3), 45-67.

Ruiz AB, Park T. Oyster counts in 40 bays. Shellfish. 2020;4:11-19.

Harbour Board (2021). Annual report. https://example.com/report
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", "<h1>Ports</h1><h2>Alby</h2><p>It grew.<h2>Brae</h2><p>It shrank."),
        ("a.txt", "1 Ports\n\nWe have two.\n\n1.1 Alby\n\nIt grew.\n\n1.2 Brae\n\nIt shrank."),
    ],
)
def test_units_know_their_headings(name, text):
    units = {unit.reading: unit.headings for unit in source(name, text).units}
    for sentence, port in (("It grew.", "Alby"), ("It shrank.", "Brae")):
        assert [heading.lstrip("12. ") for heading in units[sentence]] == ["Ports", port]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "---\ntitle: Piers\nauthor: [Ana Ruiz, {name: Tom Park}]\n---\nIt grew."),
        ("a.tex", "\\title{\\emph{Piers}}\n\\author{Ana Ruiz \\and Tom Park}\nIt grew."),
        ("a.html", '<title>Piers</title><meta name=author content="Ana Ruiz; Tom Park">It grew.'),
    ],
)
def test_title_and_authors(name, text):
    content = source(name, text)
    assert (content.title, content.authors) == ("Piers", "Ana Ruiz; Tom Park")


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize("heading", ["Appendix A\n\n", "Further counts\n\n", ""])
def test_references_go_and_what_follows_them_stays(name, heading):
    after = ["Moss et al. (2019) counted 40 nests.", "Brae held 12."]
    text = f"It grew.\n\nReferences\n\n{ENTRIES}\n{heading}{' '.join(after)}"
    assert readings(name, text) == ["It grew.", *filter(None, [heading.strip()]), *after]


def test_rows_keep_their_units_when_others_are_dropped():
    content = source("a.md", f"# References\n\n{ENTRIES}\n| Bay | Cod |\n|-|-|\n| North | 12 |")
    [row] = content.tables[0].rows
    assert [content.units[row.unit]] == content.units


@pytest.mark.parametrize("entry", ["{} ........ {}", "{}\t{}", "- [{}](#part{})"])
def test_a_contents_page_goes(entry):
    parts = ["Boats", "Piers", "Fees"]
    listed = "\n\n".join(entry.format(part, n) for n, part in enumerate(parts, 2))
    body = "".join(f"\n\n# {part}\n\nIt grew." for part in parts)
    assert readings("a.md", f"# Contents\n\n{listed}{body}") == [
        text for part in parts for text in (part, "It grew.")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Contents\n\nBolts 4\n\nNuts 12\n\nScrews 40\n\nKeep the box dry.",
        "References\n\nHer last employer praised her.\n\nShe left in 2019.",
    ],
)
def test_a_heading_alone_drops_nothing(text):
    assert readings("a.txt", text) == text.split("\n\n")
