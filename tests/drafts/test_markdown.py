from pathlib import Path

import pytest

from dac.drafts.draft import read_draft
from support.documents import cited, claims

ROSE = "Revenue rose 12% in 2023."


@pytest.mark.parametrize(
    "text",
    [
        "Revenue **rose** _12%_ in 2023.",
        "Revenue rose\n12% in 2023.",
        "Revenue rose  \r\n12% in\r2023.",
        "> Revenue rose\n> 12% in 2023.",
        "- [x] Revenue rose 12% in 2023.",
        "Revenue [rose](https://example.com/a.b?c=1 'A title. Long.') 12% in 2023.",
        "Revenue [rose][r] 12% in 2023.\n\n[r]: https://example.com/rose",
        "Revenue rose ~~21%~~ 12% in 2023.",
        "Revenue&nbsp;rose 12\\% in 2023.",
        "Rev\u00adenue rose\u00a012% in\u2028 2023.",
        "Revenue rose <b>12%</b> in 2023.<!-- Or it was 21% in 2022. -->",
        "<div>Revenue rose&nbsp;<b>12%</b> in 2023.</div>",
        "![A chart of the 21% fall in 2022.](chart.png)\n\n" + ROSE,
        "---\ntitle: Costs fell 3% in 2022.\n---\n" + ROSE,
        "```\nCosts fell 3% in 2022. [@key]\n```\n" + ROSE,
        "    Costs fell 3% in 2022.\n\n" + ROSE,
        "$$\nx = 3 \\text{ in the year 2022.}\n$$\n\n" + ROSE,
        "Revenue rose 12% in 2023 [see @smith2020, p. 3; -@jones].",
        "Revenue rose 12% in 2023.^[See results.pdf.]",
        "::: {.callout-note}\nRevenue rose [12%]{.mark} in 2023.\n:::",
        "```{r}\n#| label: The mean was 4 in 2020.\n```\n" + ROSE + " {{< pagebreak >}}",
        "import Chart from './chart.js'\n\n{/* Costs fell 3% in 2022. */}\n\n" + ROSE,
        "> [!note] A note on the 2022 figures here\n> Revenue rose ==12%== in 2023. ^abc123",
        "%% Costs fell 3%\n\nin 2022. %%\n\n[[Sales|Revenue]] rose 12% in 2023.",
    ],
)
def test_markup_is_not_prose(text):
    assert claims(text) == [ROSE]


@pytest.mark.parametrize(
    "text",
    [
        "Tickets cost $5-$10 in 2023.",
        "It cost $5 million, and sold for $7 million.",
        "The crate holds 2*3*4 bottles.",
        "Write to jane@example.com for the 12 forms.",
        "Sales rose (~5%) and costs fell (~10%) in 2023.",
        "The file_name_here holds 12 rows.",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert claims(text) == [text]
    assert cited(text) == [[]]


def test_a_superscript_never_joins_a_figure():
    assert claims("It holds 10<sup>6</sup> cells on 4 km<sup>2</sup> of land.") == [
        "It holds 10^6 cells on 4 km² of land."
    ]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("Sales [rose](a%20b.pdf#page=4) 5%. Costs fell 3%.", [("a b.pdf", 4)]),
        ("Sales rose 5% ([report, p. 4](<a b.pdf>)). Costs fell 3%.", [("a b.pdf", 4)]),
        ("Sales rose 5%. ([Source](a.pdf)) Costs fell 3%.", [("a.pdf", None)]),
        ("Sales [rose][r] 5%. Costs fell 3%.\n\n[r]: a.pdf", [("a.pdf", None)]),
        ("Sales rose 5%.[^n] Costs fell 3%.\n\n[^n]: [Report](a.pdf), p. 7.", [("a.pdf", 7)]),
        ("Sales rose 5%[^n]. Costs fell 3%.\n\n[^n]: a.pdf, page 7.", [("a.pdf", 7)]),
        ("Sales rose 5%.^[a.pdf, pp. 7-9] Costs fell 3%.", [("a.pdf", 7)]),
        ("Sales rose 5% [@a, p. 3; @b:2020]. Costs fell 3%.", [("a", 3), ("b:2020", None)]),
        ("Sales rose 5% [@a][@b]. Costs fell 3%.", [("a", None), ("b", None)]),
        ("Sales rose 5%. [@a] Costs fell 3%.", [("a", None)]),
        ("@a [p. 3] says sales rose 5%. Costs fell 3%.", [("a", 3)]),
        ("Sales rose 5% [[a.pdf#page=2|there]]. Costs fell 3%.", [("a.pdf", 2)]),
        ("Sales rose 5% [@fig-sales]. Costs fell 3%.", []),
        ("Sales [rose](#top) 5%, says <a@example.com>. Costs fell 3%.", []),
        ("Sales rose 5% in `[@a]`. Costs fell 3%.", []),
    ],
)
def test_a_citation_belongs_to_its_own_sentence(text, links):
    assert cited(text) == [links, []]


def test_a_link_around_a_whole_sentence_is_not_for_the_one_before():
    assert cited("Sales rose 5%. [Costs fell 3% in 2023.](a.pdf)") == [[], [("a.pdf", None)]]


def test_a_sentence_takes_in_the_markup_at_its_edges():
    text = "😀 first. **Revenue** rose [12%](a.pdf)"
    assert read_draft(Path("d.md"), text).claims[-1].span.of(text) == text[9:]


@pytest.mark.parametrize(
    ("matter", "targets"),
    [
        ("evidence: a.pdf", ["a.pdf"]),
        ("Evidence: ['a b.pdf', notes/]", ["a b.pdf", "notes/"]),
        ("title: é😀\r\nevidence:\r\n  - 2023\r\n  - b.pdf", ["2023", "b.pdf"]),
    ],
)
def test_front_matter_links_know_their_place(matter, targets):
    text = f"---\n{matter}\n---\n{ROSE}"
    links = read_draft(Path("d.md"), text).markup.evidence
    assert [link.target for link in links] == targets
    assert [link.span.of(text).strip("'") for link in links] == targets


@pytest.mark.parametrize(
    "matter", ["evidence: *.pdf", "evidence:", "evidence: {a: b}", "a: [", "a: " + "[" * 5000]
)
def test_bad_front_matter_is_a_problem(matter):
    [problem] = read_draft(Path("d.md"), f"---\n{matter}\n---\n{ROSE}").problems
    assert (problem.code, problem.severity) == ("bad-front-matter", "error")
