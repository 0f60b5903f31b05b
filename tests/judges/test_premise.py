"""What search finds, and how it is put to the model. All of the texts are fiction."""

from pathlib import Path

import pytest

from dac.evidence import abbreviations, readers
from dac.evidence.index import Index
from dac.evidence.source import Source
from dac.findings import Span
from dac.judges.exact import names
from dac.judges.judge import Search, Statement
from dac.judges.local.measure import Measurement
from dac.judges.local.premise import premises
from dac.judges.tables.lookup import TableEvidence
from dac.models.scorer import Scores

FILLER = "\n\n".join(f"Item {n} of the stores was counted and put away." for n in range(40))
MINUTES = f"""# Present

Ann Moss, Bo Lund and Cy Wren attended the meeting of the Harbour Safety Board (HSB).

# Stores

{FILLER}

# Dredging

Bo Lund raised the channel. He said that dredging should begin in October.

# Lights

The HSB replaced 1,280 lamps. Boeing was not asked to tender.
"""
HEARING = """ANN MOSS: The pier is safe for now.

BO LUND: The channel has silted up badly, and barges cannot pass.

ANN MOSS: We shall see about that.

BO LUND: I hope so.
"""


class NoReranker:
    async def rank(self, claim, passages):
        return [0.0] * len(passages)


def source(text, name="minutes.md"):
    return Source(Path(name), "", readers.read(text.encode(), Path(name)))


async def premise(claim, *sources, context=""):
    search = Search(sources, Index(sources).search(claim, context))
    return (await premises(Statement(claim, context), search, TableEvidence(), NoReranker()))[0]


async def test_a_passage_is_a_run_of_sentences_under_its_heading():
    found = await premise("Dredging should begin in Oct., said Ann Moss.", source(MINUTES))
    run = "Dredging: Bo Lund raised the channel. He said that dredging should begin in October."
    assert run in found.text


async def test_each_turn_is_led_by_its_speaker():
    found = await premise("Moss said that barges cannot pass.", source(HEARING, "hearing.txt"))
    assert "Bo Lund said: The channel has silted up" in found.text


@pytest.mark.parametrize(
    ("who", "same", "other"), [("Lund", 1, 0), ("Ann Moss", 0, 1), ("One", 0, 0)]
)
async def test_the_speaker_is_measured(who, same, other):
    found = await premise(f"{who} said that barges cannot pass.", source(HEARING, "hearing.txt"))
    signals = Measurement(found, Scores(0.4, 0.3, 0.3)).signals
    assert (signals.same_speaker, signals.other_speaker) == (same, other)


async def test_two_sources_are_never_put_into_one_premise():
    one, other = source("Tern Energy grew.", "a.txt"), source("Revenue was $5 million.", "b.txt")
    found = await premise("Tern Energy had revenue of $5 million.", one, other)
    assert found.text == "Revenue was $5 million."


async def test_an_abbreviation_is_the_same_as_its_long_form():
    minutes = source(MINUTES)
    assert abbreviations.used_in("The HSB met.", minutes) == {"HSB": "Harbour Safety Board"}
    [name] = names.find("Lamps were bought by the Harbour Safety Board.", minutes)
    assert name.within({"hsb"}, minutes) == 1
    found = await premise("The Harbour Safety Board replaced lamps.", minutes)
    assert "The HSB replaced 1,280 lamps." in found.text and "Harbour Safety Board" in found.text


async def test_the_model_reads_a_name_for_a_pronoun_and_the_sources_own_figure():
    claim = "He counted about 1,300 lamps there."
    found = await premise(claim, source(MINUTES), context="Bo Lund went to the lights.")
    assert found.claim() == "Bo Lund counted 1,280 lamps there."
    words = {"Lund": "He", "counted": "counted", "1,280": "about 1,300", "there.": "there."}
    for word, original in words.items():
        at = found.claim().index(word)
        assert found.in_statement(Span(at, at + len(word))).of(claim) == original


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Boeing owns and sells it.", ["Boeing"]),
        ("Italy bought lamps from Moss in May 2020.", ["Italy", "Moss"]),
        ("Dredging began. The Harbour Safety Board paid.", ["Harbour Safety Board"]),
    ],
)
def test_names_are_not_guessed_from_endings(text, found):
    assert [name.text for name in names.find(text, source(MINUTES))] == found
