import pytest
from hypothesis import given
from hypothesis import strategies as st

from dac.verify.clauses import split


@pytest.mark.parametrize(
    ("sentence", "clauses"),
    [
        ("Sales rose; profits fell.", ["Sales rose.", "profits fell."]),
        ("Sales rose 5%, but the dividend was cut.", ["Sales rose 5%.", "the dividend was cut."]),
        (
            "The mill opened in 1901 and closed in 1974.",
            ["The mill opened in 1901.", "The mill closed in 1974."],
        ),
        (
            "The mill was built in 1901 and demolished in 1974.",
            ["The mill was built in 1901.", "The mill was demolished in 1974."],
        ),
        (
            "The mill, which employed 1,200 people, closed in 1974.",
            ["The mill employed 1,200 people.", "The mill closed in 1974."],
        ),
        (
            "Although the mill closed, the town grew fast.",
            ["the mill closed.", "the town grew fast."],
        ),
    ],
)
def test_divided(sentence, clauses):
    assert [clause.text for clause in split(sentence)] == clauses


@pytest.mark.parametrize(
    "sentence",
    [
        "The mill made cotton, wool and silk.",
        "The study included smokers and retired nurses.",
        "Research and development costs rose.",
        "The owner denied that the mill was sold and closed in 1974.",
        "If the mill closes and the town shrinks, the school will go.",
        '"The mill opened and the town grew," she wrote.',
    ],
)
def test_left_whole(sentence):
    assert split(sentence) == []


WORDS = 'the mill Ann opened was closed and but which who Although 1901 , ; ( ) "'.split()


@given(st.lists(st.sampled_from(WORDS), max_size=20))
def test_a_clause_maps_back_to_its_own_words(words):
    sentence = " ".join(words).replace(" ,", ",").replace(" ;", ";")
    for clause in split(sentence):
        assert clause.text[clause.lead : -1] == clause.span.of(sentence)
