"""No word of a draft passes unread: it is in a claim, or it is skipped for a reason."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dac.drafts import unread
from dac.drafts.draft import read_draft
from dac.errors import DacError
from dac.verify.plan import Request, prepare
from support import run, write
from support.documents import cited, claims, w_paragraph, w_run, w_table, word_file

LAMPS = "The quay has 47 cranes."
# Wherever a sentence is put in one of these, it is a claim.
READ = {
    "d.md": [
        "{}", "- {}", "> {}", "## {}", "> [!NOTE] {}", "> [!WARNING]\n> {}", ">[!tip]- {}",
        "!!! note\n\n    {}", '!!! warning "Take care"\n    {}', '??? tip "{}"',
        '=== "Linux"\n\n    !!! note\n\n        {}', "```{{note}}\n{}\n```",
        "```{{admonition}} {}\n:class: tip\n```", "````{{tip}}\n```\nx\n```\n{}\n````",
        ":::{{note}}\n{}\n:::", ":::tip {}\n:::", "It is old.^[{}]", "It is old.[^a]\n\n[^a]: {}",
        "<details>\n{}\n</details>", "| a |\n|---|\n| {} |", "Please note that t{rest}",
        "# References\n\nMoss, A. (2019). Piers.\n\n**Appendix**\n\n{}",
    ],
    "d.mdx": [
        "{}", '<Tabs>\n  <TabItem value="a">\n\n    {}\n\n  </TabItem>\n</Tabs>',
        "import {{\n  Chart,\n  Map\n}} from './parts'\n\n{}", "<Note kind={{1}}>{}</Note>",
        "export const meta = {{\n  words: 'It has 9 parts.'\n}}\n\n{}",
    ],
    "d.txt": ["{}", "- {}", "Title\n=====\n{}", "In this section we show that t{rest}"],
    "d.tex": [
        "{}", r"\emph{{{}}}", r"It is old.\footnote{{{}}}", r"\begin{{quote}}{}\end{{quote}}",
        r"\newcommand{{\key}}[2][red]{{\textcolor{{#1}}{{#2}}}}\key{{{}}}", r"\abstract{{{}}}",
        r"\begin{{figure}}\caption{{{}}}\end{{figure}}",
    ],
}  # fmt: skip
# And in one of these it is skipped, with a warning if a reader would see the figure.
SKIPPED = {
    "d.md": [
        ("```\n{}\n```", "code", True), ("<!-- {} -->", "comment", False),
        ("![{}](a.png)", "image", True), ("~~{}~~", "struck", False),
        ("<pre>{}</pre>", "code", True), ("$$\n\\text{{{}}}\n$$", "maths", True),
        ('::: {{.callout title="{}"}}\n:::', "markup", True),
    ],
    "d.mdx": [("{{/* {} */}}", "comment", False), ("{{n}} say that t{rest}", "computed", True)],
    "d.txt": [("# dac: off\n{}\n# dac: on", "checking is off", True)],
    "d.tex": [
        ("% {}", "comment", False), (r"\title{{{}}}", "markup", True),
        (r"\iffalse {} \fi", "not typeset", True),
        (r"\begin{{verbatim}}{}\end{{verbatim}}", "code", True),
    ],
}  # fmt: skip


def filled(template, figure=47):
    sentence = f"The quay has {figure} cranes."
    return template.format(sentence, rest=sentence[1:])


def skipped(draft):
    return unread.described(draft, [*draft.skipped, *unread.rest(draft)])


def assert_all_accounted_for(draft):
    spans = [item.span for item in (*draft.claims, *skipped(draft))]
    lost = [
        c for n, c in enumerate(draft.text) if c.isalnum() and not any(a <= n < b for a, b in spans)
    ]
    assert not lost


@pytest.mark.parametrize(("name", "template"), [(n, t) for n in READ for t in READ[n]])
def test_a_sentence_is_read_wherever_it_stands(name, template):
    found = claims(filled(template), name)
    assert [claim for claim in found if claim != "It is old."] == [LAMPS]


@pytest.mark.parametrize("name", READ)
@settings(max_examples=150)
@given(data=st.data())
def test_each_figure_is_in_a_claim_or_skipped_for_its_reason(name, data):
    places = [(template, None, None) for template in READ[name]] + SKIPPED[name]
    chosen = data.draw(st.lists(st.sampled_from(places), min_size=1, max_size=6))
    parts = [filled(template, 500 + n) for n, (template, _, _) in enumerate(chosen)]
    draft = read_draft(Path(name), "\n\n".join(parts))
    assert_all_accounted_for(draft)
    for n, (_, reason, warns) in enumerate(chosen):
        figure = str(500 + n)
        assert any(figure in claim.prose.text for claim in draft.claims) == (reason is None)
        held = [(s.reason, s.figures) for s in skipped(draft) if figure in s.span.of(draft.text)]
        assert held == ([(reason, warns)] if reason else [])


WORD = [
    w_paragraph,
    lambda text: w_paragraph(text[:-1] + "?"),
    lambda text: w_table(["Quay", "Cranes"], ["North", text.split()[3]]),
    lambda text: w_paragraph('<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>', text[:-1]),
    lambda text: w_paragraph(f"<w:ins>{w_run(text)}</w:ins>"),
    lambda text: f"<w:sdt><w:sdtContent>{w_paragraph(text)}</w:sdtContent></w:sdt>",
]


@settings(max_examples=30)
@given(st.lists(st.sampled_from(WORD), min_size=1, max_size=6))
def test_each_figure_of_a_word_draft_is_in_a_claim_or_warned_of(tmp_path_factory, makers):
    body = "".join(make(filled("{}", 500 + n)) for n, make in enumerate(makers))
    draft = read_draft(write(tmp_path_factory.mktemp("w"), {"d.docx": word_file(body)}) / "d.docx")
    assert_all_accounted_for(draft)
    warned = [item.span.of(draft.text) for item in skipped(draft) if item.figures]
    texts = [claim.prose.text for claim in draft.claims] + warned
    assert all(any(str(500 + n) in text for text in texts) for n in range(len(makers)))


@pytest.mark.parametrize(
    ("name", "opening"),
    [("d.md", "<!--"), ("d.md", "```"), ("d.md", "~~~~"), ("d.md", "<script>"),
     ("d.tex", r"\iffalse"), ("d.tex", r"\begin{comment}"), ("d.tex", r"\begin{verbatim}")],
)  # fmt: skip
def test_what_never_closes_hides_nothing_and_is_named(name, opening):
    draft = read_draft(Path(name), f"It is old.\n\n{opening}\n\n{LAMPS}")
    assert draft.claims[-1].prose.text == LAMPS
    assert [problem.message.split(" is never")[0] for problem in draft.problems] == [opening]


@pytest.mark.parametrize(
    "text",
    ["It has `r nrow(x)` cranes.", "It has `{python} n` cranes.", "It has {{< var n >}} cranes."],
)
def test_a_figure_that_is_computed_is_not_judged(text):
    draft = read_draft(Path("d.qmd"), f"{text} {LAMPS}")
    assert [item.reason for item in draft.skipped] == ["computed"]
    assert [claim.prose.text for claim in draft.claims] == [LAMPS]


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("As @fig-quay shows, the quay has 47 cranes.", LAMPS),
        ("The quay has 47 cranes (see @tbl-2).", LAMPS),
        ("@Tbl-quays lists 47 cranes.", "The table lists 47 cranes."),
        ("The quay has 47 cranes.<sup>8,9</sup>", LAMPS),
        ("The quay opened in 1987<sup>8,9</sup>.", "The quay opened in 1987."),
    ],
)
def test_cross_references_and_raised_marks_stay_out_of_claims(text, claim):
    assert claims(text, "d.qmd") == [claim]


@pytest.mark.parametrize(
    "text",
    [
        r"\newcommand{\count}[2]{#1 has #2 cranes}\count{The quay}{47}.",
        r"\newcommand{\count}[2]{#2 has #1 cranes}\count{47}{The quay}.",
        r"\def\n#1{#1 cranes}\newcommand\m[1][47]{\n{#1}}The quay has \m.",
        r"\NewDocumentCommand{\n}{m}{#1 cranes}\newcommand{\cut}[1]{}The quay has \cut{9 }\n{47}.",
        r"The quay has 47 cranes.\textsuperscript{8,9}",
    ],
)
def test_macros_with_parameters_are_expanded(text):
    assert claims(text, "d.tex") == [LAMPS]


@pytest.mark.parametrize(
    "citation",
    [r"\cite<see>[p. 3]{k}", r"\mine{k}{3}", r"\same[p.~3]{k}", r"\alias[3]{k}", r"\it",
     r"\onlinecite[3]{k}"],
)  # fmt: skip
def test_macros_that_wrap_a_citation_cite(citation):
    text = (
        r"\newcommand{\mine}[2]{\citep[p.~#2]{#1}}\newcommand{\same}{\citep}\let\alias\cite "
        rf"\newcommand{{\it}}{{\cite[3]{{k}}}}The quay has 47 cranes {citation}."
    )
    assert (claims(text, "d.tex"), cited(text, "d.tex")) == ([LAMPS], [[("k", 3)]])


def test_a_macro_that_doubles_itself_is_refused():
    with pytest.raises(DacError, match="grows without end"):
        claims(r"\def\a#1{" + r"\a{#1#1}" * 20 + r"}\a{x}", "d.tex")


def test_a_wrong_figure_in_an_argument_is_fixed_there(check):
    text = "\\input{defs}\nThe quay has \\many{74}."
    files = {
        "d.tex": text,
        "defs.tex": r"\newcommand{\many}[1]{#1 cranes}",
        "d.evidence/a.txt": LAMPS,
    }
    [finding] = check(files).findings
    assert finding.fix.apply(text) == text.replace("74", "47")


def test_imported_parts_and_an_abstract_in_the_preamble_are_read(tmp_path):
    main = (
        r"\documentclass{a}\abstract{It has 1 quay.}\begin{document}\import{parts/}{one}"
        r"\input{v1.2}\input{table.txt}\input{sec.3}\end{document}"
    )
    files = {
        "m.tex": main,
        "parts/one.tex": r"It has 2 quays. \subimport{more}{two}",
        "parts/more/two.tex": "It has 3 quays.",
        "v1.2.tex": "It has 4 quays.",
        "table.txt": r"It has \textbf{5} quays.",
        "m.evidence/a.txt": LAMPS,
    }
    plan = prepare(Request(write(tmp_path, files) / "m.tex"))
    assert [claim.prose.text[7] for claim in plan.claims] == list("12345")
    assert [(p.code, p.path.name) for p in plan.problems] == [("missing", "sec.3.tex")]


def test_the_summary_says_what_was_skipped_and_warns_of_figures(tmp_path):
    text = f"# Quays in 2023\n\n{LAMPS}\n\nDid it have 52 cranes?\n\n<!-- It had 9. -->\n"
    write(tmp_path, {"~d.md": text, "~d.evidence/a.txt": LAMPS})
    result = run("check", ".", cwd=tmp_path, scripted=True)
    assert result.stdout.splitlines()[-1] == (
        "1 claim in 1 draft: 1 supported. Skipped: heading (1), question (1), comment (1). "
        "Warning: figures were skipped at ~d.md:5."
    )
