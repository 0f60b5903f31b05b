"""The same-subject guard.

An NLI model assumes that its two texts are about the same thing, so it calls another company's
revenue, or another year's, a contradiction. This measures whether they are.
"""

from dataclasses import dataclass

from dac.evidence.index import Hit
from dac.judges.exact import figures, names
from dac.judges.judge import Statement
from dac.text.words import terms


@dataclass(frozen=True)
class Likeness:
    overlap: float  # The share of the claim's words, figures aside, that the passage has.
    shared: int
    stranger: bool  # The claim's subject is a name that the source never mentions.
    other_name: bool  # The passage has a name of its own, and not the claim's subject.
    other_period: bool
    other_measure: bool


def likeness(statement: Statement, hit: Hit) -> Likeness:
    source, text = hit.source, statement.text
    held = {term for unit in hit.units for term in source.terms[unit]}
    # A sentence leaves its subject and its year to the ones before it.
    around = {n for unit in hit.units for n in range(max(unit - 2, 0), unit + 1)}
    near = {term for unit in around for term in source.terms[unit]}
    own = {term for term in terms(text) if not term[0].isdigit()}
    named = names.find(text, source)
    subject = _subject(statement, named, hit)
    common = own - {term for name in named for term in terms(name.text)}
    common -= {term for figure in figures.find(text) for term in terms(figure.text)}
    years = figures.years(text) or figures.years(statement.context)
    given = figures.years(hit.reading) or figures.years(source.reading(around))
    here = names.find(hit.reading, source)
    return Likeness(
        overlap=len(own & held) / max(len(own), 1),
        shared=len(own & held),
        stranger=subject is not None and not subject.occurs_in(source.frequencies.keys()),
        other_name=subject is not None and bool(here) and not subject.occurs_in(held),
        other_period=bool(years)
        and not years & given
        and (bool(given) or not {str(y) for y in years} & near),
        other_measure=bool(figures.numbers(text))
        and bool(common)
        and len(common & held) * 2 < len(common),
    )


def _subject(statement: Statement, named: list[names.Name], hit: Hit) -> names.Name | None:
    """The first name, if it comes early; for "it" or "she", the first name of the sentence before."""
    for text, found in (
        (statement.text, named),
        (statement.context, names.find(statement.context, hit.source)),
    ):
        if found and len(terms(text[: found[0].span.start])) <= 2:
            return found[0]
    return None
