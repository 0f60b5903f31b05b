"""Whatever is typed, each character of prose leads back to where it came from."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dac.drafts.draft import read_draft
from dac.findings import Span
from dac.text.links import files_named, link_to
from dac.text.prose import Prose

PLAIN = ["Zq", "Zq rose 77 in May.", " ", " ", "\n", "\n\n", "\r\n", "\r", "\t", "\f", "\u2028"]
PLAIN += ["😀", "é", "e\u0301", "ﬁ", "\u00ad", "\ud800", "\ue000", "\0", ". ", "- ", "---\n", "# "]
MARKDOWN = r"""* ** _ ~ ~~ ` ``` $ $$ [ ] ( ) ![ ](a.pdf) [^1] [^1]: ^[ [@k] @k [[ ]] | |-| > <b>
    </b> <sup> <div> <!-- --> &amp; \ \* %% == ::: {.a} {/* */} 2*3*4 a.pdf""".split()
LATEX = r"""{ } $ $$ % \% ~ & \\ [ ] \[ \] \( \) \ -- `` \emph{ \cite{k} \cite[ \citet{k}
    \footnote{ \section{ \item \SI{5}{\kg} \num \href{a.pdf}{ \url{ \verb| | \def\x \x
    \newcommand{\x}{ \" \&
    \begin{tabular}{l} \end{tabular} \begin{document} \end{document} \begin{align} \end{align}
    \begin{verbatim} \end{verbatim} \begin{ \end \input{ \caption \multicolumn{2}{c}{ \iffalse \fi
    \textsuperscript{ \ref{a}""".split()
ALPHABETS = {"d.txt": PLAIN, "d.md": PLAIN + MARKDOWN, "d.tex": PLAIN + LATEX}


@pytest.mark.parametrize("name", ALPHABETS)
@settings(max_examples=400)
@given(data=st.data())
def test_spans_map_back(name, data):
    text = "".join(data.draw(st.lists(st.sampled_from(ALPHABETS[name]), max_size=30)))
    draft = read_draft(Path(name), text)
    whole = Span(0, len(text))
    for block in draft.markup.blocks:
        for n, letter in enumerate(block.prose.text):
            origin = block.prose.origin(Span(n, n + 1))
            assert whole.contains(origin)
            if letter in "Zq7😀" and "\\x" not in text:  # A macro prints what stands elsewhere.
                assert letter in origin.of(text)
    for claim in draft.claims:
        assert claim.span.start < claim.span.end
        assert claim.span.contains(claim.prose.origin(Span(0, len(claim.prose))))
    for span in [item.span for item in [*draft.claims, *draft.skipped, *draft.citations]]:
        assert whole.contains(span)


WRAPPERS = {
    "d.txt": ["{}"],
    "d.md": ["{}", "**{}**", "[{}](a.pdf)", "<b>{}</b>", "{} [@k]", "=={}==", "[[n|{}]]"],
    "d.tex": ["{}", r"\emph{{{}}}", r"{{\bf {}}}", r"{}~\cite{{k}}", r"\href{{a.pdf}}{{{}}}"],
}


@pytest.mark.parametrize("name", WRAPPERS)
@given(data=st.data())
def test_each_word_of_a_sentence_is_found_exactly(name, data):
    word = st.sampled_from(["sales", "café", "😀x", "12", "日本", "3.5"])
    gap = st.sampled_from([" ", "  ", "\u00a0", " \f"])
    parts = data.draw(st.lists(st.tuples(gap, word, st.sampled_from(WRAPPERS[name])), min_size=1))
    text = "😀\r\n\r\nThey" + "".join(g + wrapper.format(w) for g, w, wrapper in parts) + " rose."
    [claim] = read_draft(Path(name), text).claims
    assert claim.prose.text == " ".join(["They", *(w for _, w, _ in parts), "rose."])
    at = len("They ")
    for _, expected, _ in parts:
        assert claim.prose.origin(Span(at, at + len(expected))).of(text) == expected
        at += len(expected) + 1


KEYS = st.lists(st.from_regex(r"[a-dA-Z]\w{0,6}([:_.-][a-z0-9]{1,4})?", fullmatch=True), min_size=1)


@given(KEYS.filter(lambda keys: len(keys) < 20), st.integers(1, 9999))
def test_every_cited_key_is_found(keys, page):
    markdown = "Sales rose 5% [see " + "; ".join(f"@{key}, p. {page}" for key in keys) + "]."
    latex = rf"Sales rose 5\% \citep[see][p.~{page}]{{{', '.join(keys)}}}."
    for name, text in (("d.md", markdown), ("d.tex", latex)):
        [claim] = read_draft(Path(name), text).claims
        assert claim.prose.text == "Sales rose 5%."
        assert {(link.target, link.page) for link in claim.links} == {(k, page) for k in keys}


@given(st.lists(st.sampled_from([*"a .:/#?%(\n", ".pdf", "p. 4", "http://", "file:", "www."])))
def test_any_note_or_address_gives_links_with_targets(parts):
    text = "".join(parts)
    links = [*files_named(text, Span(0, 1)), link_to(text, Span(0, 1))]
    assert all(link.target and link.page in (None, 4) for link in links if link)


@given(st.text("ab .", max_size=20), st.lists(st.tuples(st.integers(0, 20), st.integers(0, 5))))
def test_what_is_left_after_cuts_keeps_its_places(text, cuts):
    prose = Prose()
    prose.copy(text, Span(0, len(text)))
    spans = [Span(min(at, len(prose)), min(at + size, len(prose))) for at, size in cuts]
    kept = [c for n, c in enumerate(prose.text) if not any(a <= n < b for a, b in spans)]
    rest = prose.without(spans)
    assert rest.text == " ".join("".join(kept).split())
    for n, letter in enumerate(rest.text):
        assert rest.origin(Span(n, n + 1)).of(text)[0] == letter


@pytest.mark.parametrize(
    ("name", "text", "levels"),
    [
        ("d.md", "# Pier\n\nIt is long.\n\n### Lamps\n\nCost\n----", [1, 0, 3, 2]),
        ("d.txt", "Pier\n====\nIt is long.\n-----\n\nLamps\n-----\n\n### Cost", [1, 0, 2, 3]),
        ("d.tex", r"\section{Pier} It is long. \subsection*{Lamps}", [3, 0, 4]),
    ],
)
def test_headings_know_their_level(name, text, levels):
    assert [b.level for b in read_draft(Path(name), text).markup.blocks if b.prose] == levels
