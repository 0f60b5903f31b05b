"""The same-subject guard.

An NLI model assumes that its two texts are about the same thing, so it calls another company's
revenue, or another year's, a contradiction. This measures whether they are.
"""

from dataclasses import dataclass

from dac.evidence.index import Hit
from dac.evidence.source import Source
from dac.judges.exact import names, periods
from dac.judges.exact.names import Name
from dac.judges.judge import Statement
from dac.text import figures
from dac.text.words import terms


@dataclass(frozen=True)
class Likeness:
    overlap: float  # The share of the claim's words, figures aside, that the passage has.
    thin: bool  # They have one word or figure in common at most, and the claim has others.
    stranger: bool  # The claim's subject is a name that the source never mentions.
    other_name: bool  # The passage has a subject of its own, and does not name the claim's.
    other_period: bool
    other_measure: bool


def likeness(statement: Statement, hit: Hit) -> Likeness:
    source, text = hit.source, statement.text
    held = {term for unit in hit.units for term in source.terms[unit]}
    own = {term for term in terms(text) if not term[0].isdigit()}
    named = [item.text for item in (*names.find(text, source), *figures.find(text))]
    measure = own - set(terms(" ".join(named))) if figures.numbers(text) else set()
    # For "it" or "she", the subject is that of the sentence before.
    subject = _subject(text, source) or _subject(statement.context, source)
    there = names.find(hit.reading, source)
    rivals = any(_subject(source.reading([unit]), source) for unit in hit.units)
    absent = subject is not None and not (subject.terms <= held or subject.among(there))
    return Likeness(
        overlap=len(own & held) / max(len(own), 1),
        thin=len(set(terms(text)) & held) < min(len(own), 2),
        stranger=absent and subject is not None and not subject.known_to(source),
        other_name=absent and rivals,
        other_period=_other_period(statement, hit),
        other_measure=len(measure & held) * 2 < len(measure),
    )


def _subject(text: str, source: Source) -> Name | None:
    """The first name, if it comes early."""
    found = names.find(text, source)
    return found[0] if found and len(terms(text[: found[0].span.start])) <= 2 else None


def _other_period(statement: Statement, hit: Hit) -> bool:
    ours, theirs = periods.quarters(statement.text), periods.quarters(hit.reading)
    if ours and theirs and not ours & theirs:
        return True
    # A sentence leaves its year to the ones before it, or to the document's heading.
    before = {n for unit in hit.units for n in range(max(unit - 2, 0), unit)}
    given = figures.years(hit.reading) or figures.years(hit.source.reading({0, *before}))
    if years := figures.years(statement.text):
        return not years & given
    years = figures.years(statement.context) if "year" in statement.text else set()
    return bool(years and given and not years & given)
