from hashlib import sha256

import pytest

from dac.experiments.cases import Case, Pair, pairs
from dac.experiments.metrics import classification, exactness, verdicts_by_label
from dac.experiments.runner import Outcome
from dac.experiments.sampling import choose

FAILURE = Outcome(error="No reply.")


def labelled(*rows, group=None):
    """Cases and outcomes from rows of count, label, answer and perhaps domain."""
    cases, outcomes = [], []
    for count, label, answer, *domain in rows:
        for _ in range(count):
            id = str(len(cases))
            fields = {"label": label, "domain": "".join(domain), "evidence": "", "draft": ""}
            cases.append(Case(id=id, group=group(len(cases)) if group else id, **fields))
            outcomes.append(Outcome(answer) if isinstance(answer, str) else answer)
    return cases, outcomes


def values(scores):
    return {name: score.value for name, score in scores.items()}


def test_scores_worked_by_hand():
    run = labelled(
        (6, "inconsistent", "contradicted"),
        (4, "inconsistent", "supported"),
        (2, "supported", "contradicted"),
        (18, "supported", "supported"),
    )
    assert values(classification(*run)) == pytest.approx(
        {
            "accuracy": 0.8,
            "balanced_accuracy": 0.75,
            "precision": 0.75,
            "recall": 0.6,
            "f1": 2 / 3,
            "g_mean": 0.45**0.5,
        }
    )


@pytest.mark.parametrize(
    ("positive", "recall"), [("not-supported", 0.8), ("flagged", 0.4), ("contradicted", 0.2)]
)
def test_the_rule_decides_which_verdicts_find_a_fault(positive, recall):
    answers = ["contradicted", "doubtful", "unsupported", "no claim", "supported"]
    run = labelled(*((1, "contradicted", answer) for answer in answers))
    assert classification(*run, positive)["recall"].value == recall


def test_a_failed_case_is_wrong_whatever_its_label():
    run = labelled((1, "supported", FAILURE), (1, "contradicted", FAILURE))
    assert set(values(classification(*run)).values()) == {0}
    assert verdicts_by_label(*run) == {"contradicted": {"failed": 1}, "supported": {"failed": 1}}


def test_balanced_accuracy_weighs_domains_alike():
    run = labelled(
        (9, "supported", "supported", "large"),
        (9, "inconsistent", "doubtful", "large"),
        (1, "supported", "supported", "small"),
        (1, "inconsistent", "supported", "small"),
    )
    assert classification(*run)["balanced_accuracy"].value == 0.75


def test_what_is_undefined_has_no_value():
    scores = values(classification(*labelled((3, "supported", "supported"))))
    assert scores == dict.fromkeys(scores) | {"accuracy": 1}


def test_intervals_match_theory_and_widen_when_cases_share_groups():
    rows = (200, "supported", "supported"), (200, "supported", "doubtful")
    apart = classification(*labelled(*rows))["accuracy"]
    assert (apart.low, apart.high) == pytest.approx((0.451, 0.549), abs=0.006)
    grouped = classification(*labelled(*rows, group=lambda n: str(n // 16)))["accuracy"]
    assert grouped.high - grouped.low == pytest.approx(4 * 0.098, abs=0.05)
    assert classification(*labelled(*rows, group=lambda _: "one"))["accuracy"].low is None


def test_edit_distance_counts_a_failure_as_every_digit_missing():
    three = [Pair(id=id, group=id, a=111, b=111) for id in "abc"]
    scores = exactness(three, [Outcome("12321"), Outcome("1221"), FAILURE])
    assert values(scores) == pytest.approx({"accuracy": 1 / 3, "edit_distance": 2})


def test_the_pairs_are_seeded():
    assert pairs(0) == pairs(0) != pairs(1)
    assert len({pair.id for pair in pairs()}) == 200
    assert all(10_000 <= n <= 99_999 for pair in pairs() for n in (pair.a, pair.b))


def test_samples_nest_and_ignore_the_order_of_the_file():
    cases, _ = labelled((50, "supported", ""))
    first = min(cases, key=lambda case: sha256(f"0:{case.id}".encode()).hexdigest())
    assert choose(cases, sample=1) == [first]
    assert choose(cases, sample=20)[:5] == choose(cases[::-1], sample=5)
    assert choose(cases, sample=5, seed=1) != choose(cases, sample=5)


def test_halves_share_no_group():
    cases, _ = labelled((60, "supported", ""), group=lambda n: f"g{n // 3}")
    dev, test = choose(cases, "dev"), choose(cases, "test")
    assert len(dev) + len(test) == 60
    for half, parity in (dev, 0), (test, 1):
        assert {int(sha256(case.group.encode()).hexdigest(), 16) % 2 for case in half} == {parity}
