"""Which figure or name of a passage answers to which of a claim."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from dac.evidence.index import Hit
from dac.evidence.source import Table
from dac.findings import Fix, Span
from dac.judges.exact import names
from dac.judges.exact.compare import Match, compare, in_terms_of
from dac.judges.exact.derived import derive
from dac.judges.exact.rewrite import correction
from dac.text import figures
from dac.text.figures import Figure, Number
from dac.text.words import spans, terms, words


@dataclass(frozen=True)
class Swap:
    """An edit that might mend the claim."""

    fix: Fix
    claimed: str
    given: str
    unit: int
    likeness: float  # Of the words around the two.
    # The claim's figure is nowhere in the source, and this one is in its place.
    plain: bool = False
    working: str = ""


@dataclass(frozen=True)
class _Given:
    figure: Figure
    sentence: str
    unit: int
    working: str = ""


@dataclass
class Alignment:
    claim: str
    sentences: dict[int, str]  # By unit, with what follows from their figures.
    restatements: list[Fix] = field(default_factory=list)  # Into the source's own terms.
    working: list[str] = field(default_factory=list)
    swaps: list[Swap] = field(default_factory=list)  # Likeliest first.
    agreeing: list[Figure] = field(default_factory=list)
    missing: list[Figure] = field(default_factory=list)  # From the passages.
    unfounded: list[Figure] = field(default_factory=list)  # Nowhere in the source.


def align(claim: str, hit: Hit) -> Alignment:
    sentences = {unit: hit.source.content.units[unit].reading for unit in hit.units}
    alignment = Alignment(claim, sentences)
    claimed = figures.find(claim)
    given = (
        [_Given(f, text, unit) for unit, text in sentences.items() for f in figures.find(text)]
        if claimed
        else []
    )
    for figure in claimed:
        if isinstance(figure, Number) and not any(compare(figure, g.figure).agrees for g in given):
            found = [
                (unit, d)
                for unit in hit.units[:3]
                for d in derive(claim, figure, hit.source.reading([unit]))
            ]
            for unit, derived in found[:2]:
                sentences[unit] += f" {derived.sentence}"
                given += [
                    _Given(f, derived.sentence, unit, derived.working)
                    for f in figures.find(derived.sentence)
                ]
        _weigh(alignment, figure, given, hit)
    alignment.swaps.sort(key=lambda swap: (not swap.plain, -swap.likeness))
    return alignment


def _weigh(alignment: Alignment, figure: Figure, given: list[_Given], hit: Hit) -> None:
    claim = alignment.claim
    matches = [(_match(claim, figure, g), g) for g in given]
    agreeing = [g for match, g in matches if match.agrees]
    likeness = {g: _likeness(claim, figure.span, g.sentence, g.figure.span) for g in given}
    alignment.working += [g.working for g in agreeing if g.working]
    if isinstance(figure, Number) and agreeing and all(m is not Match.SAME for m, _ in matches):
        nearest = min(agreeing, key=lambda g: _distance(figure, g.figure))
        if _distance(figure, nearest.figure) <= abs(float(figure.value)):
            alignment.restatements.append(
                Fix(figure.whole, nearest.figure.whole.of(nearest.sentence))
            )
    founded = (
        agreeing or any(match is Match.OPEN for match, _ in matches) or _elsewhere(figure, hit)
    )
    # A reader counts "three sisters" for herself, and works out that Tuesday follows Monday.
    countable = isinstance(figure, Number) and (figure.worded or figure.kind == "ordinal")
    if agreeing:
        alignment.agreeing.append(figure)
    elif not countable and not any(match is Match.OPEN for match, _ in matches):
        alignment.missing.append(figure)
    if not founded and not countable and isinstance(figure, Number):
        alignment.unfounded.append(figure)
    best = max((likeness[g] for g in agreeing), default=-1)
    others = [f for f in figures.find(claim) if f is not figure]
    for match, g in matches:
        if match is not Match.DIFFERENT or likeness[g] < best - 1:
            continue
        if (fix := correction(claim, figure, g.figure)) and not any(
            compare(f, g.figure) is Match.SAME for f in others
        ):
            plain = not founded and (likeness[g] >= 2 or bool(g.working))
            said = g.figure.whole.of(g.sentence)
            rank, ours = likeness[g] + 2 * (not agreeing), figure.whole.of(claim)
            alignment.swaps.append(Swap(fix, ours, said, g.unit, rank, plain, g.working))


def _match(claim: str, figure: Figure, given: _Given) -> Match:
    match = compare(figure, given.figure)
    pieces = figures.is_entangled(claim, figure) or figures.is_entangled(
        given.sentence, given.figure
    )
    return Match.OPEN if pieces and match in (Match.IMPLIED, Match.DIFFERENT) else match


def _distance(claimed: Number, given: Figure) -> float:
    value = in_terms_of(claimed, given) if isinstance(given, Number) else None
    return float("inf") if value is None else float(abs(value - claimed.value))


def _elsewhere(figure: Figure, hit: Hit) -> bool:
    """Whether the source has these digits at all, however they are dressed."""
    digits = [term for term in terms(figure.text) if term[0].isdigit()] or terms(figure.text)
    return all(term in hit.source.frequencies for term in digits)


def _likeness(claim: str, ours: Span, sentence: str, theirs: Span) -> float:
    """One for each content word near both, and a half for each word right beside both."""
    before, after = claim[: ours.start], claim[ours.end :]
    lead, tail = sentence[: theirs.start], sentence[theirs.end :]
    near = {*terms(before)[-4:], *terms(after)[:3]} & {*terms(lead)[-4:], *terms(tail)[:3]}
    beside = (words(before)[-1:] == words(lead)[-1:]) + (words(after)[:1] == words(tail)[:1])
    return len(near) + beside / 2


def word_swaps(claim: str, hit: Hit) -> list[Swap]:
    """Where the claim follows a sentence of the source but for a word or two."""
    ours = spans(claim)
    swaps = []
    for unit in hit.units[:2]:
        sentence = hit.source.reading([unit])
        theirs = spans(sentence)
        stems = (
            [*terms(s.of(text)), s.of(text).lower()][0]
            for text, all in ((claim, ours), (sentence, theirs))
            for s in all
        )
        stemmed = list(stems)
        edits = SequenceMatcher(
            None, stemmed[: len(ours)], stemmed[len(ours) :], False
        ).get_opcodes()
        for n, (kind, a, b, c, d) in enumerate(edits):
            around = sum(e[2] - e[1] for e in edits[max(n - 1, 0) : n + 2] if e[0] == "equal")
            if kind != "replace" or b - a > 2 or d - c > 2 or around < 3:
                continue
            span = Span(ours[a].start, ours[b - 1].end)
            old, new = span.of(claim), sentence[theirs[c].start : theirs[d - 1].end]
            if a and terms(old) and terms(new) and not figures.find(f"{old} {new}"):
                swaps.append(Swap(Fix(span, new), old, new, unit, around))
    return sorted(swaps, key=lambda swap: -swap.likeness)


def name_swaps(claim: str, hit: Hit) -> list[Swap]:
    """For each name that the best passage lacks, the names there that the claim lacks."""
    return sorted(_name_swaps(claim, hit), key=lambda swap: -swap.likeness)


def _name_swaps(claim: str, hit: Hit) -> Iterator[Swap]:
    ours = set(terms(claim))
    for unit in hit.units[:2]:
        sentence, held = hit.source.reading([unit]), set(hit.source.terms[unit])
        table = hit.source.table_of.get(unit)
        for name in names.find(claim, hit.source):
            if held.issuperset(name.terms):
                continue
            for rival in names.find(sentence, hit.source):
                likeness = _likeness(claim, name.span, sentence, rival.span)
                if (
                    not ours.issuperset(rival.terms)
                    and (not table or _share_a_column(table, name.text, rival.text))
                    and likeness >= 1
                    and not re.search(r"\d", rival.text)
                ):
                    yield Swap(Fix(name.span, rival.text), name.text, rival.text, unit, likeness)


def _share_a_column(table: Table, name: str, rival: str) -> bool:
    """A person in a table is mistaken for another person, and not for a town."""
    cells = [(n, cell) for row in table.rows[:2000] for n, cell in enumerate(row.cells)]
    ours, theirs = ({n for n, cell in cells if text in cell} for text in (name, rival))
    return not ours or bool(ours & theirs)
