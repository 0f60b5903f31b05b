from pathlib import Path

import pytest

from dac.drafts.draft import read_draft
from dac.verify.plan import Request, prepare
from support import write
from support.documents import cited, claims

ROSE = "Revenue rose 12% in 2023."


def document(body, preamble=""):
    return (
        f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        r"Revenue \emph{rose} {\bf 12\%} in~2023.",
        "Revenue rose % not 21\\% in 2022.\n  12\\% in 2023.",
        r"Revenue rose \SI{12}{\percent} in \num{2023}.",
        r"Revenue rose $12\%$ in 2023.\label{the figure for 2022.}",
        r"Revenue rose 12\% in 2023~\cite[see][p. 3]{k}.",
        r"Revenue \href{https://example.com/a%20b}{rose} 12\% in 2023.",
        r"\newcommand{\x}[1]{Costs fell #1 in 2022.}Revenue rose 12\% in 2023.",
        r"\def\x#1{Costs fell #1 in 2022.}\def\rise{12}Revenue rose \rise\% in 2023.",
        r"\newcommand{\rise}{12}\newcommand\both{\rise\%}Revenue rose \both\ in 2023.",
        "\\begin{lstlisting}\nx = 5 % $\n\nCosts fell 3 in 2022.\n\\end{lstlisting}\n"
        r"Revenue rose 12\% in 2023.",
        "\\iffalse\nOld.\n\nCosts fell 3 in 2022.\n\\fi Revenue rose 12\\% in 2023.",
        "\\[ x = 3 \\text{ in the year 2022.} \\]\nRevenue rose 12\\% in 2023.",
        "The year \\noindent\n\nRevenue rose 12\\% in 2023.",
        "The year % so far\n\nRevenue rose 12\\% in 2023.",
        document(r"\maketitle Revenue rose 12\% in 2023.", r"\title{Costs fell 3 in 2022.}")
        + "Costs fell 4 in 2021.",
    ],
)
def test_prose_reads_as_it_is_typeset(text, line_end):
    assert claims(text.replace("\n", line_end), "d.tex") == [ROSE]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (r"M\"uller paid \$5 \& left --- in 1990--95.", "Müller paid $5 & left — in 1990–95."),
        (r"It ran \SIrange{5}{7}{\kilo\metre} daily.", "It ran 5 to 7 km daily."),
        (r"It held 10\textsuperscript{6} cells.", "It held 10^6 cells."),
        (r"It ran \verb|a%b$| 12 times.", "It ran a%b$ 12 times."),
        (r"She said ``it held $1{,}200$ cells.''", "She said “it held 1,200 cells.”"),
    ],
)
def test_symbols(text, reading):
    assert claims(text, "d.tex") == [reading]


def test_references_and_named_citations_keep_sentences_apart():
    text = r"Sales rose in Fig.~\ref{a}. Costs fell 3\%. \citet{k} found 12 cases."
    assert claims(text, "d.tex") == [
        "Sales rose in Fig. II.",
        "Costs fell 3%.",
        "The authors found 12 cases.",
    ]


@pytest.mark.parametrize(
    "slip",
    ["It cost $5.", r"\label{a", r"\cite{a", r"\[ x", r"\begin{equation} x", "$$ x", "a } b",
     r"\end{itemize}", r"\footnote{a", r"\section", r"\begin{tabular}{ll} a & b"],
)  # fmt: skip
def test_something_left_open_does_not_swallow_the_rest(slip):
    text = document(f"{slip}\n\nSo far. Revenue rose 12\\% in 2023.\n\nCosts fell $3$ points.")
    assert claims(text, "d.tex")[-2:] == [ROSE, "Costs fell 3 points."]


@pytest.mark.parametrize(
    ("citation", "links"),
    [
        (r"\cite{a, b}", [("a", None), ("b", None)]),
        (r"\citep*[see][p.~3]{a}", [("a", 3)]),
        (r"\autocite[12--14]{a}", [("a", 12)]),
        (r"\parencites[3]{a}[4]{b}", [("a", 3), ("b", 4)]),
        ("\\cite{a,% old\n b}", [("a", None), ("b", None)]),
        (r"\footnote{\texttt{a\_b.pdf}, p.~4.}", [("a_b.pdf", 4)]),
        (r"\footnote{\cite[2]{a}}", [("a", 2)]),
        (r"\href{run:a.pdf\#page=2}{here}", [("a.pdf", 2)]),
        (r"\nocite{a}", []),
    ],
)
def test_citations(citation, links):
    assert cited(rf"Sales rose 5\%{citation}. Costs fell 3\%.", "d.tex") == [links, []]


def test_a_table_keeps_its_columns():
    text = (
        r"\begin{tabular}{lrr}\toprule Bay & \multicolumn{2}{c}{Catch} \\ \cmidrule(lr){2-3}"
        r"\begin{tabular}{c}North\\Bay\end{tabular} & 1 & \textbf{2}\end{tabular}"
    )
    [grid] = read_draft(Path("d.tex"), text).markup.grids
    assert [cells for _, cells in grid] == [["Bay", "Catch", ""], ["North Bay", "1", "2"]]


@pytest.fixture
def paper(tmp_path):
    preamble = r"\input{setup}\input{glyphtounicode}\newcommand{\yr}{2023}"
    files = {
        "main.tex": document(
            r"Costs fell 3\%. \input{parts/one} \include{parts/two.tex}", preamble
        ),
        "setup.tex": r"\newcommand{\rise}{12}\addbibresource{refs.bib}",
        "parts/one.tex": r"Revenue rose \rise\% in \yr~\cite{results}. \input parts/two ",
        "parts/two.tex": r"Staff grew 4\%. \input{main} \input{plot.pgf}",
        "refs.bib": "@report{results, file = {r.txt}}",
        "r.txt": ROSE,
    }
    return write(tmp_path, files)


def test_parts_are_followed_once_and_share_macros_and_bibliography(paper):
    plan = prepare(Request(paper / "main.tex"))
    assert [(claim.path.name, claim.prose.text) for claim in plan.claims] == [
        ("main.tex", "Costs fell 3%."),
        ("one.tex", ROSE),
        ("two.tex", "Staff grew 4%."),
    ]
    assert (plan.evidence.sources, plan.problems) == ([paper / "r.txt"], ())


def test_a_part_in_the_editor_finds_its_main_file(paper):
    plan = prepare(Request(paper / "parts/one.tex", r"Sales rose \rise\% \cite{results}."))
    assert [claim.prose.text for claim in plan.claims] == ["Sales rose 12%."]
    assert plan.evidence.sources == [paper / "r.txt"]


@pytest.mark.parametrize("arithmetic_only", [False, True])
@pytest.mark.parametrize(("part", "code"), [("gone", "missing"), ("../out", "outside-project")])
def test_a_part_that_cannot_be_read_is_an_error(check, part, code, arithmetic_only):
    text = "% evidence: a.txt\n" + document(rf"Revenue rose 12\% in 2023. \input{{{part}}}")
    files = {"p/main.tex": text, "p/a.txt": ROSE, "out.tex": "Costs fell 3 points."}
    report = check(files, arithmetic_only=arithmetic_only)
    assert [problem.code for problem in report.problems] == [code]
    assert not report.complete
