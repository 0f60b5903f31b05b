from pathlib import Path

import pytest

from dac.evidence import readers
from dac.evidence.index import Index
from dac.evidence.source import Source
from dac.judges.exact.quotations import misquotes

SAID = (
    '"We can\'t reopen the pool this summer," the manager said, "because the roof is, um, unsafe. '
    'Nobody wants that more than I do."'
)


def faults(claim, said=SAID):
    source = Source(Path("s.txt"), "", readers.read(said.encode(), Path("s.txt")))
    return list(misquotes(claim, Index([source]).search(claim)[0]))


@pytest.mark.parametrize(
    "claim",
    [
        "“We can’t reopen the pool this summer,” the manager said.",
        'The manager said "we can\'t reopen the pool … because the roof is unsafe".',
        'The manager said: "We can\'t reopen [the lido] this summer."',
        '"We can\'t reopen the pool this summer because the roof is unsafe," she said.',
        "She said ‘the roof is unsafe. Nobody wants that more than I do.’",
        'The manager called the pool a "lost cause".',
    ],
)
def test_fair_quotations(claim):
    assert faults(claim) == []


@pytest.mark.parametrize(
    "words", ["ever reopen the pool this", "reopen the pool next", "reopen pool this"]
)
def test_one_word_added_changed_or_dropped(words):
    claim = f'"We can\'t {words} summer," the manager said.'
    [fault] = faults(claim)
    assert fault.fix.apply(claim) == '"We can\'t reopen the pool this summer," the manager said.'


def test_an_invented_quotation_has_no_fix():
    [fault] = faults('"The pool is closed for good, sadly," the manager said.')
    assert fault.fix is None


def test_house_style_is_no_misquotation():
    said = '"The colour of U.S. health care [12] changed," Jones explained, "by 5% in ten years."'
    claim = '"The color of US healthcare changed by 5 per cent in 10 years," Jones said.'
    assert faults(claim, said) == []
