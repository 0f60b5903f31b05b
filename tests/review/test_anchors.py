"""Each case marks the approved sentence with ✓, and in the edited draft where it should hold."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dac.drafts.draft import read_draft
from dac.findings import Span
from dac.review.anchors import CHANGED, Anchors

A, B = "Sales rose 5% in the north.", "Sales rose 5% in the south."
EDITED = "Sales rose 6% in the north."
W, X, Y, Z = "Boats are built here.", "Ten people quit.", "The yard floods often.", "Rent is due."


def anchors(text, name="draft.md"):
    return Anchors(read_draft(Path(name), text.replace("✓", "")))


def marked(text, name="draft.md"):
    at = text.index("✓")
    return anchors(text, name).at(Span(at, at + 1))


def follow(before, after, name="draft.md"):
    return anchors(after, name).find(anchors(before, name).anchor(marked(before, name)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{X} ✓{A} {Y}", f"{Y}\n\n# New\n\n✓{A} {W}\n\n{X}"),
        (f"{X} ✓{A}", f"{X}\r\n✓Sales **rose** 5%\r\nin the north."),
        (f"{X} ✓{A} {Y} {B} {Z}", f"{X} {B} {Y} ✓{A} {Z}"),
        (f"✓{A} {B} {X}", f"{B} {X} ✓{A}"),
        (f"{X} ✓{A} {Y}", f"{W} {A} {Z} {X} ✓{A} {Y}"),
        (f"{X} ✓{A} {Y} {B} {Z}", f"{X} ✓{A} {Y} {A} {Z}"),
        (f"{X} {A} {Y}\n\n{W} ✓{A} {Z}", f"{W} ✓{A} {Z}\n\n{X} {A} {Y}"),
        (f"{X} {A} {Y}\n\n{W} ✓{A} {Z}", f"{X} {EDITED} {Y}\n\n{W} ✓{A} {Z}"),
        (f"{A} {A} ✓{A} {A} {A}", f"\n\n{A} {A} ✓{A} {A} {A}"),
        (f"{X} ✓It grew by 5%.", f"{W}\n\n{X} ✓It grew by 5%."),
        ("Intro here.\n\n$$✓2 + 2 = 5$$", "$$✓2 + 2 = 5$$\n\nIntro here."),
    ],
)
def test_it_follows_its_sentence(before, after):
    assert follow(before, after) == (marked(after), None)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"✓{A} {B}", f"{EDITED} {B}"),
        (f"✓{A} {B}", B),
        (f"✓{A} {B}", f"{B} {B}"),
        (f"✓{A} {A}", f"{EDITED} {A}"),
        (f"{X} ✓{A} {A} {Y}", f"{X} {A} {Y}"),
        (f"{X} {A} ✓{A} {Y}", f"{X} {A} {Y}"),
        (f"# North\n\n✓{A}\n\n# South\n\n{A}", f"# North\n\n# South\n\n{A}"),
        (f"{X} ✓{A} {Y} {B} {Z}", f"{X} {EDITED} {Y} {A} {Z}"),
        (f"{X} ✓{A} {Y}", f"{X} {EDITED} {Y} {W} {A}"),
        (f"{X} ✓{A} {Y}", f"{X} {A} {A} {Y}"),
        (f"{X} ✓It grew by 5%.", f"{W} It grew by 5%."),
        ("✓Sales [rose](a.pdf) by 5%.", "Sales [rose](b.pdf) by 5%."),
        ("✓Sales rose by 5%.", "Sales rose by -5%."),
        ("✓Sales rose by 5%.", "Sales rose by 5%?"),
    ],
)
def test_it_lapses_and_takes_no_look_alike(before, after):
    assert follow(before, after).lapsed


def test_a_lapse_is_shown_on_what_the_sentence_became_and_not_on_its_look_alike():
    after = f"{B} {X}\n\n✓{EDITED}"
    assert follow(f"✓{A} {B} {X}", after) == (marked(after), CHANGED)
    assert follow(f"✓{A} {B} {X}", f"{B} {X}").sentence is None


def test_a_latex_footnote_and_the_sentence_around_it_are_kept_apart():
    text = r"Sales rose\footnote{The audit ended in May 2023.} by 5\% in the north."
    assert [s.text for s in anchors(text, "a.tex").sentences] == [
        "Sales rose by 5% in the north.",
        "The audit ended in May 2023.",
    ]
    assert marked(text.replace("audit", "✓audit"), "a.tex").text.startswith("The audit")


drafts = st.lists(st.sampled_from([A, B, W, X, Y]), min_size=1, max_size=8)


def decided(sentences, data):
    n = data.draw(st.integers(0, len(sentences) - 1))
    before = anchors(" ".join(sentences))
    return n, before.anchor(before.sentences[n])


@given(drafts, st.data())
def test_in_an_unchanged_draft_it_finds_the_very_sentence(sentences, data):
    n, anchor = decided(sentences, data)
    after = anchors("\n\n".join(sentences))
    assert after.find(anchor) == (after.sentences[n], None)


@given(drafts, st.sampled_from([EDITED, Z]), st.data())
def test_editing_its_sentence_always_lapses_it(sentences, new, data):
    n, anchor = decided(sentences, data)
    assert anchors(" ".join([*sentences[:n], new, *sentences[n + 1 :]])).find(anchor).lapsed


@given(drafts, st.data())
def test_editing_another_sentence_never_moves_it(sentences, data):
    n, anchor = decided(sentences, data)
    m = data.draw(st.integers(0, len(sentences)).filter(lambda m: m != n))
    after = anchors(" ".join([*sentences[:m], Z, *sentences[m + 1 :]]))
    found = after.find(anchor)
    assert found.lapsed or found.sentence is after.sentences[n]


@given(st.permutations([A, B, EDITED, W, X, Y]), st.integers(0, 5))
def test_a_sentence_that_occurs_once_is_followed_through_any_reordering(order, n):
    before = anchors(" ".join([A, B, EDITED, W, X, Y]))
    found = anchors(" ".join(order)).find(before.anchor(before.sentences[n]))
    assert (found.sentence.text, found.lapsed) == (before.sentences[n].text, None)
