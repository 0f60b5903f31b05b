"""The chat model is asked only about what the local judge leaves unsure."""

from dataclasses import replace

import pytest

from dac import Verdict
from dac.judges.local import judge as local
from dac.judges.local.policy import Outcome
from support.chat_server import opinion

pytestmark = pytest.mark.usefixtures("model")

LOG = "The ferry carried 120 people in May. The crew thought the season a quiet one."
SURE, UNSURE = "In May the ferry carried 120 people.", "The crew found the season dull."


@pytest.fixture
def second(judged, monkeypatch):
    """With the real model, but which claim it is unsure of is fixed, as that may change."""
    word = local.word

    def unsure_of_one(measured, *rest):
        return replace(word(measured, *rest), unsure=measured.premise.statement.text == UNSURE)

    monkeypatch.setattr(local, "word", unsure_of_one)
    return lambda: judged(f"{SURE}\n\n{UNSURE}", LOG, judge="local", second_opinion=True)


def test_only_the_unsure_claim_is_sent_and_the_finding_says_who_ruled(server, second):
    server.answer = lambda _: opinion("supported", "The crew thought the season a quiet one.")
    sure, unsure = second().findings
    assert [(f.judge, f.verdict) for f in (sure, unsure)] == [
        ("local", "supported"),
        ("openai", "supported"),
    ]
    assert "The chat model ruled" in unsure.message
    [request] = server.requests
    assert UNSURE in str(request) and "a quiet one" in str(request) and SURE not in str(request)


def test_a_second_opinion_that_fails_is_no_pass(server, second):
    server.answer = lambda _: "I would rather not."
    report = second()
    assert [f.verdict for f in report.findings] == ["supported", "unchecked"]
    assert not report.complete


@pytest.mark.parametrize(
    ("verdict", "confidence", "unsure"),
    [("supported", 0.95, False), ("unsupported", 0.55, True), ("doubtful", 0.85, True)],
)
def test_what_counts_as_unsure(verdict, confidence, unsure):
    assert Outcome(Verdict(verdict), confidence).unsure is unsure
