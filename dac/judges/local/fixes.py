"""The words at fault, and the small edits that might mend them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from dac.findings import Fix, Passage, Span
from dac.judges.exact import names
from dac.judges.exact.alignment import Swap, name_swaps, word_swaps
from dac.judges.local.measure import Measurement
from dac.text import figures
from dac.text.words import STOP_WORDS, spans, terms

_NEARLY = 1.5  # A neighbouring word this close in log-odds is at fault too.
_SUSPECT = 3.0  # An edit is tried only on a word this close to the most suspect one.


@dataclass(frozen=True)
class Proposal:
    fix: Fix
    says: str  # What the source does, as in "says 12%, not 21%".
    passages: tuple[Passage, ...]
    plain: bool = False  # Code is sure enough that it is worth trying whatever the model thinks.
    changes_year: bool = False


def proposals(measured: Measurement) -> list[list[Proposal]]:
    """Likeliest first. Each is a list of edits to be tried together."""
    worst = max((odds for _, odds in measured.faults), default=0)

    def suspicion(proposal: Proposal) -> float:
        own = (odds for span, odds in measured.faults if span.overlaps(proposal.fix.span))
        return max(own, default=worst) - worst

    text = measured.premise.statement.text
    if measured.signals.subject_unknown and not names.subject(text, measured.premise.hit.source):
        return []  # The model is not told whom "it" stands for, so a fix would prove nothing.
    found = [p for p in _all(measured) if not _loses_letters(p.fix.span.of(text), p.fix.text)]
    found = [p for p in found if p.plain or suspicion(p) > -_SUSPECT]
    # That a source refutes the figure matters more than that another year would fit it.
    found.sort(key=lambda p: (not p.plain, p.changes_year, suspicion(p) < -_NEARLY))
    together: list[Proposal] = []
    for proposal in (p for p in found if p.plain and not p.changes_year):
        if not any(proposal.fix.span.overlaps(other.fix.span) for other in together):
            together.append(proposal)
    return [together] * (len(together) > 1) + [[proposal] for proposal in found]


def _loses_letters(old: str, new: str) -> bool:
    """A PDF's text layer may lack a letter, or a part of a ligature, as in "irst" for "first"."""
    whole = re.compile(re.sub(r"f[fil]{0,2}", lambda m: _part_of(m[0]), re.escape(old)))
    return "\ufffd" in new or (new != old and bool(whole.fullmatch(new)))


def _part_of(ligature: str) -> str:
    return "".join(f"[{letter} ]?" for letter in ligature) if len(ligature) > 1 else ligature


def _all(measured: Measurement) -> Iterator[Proposal]:
    premise = measured.premise
    text, hit = premise.statement.text, premise.hit

    def proposed(swap: Swap) -> Proposal:
        says = f"says {swap.given}, not {swap.claimed}"
        if swap.working:
            says = f"implies {swap.given}, not {swap.claimed}: {swap.working}"
        year = figures.years(swap.fix.apply(text)) != figures.years(text)
        return Proposal(swap.fix, says, hit.source.passages([swap.unit]), swap.plain, year)

    for fault in measured.misquotes:
        if fault.fix:
            says = f"has other words: “{fault.said}”"
            yield Proposal(fault.fix, says, hit.source.passages(fault.units), plain=True)
    for check in sorted(premise.tables.checks, key=lambda check: -check.fact.fit):
        if check.fix:
            says = f"says {check.fix.text}, not {check.fix.span.of(text)}: {check.fact.sentence}"
            yield Proposal(check.fix, says.rstrip("."), check.fact.passages)
    for swap in premise.alignment.swaps:
        if not any(map(swap.fix.span.overlaps, premise.in_cells)):
            yield proposed(swap)
    if (spoken := measured.attribution) and not spoken.agrees and spoken.name in measured.names:
        name = spoken.speaker.title() if spoken.speaker.isupper() else spoken.speaker
        says = f"has {name} say this, not {spoken.name.text}"
        yield Proposal(Fix(spoken.name.span, name), says, hit.source.passages([spoken.unit]))
    yield from map(proposed, [*name_swaps(text, hit), *word_swaps(text, hit)])


def at_fault(measured: Measurement) -> Span | None:
    """What code found wanting or, failing that, the words that the model suspects most."""
    text = measured.premise.statement.text
    for fault in (*measured.misquotes, *measured.unfounded):
        return fault.span
    faults = measured.faults or _absent_words(measured)
    if not faults:
        return None
    first = last = max(range(len(faults)), key=lambda n: faults[n][1])
    least = faults[first][1] - _NEARLY
    while first and faults[first - 1][1] >= least:
        first -= 1
    # A mark does not end on a word such as "an" or "of".
    while last + 1 < len(faults) and (
        faults[last + 1][1] >= least or faults[last][0].of(text) in STOP_WORDS
    ):
        last += 1
    span = Span(faults[first][0].start, faults[last][0].end)
    bare = re.compile(r"[\w$€£].*[\w%]|\w").search(text, *span)
    return Span(*bare.span()) if bare else span


def _absent_words(measured: Measurement) -> list[tuple[Span, float]]:
    """For a model with no heads: the words that the passages lack, if there are any."""
    text, found = measured.premise.statement.text, set(terms(measured.premise.text))
    content = [(span, own[0]) for span in spans(text) if (own := terms(span.of(text)))]
    faults = [(span, 0.0 if term in found else 2 * _NEARLY) for span, term in content]
    return faults if any(odds for _, odds in faults) else []
