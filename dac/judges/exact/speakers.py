"""Whether the person that a claim names is the one who spoke the passage."""

from typing import NamedTuple

from dac.evidence.index import Hit, held
from dac.judges.exact.names import Name
from dac.text.words import terms


class Attribution(NamedTuple):
    name: Name
    unit: int  # The one that holds most of what the claim reports.
    speaker: str
    agrees: bool


def attribution(names: list[Name], hit: Hit) -> Attribution | None:
    """None unless one of the names is a speaker's, and the passage has a speaker."""
    units = hit.source.content.units
    if not any(units[n].speaker for n in hit.units):
        return None
    speakers = {speaker: set(terms(speaker)) for speaker in {unit.speaker for unit in units}}
    # By the last word, which is the surname: many speakers share a title.
    named = [name for name in names if any(name.terms[-1] in own for own in speakers.values())]
    if not named:
        return None
    skipped = {term for name in named for term in name.terms}

    def said(n: int) -> float:
        turn = [m for m in hit.runs[0].units if units[m].speaker == units[n].speaker]
        return hit.share(held(hit.source, turn) - skipped)

    unit = max(hit.runs[0].units, key=said)
    if not (speaker := units[unit].speaker):
        return None
    return Attribution(named[0], unit, speaker, named[0].terms[-1] in speakers[speaker])
