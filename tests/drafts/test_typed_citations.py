"""Citations that are typed as text stay out of claims, and ordinary brackets stay in."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dac.drafts import references
from dac.drafts.draft import read_draft
from dac.findings import Span
from support.documents import claims

LAMPS = "The quay has 14 cranes"


def only(text):
    [claim] = read_draft(Path("d.md"), text).claims
    return claim


@pytest.mark.parametrize(
    ("citation", "targets"),
    [
        (" (Holt, 2019)", ["Holt 2019"]),
        (" (Holt 2019a: 45)", ["Holt 2019a"]),
        (" (Holt et al., 2019, pp. 4–6)", ["Holt et al. 2019"]),
        (" (Holt & Núñez, 2019; van der Berg, n.d.)", ["Holt & Núñez 2019", "van der Berg n.d."]),
        (" (see, e.g., Holt, O'Neill and Wu, 2011)", ["Holt, O'Neill and Wu 2011"]),
        (" (Holt 2018, 2019, Wu 2020)", ["Holt 2018", "Holt 2019", "Wu 2020"]),
        (" (U.S. Bureau of Harbours, 2020)", ["U.S. Bureau of Harbours 2020"]),
        (" (WHO, 2020)", ["WHO 2020"]),
        (" (May et al., 2020)", ["May et al. 2020"]),
        (" [Holt 2019]", ["Holt 2019"]),
        (" (Source: Harbour Board)", ["Harbour Board"]),
        (" [3]", ["3"]),
        ("[4, 7–9]", ["4", "7", "8", "9"]),
        (" [1], [3]–[5]", ["1", "3", "4", "5"]),
        (" [3, p. 12]", ["3"]),
        ("³", ["3"]),
        ("¹²,¹⁴⁻¹⁵", ["12", "14", "15"]),
        (" (p. 4)", []),
        (" (ibid., pp. 4–5)", []),
        (" (see Table 2)", []),
        (" (slip op. at 3)", []),
        (" (dissent at 5–6)", []),
        (" (Tr. 12:3–9)", []),
        (" (Holt Decl. ¶ 12; Ex. B at 4)", []),
        (" (Holt v. Port of Leith, 512 U.S. 101, 110 (1994))", []),
        (" (17 U.S.C. § 106(4))", []),
        (" ([example.com](https://example.com/a))", ["https://example.com/a"]),
    ],
)
@pytest.mark.parametrize("form", ["{}{}. Costs fell 3%.", "{}.{} Costs fell 3%."])
def test_a_citation_is_set_apart(form, citation, targets):
    text = form.format(LAMPS, citation)
    first, second = read_draft(Path("d.md"), text).claims
    assert (first.prose.text, [link.target for link in first.links]) == (f"{LAMPS}.", targets)
    assert first.span.of(text) == text.removesuffix(" Costs fell 3%.")
    assert (second.prose.text, second.links) == ("Costs fell 3%.", ())


@pytest.mark.parametrize(
    "text",
    [
        "The share was 15% (up from 12% in 2019).",
        "The quay closed (March 2020).",
        "The quay closed (Leith, March 2020).",
        "Sales peaked (Q3 2019) and fell (FY 2020).",
        "Sales rose (Since 2019) and fell (2020).",
        "The index fell (closing at 5).",
        "It ran on one system (Windows 11).",
        "The effect was small (P = 0.41; n = 2019).",
        "Hurricane Katrina (2005) flooded the quay.",
        "Casablanca (1942) won three awards.",
        "Romeo and Juliet (1597) is set in Verona.",
        "Holt and colleagues left the firm in May.",
        "The median stay was 5 days [3–7].",
        "The gain was 9 points, 95% CI [4, 7].",
        "Scores lie in [0, 1].",
        "The yard covers 40 m², 3 miles² or 10⁶ cells, with R² of 0.4 at 2 s⁻¹.",
        "The lab measured ¹⁴C and Ca²⁺.",
        "The value `row[3]` is 12.",
        "In 2019, 12 U.S. 500 firms left.",
    ],
)
def test_other_brackets_and_raised_numbers_stay(text):
    claim = only(text)
    assert (claim.prose.text, claim.links) == (text.replace("`", ""), ())


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("Holt et al. (2019) describe 14 cranes.", "The authors describe 14 cranes."),
        ("Holt (2019, p. 4) counts 14 cranes.", "The author counts 14 cranes."),
        ("However, Holt and Wu (2019) found 14.", "However, the authors found 14."),
        ("Similarly, Holt and Wu (2019) found 14.", "Similarly, the authors found 14."),
        ("According to Holt (2019), it has 14.", "According to the author, it has 14."),
        ("Holt et al.'s (2019) count was 14.", "The authors' count was 14."),
        ("Holt et al. [3] counted 14 cranes.", "The authors counted 14 cranes."),
        ("Holt and colleagues counted 14 [3].", "The authors counted 14."),
        ("The Harbour Board (2020) reports 14.", "The Harbour Board reports 14."),
        ("According to the Port of Leith (2020), 14.", "According to the Port of Leith, 14."),
        ("In [3], 14 cranes are listed.", "In the study, 14 cranes are listed."),
        ("[3] lists 14 cranes.", "The study lists 14 cranes."),
        ("Most are old (52%; Holt, 2019).", "Most are old (52%)."),
        ("Most are old (Holt, 2019; 52%).", "Most are old (52%)."),
        ("The quay closed in 1987⁸.", "The quay closed in 1987."),
        ("In Holt v. Wu, 512 F.3d 101, 110 (2d Cir. 1994), it won.", "In Holt v. Wu, it won."),
        ("The port won. See Holt v. Wu, 512 U.S. 101 (1994).", "The port won."),
        ("The port won. Id. at 5.", "The port won."),
        ("The quay has 14 cranes [1].\n\n[1]: a.pdf", "The quay has 14 cranes."),
    ],
)
def test_the_sentence_still_reads(text, prose):
    assert only(text).prose.text == prose


def test_the_reference_list_settles_what_else_might_be_a_title():
    text = (
        "Holt (2019) walked the quay. It has 14 cranes (Holt 45).\n\n# References\n\nHolt, A. 2019."
    )
    assert claims(text) == ["The author walked the quay.", "It has 14 cranes."]


def test_a_pin_gives_the_page():
    assert [link.page for link in only(f"{LAMPS} (Holt, 2019, p. 4) [2, p. 7].").links] == [4, 7]


PIECES = ["Holt et al. (2019)", "(Wu, 2020)", "[3]", "cranes²", "41", "rose.", "(", ")", ";", "*a*",
          "Id. at 5.", "Please note that", "`[1]`", "\n\n", "([source](a.pdf))", "In"]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_offsets_stay_true_and_the_block_is_untouched(text):
    draft = read_draft(Path("d.md"), text)
    before = [block.prose.text for block in draft.markup.blocks]
    for claim in draft.claims:
        assert claim.span.contains(claim.prose.origin(Span(0, len(claim.prose))))
        if (at := claim.prose.text.find("41")) >= 0:
            assert claim.prose.origin(Span(at, at + 2)).of(text) == "41"
    assert [block.prose.text for block in draft.markup.blocks] == before


@pytest.mark.parametrize("title", ["**Appendix**", "Appendix A: costs in 2020", "__Cost tables__"])
def test_a_line_that_looks_like_a_heading_ends_the_references(title):
    text = f"# References\n\nHolt, A. Quays. 2019.\n\n{title}\n\nCosts fell 3%."
    assert claims(text)[-1:] == ["Costs fell 3%."]


@pytest.mark.parametrize(
    "listed",
    [
        "## 7. References\n\n1. Holt A. Quays. 2019.\n2. Wu B. Cranes. 2020.",
        "**References**\n\n[1] Holt A. Quays. 2019.\n[2] Wu B. Cranes. 2020.",
        "[1] Holt A. Quays. 2019.\n\n[2] Wu B. Cranes. 2020.",
    ],
)
def test_entries_have_their_numbers(listed):
    found = references.entries(read_draft(Path("d.md"), f"{LAMPS}.\n\n{listed}").markup.blocks)
    assert [(entry.number, entry.text) for entry in found] == [
        ("1", "Holt A. Quays. 2019."),
        ("2", "Wu B. Cranes. 2020."),
    ]
