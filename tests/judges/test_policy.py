"""The policy is a pure function of signals, so no model is needed here."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dac.judges.local.policy import chances, decide
from dac.judges.local.signals import Signals
from dac.models import manifest

LARGE, PLAIN = manifest.load("large"), manifest.load("plain")
FOUND = Signals(relevance=7, words_in_passage=0.8, words_in_source=1, framing=-7, specific=1)
RIGHT = replace(FOUND, entailment=6, contradiction=-8, support=5, conflict=-5, fault=-3)
WRONG = replace(FOUND, entailment=-8, contradiction=6, support=-6, conflict=5, fault=4)
SILENT = Signals(entailment=-7, contradiction=-6, support=-4, conflict=-4, relevance=-9, framing=-4)
FRAMING = replace(SILENT, framing=5)

ODDS = st.floats(-10, 10)
ANY = st.builds(
    Signals, entailment=ODDS, contradiction=ODDS, support=ODDS, conflict=ODDS, fault=ODDS,
    framing=ODDS, relevance=ODDS, mended=st.none() | ODDS,
)  # fmt: skip


@pytest.mark.parametrize("fitted", [LARGE, PLAIN], ids=["heads", "plain"])
def test_plain_cases(fitted):
    verdicts = [decide(signals, fitted).verdict for signals in (RIGHT, WRONG, SILENT)]
    assert verdicts == ["supported", "contradicted", "unsupported"]


def test_only_a_model_with_heads_skips_framing():
    assert (decide(FRAMING, LARGE).framing, decide(FRAMING, PLAIN).framing) == (True, False)


@given(ANY)
def test_a_figure_date_name_or_quotation_is_never_skipped(signals):
    assert not decide(replace(signals, specific=1), LARGE).framing


@given(ANY, st.sampled_from(["figure_unfounded", "quotation_missing", "quotation_altered"]))
def test_what_code_finds_wanting_never_passes(signals, name):
    assert decide(replace(signals, **{name: 1}), LARGE).verdict != "supported"


@given(ANY)
def test_an_unsure_cell_gives_neither_red_nor_supported(signals):
    assert decide(replace(signals, unsure_cell=1), LARGE).verdict in ("doubtful", "unsupported")


def test_a_figure_read_by_ocr_is_at_most_doubtful():
    assert decide(replace(WRONG, ocr=1, mended=5), LARGE).verdict == "doubtful"


@pytest.mark.parametrize("name", ["subject_unknown", "name_unknown", "other_period"])
def test_another_subject_or_period_is_red_only_if_a_fix_mends_it(name):
    elsewhere = replace(WRONG, **{name: 1})
    assert decide(elsewhere, LARGE).verdict != "contradicted"
    assert decide(replace(elsewhere, mended=0.5), LARGE).verdict != "contradicted"
    assert decide(replace(elsewhere, mended=5), LARGE).verdict == "contradicted"


def test_a_source_with_neither_the_subject_nor_the_figure_casts_no_doubt():
    unrelated = replace(WRONG, subject_unknown=1, figure_unfounded=1)
    assert decide(unrelated, LARGE).verdict == "unsupported"
    assert decide(replace(unrelated, mended=5), LARGE).verdict == "contradicted"


@given(ANY)
def test_framing_that_may_not_be_skipped_is_no_likelier_to_be_red_or_to_pass(signals):
    free, held = (chances(replace(signals, mended=None, specific=n), LARGE) for n in (0, 1))
    assert (held["wrong"], held["right"]) == pytest.approx((free["wrong"], free["right"]))


@given(ANY)
def test_chances_add_up_and_a_fix_that_holds_counts_against_the_claim(signals):
    assert sum(chances(signals, LARGE).values()) == pytest.approx(1)
    holds, fails = (chances(replace(signals, mended=odds), LARGE)["wrong"] for odds in (4, -4))
    assert holds >= fails
