from pathlib import Path

import pytest

from dac.drafts.draft import read_draft
from support.documents import claims


@pytest.mark.parametrize("name", ["draft.md", "draft.txt"])
@pytest.mark.parametrize(
    "marked",
    [
        "Smith et al. (2021) found 12 cases. |Jones found 9.",
        "As Fig. 3 shows, sales rose. |They fell later.",
        "It falls under 28 U. S. C. §158(a). |Prices rose in the U.S. |Wages did not rise.",
        "Officers in the U.S. Marines did not agree. |He served in the U.S. Navy for a year.",
        "The U.S. economy grew 2%. |It slowed in the U.S. |The cause is unknown.",
        "Dr. Ruiz paid $3.5 m. for it. |She sold it.",
        "Sales rose 5%.[1] |Costs fell 3%.",
        "Sales rose in May.² |Costs fell 3%.",
        "She said, “It is done.” |Nobody agreed with her.",
    ],
)
def test_sentences_split_as_a_reader_would(marked, name):
    draft = read_draft(Path(name), marked.replace("|", ""))
    assert [claim.span.of(draft.text) for claim in draft.claims] == marked.split(" |")


@pytest.mark.parametrize("name", ["draft.md", "draft.txt"])
def test_wrapped_lines_join_and_list_items_do_not(name):
    text = "The council opened the bridge in\nMarch 2021 after a vote.\n\n"
    text += "- Sales rose 5% in May\n- Costs fell 3% in June\n"
    assert claims(text, name) == [
        "The council opened the bridge in March 2021 after a vote.",
        "Sales rose 5% in May",
        "Costs fell 3% in June",
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Did revenue rise in 2023?", "question"),
        ("# Results for 2023", "heading"),
        ("| Region |\n|---|", "table cell"),
        ("By the desk", "fragment"),
        ("In this section we describe the method.", "signposting"),
        ("I think the plan is a poor one.", "opinion"),
        ("[^1]: See results.pdf for the 2023 figures.", "citation"),
        ("Source: [the annual report for 2023](a.pdf).", "citation"),
        ("# References\n\nRuiz, A. Oysters of the north. 2020.", "citation"),
    ],
)
def test_what_is_not_a_claim_is_listed_with_its_reason(text, reason):
    draft = read_draft(Path("d.md"), text)
    assert not draft.claims
    assert draft.skipped[-1].reason == reason


def test_claims_stand_in_headings_cells_and_notes_and_after_the_references():
    text = (
        "# Revenue rose 12% in 2023\n\n| a |\n|---|\n| The plant closed in May. |\n\n"
        "[^1]: The audit took nine weeks.\n\n# References\n\n# Appendix\n\nCosts fell 3%."
    )
    assert len(claims(text)) == 4


@pytest.mark.parametrize(
    ("name", "comment"),
    [("d.md", "<!-- {} -->"), ("d.md", "%% {} %%"), ("d.mdx", "{{/* {} */}}"),
     ("d.tex", "% {}"), ("d.txt", "# {}")],
)  # fmt: skip
def test_checking_can_be_turned_off_and_on(name, comment):
    off, on = comment.format("dac: off"), comment.format("dac: on")
    parts = ["It was 1.", off, "It was 2.", on, "It was 3.", off, "It was 4."]
    draft = read_draft(Path(name), "\n\n".join(parts))
    assert [claim.prose.text for claim in draft.claims] == ["It was 1.", "It was 3."]
    assert [item.reason for item in draft.skipped] == ["checking is off"] * 2


def test_a_pronoun_leans_on_the_sentence_with_the_name():
    draft = read_draft(Path("d.md"), "Ruiz led it. She left in May. She came back. Costs fell 3%.")
    assert [claim.context for claim in draft.claims] == ["", "Ruiz led it.", "Ruiz led it.", ""]


@pytest.mark.parametrize(
    "text",
    [
        "The study enrolled 99 people.",
        "Most of them were nurses.",
        "Costs also fell in May.",
        "By June that figure had doubled.",
        "In the end they left.",
    ],
)
def test_a_sentence_that_points_back_is_given_the_one_before(text):
    draft = read_draft(Path("d.md"), f"Sales rose. Ruiz led a trial [3]. {text}")
    assert draft.claims[-1].context == "Ruiz led a trial."


@pytest.mark.parametrize(
    "text",
    ["The study of Leith took a year.", "The quay has 14 cranes.", "Then Holt sold his yard."],
)
def test_a_sentence_that_stands_alone_is_given_nothing(text):
    assert read_draft(Path("d.md"), f"Ruiz led a trial. {text}").claims[-1].context == ""


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Please note that the quay has 14 cranes.", "The quay has 14 cranes."),
        ("In this section we show that costs fell.", "Costs fell."),
        ("I think the quay has 14 cranes.", "The quay has 14 cranes."),
        ("In this section we describe the twelve cranes.", None),
        ("Thank you for the grant that Leith gave us.", None),
        ("We hope to repeat the “best year ever”.", None),
        ("Ruiz replied, “Who pays?”", None),
        ("Please bring a permit to the gate.", None),
    ],
)
def test_framing_hides_no_statement(text, claim):
    assert claims(text) == [claim or text]
