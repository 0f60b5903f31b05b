"""What the model is given for a claim: passages that stand alone, and the claim made plain."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from dac.evidence import abbreviations
from dac.evidence.index import Hit, Run, held, length
from dac.evidence.source import Source
from dac.findings import Fix, Span
from dac.judges.exact import names
from dac.judges.exact.alignment import Alignment, align
from dac.judges.exact.compare import compare
from dac.judges.exact.margins import without_margins
from dac.judges.judge import Search, Statement
from dac.judges.tables.lookup import Fact, TableEvidence, look_up
from dac.models.scorer import Scorer
from dac.text import figures
from dac.text.words import terms

_WORDS = 220  # At most, with the facts from tables.
_RERANKED = 12
_RELEVANCE = 0.05  # What one of the reranker's log-odds is worth, beside a run's match.
_GAP = 0.35  # A run this far behind the best one is seldom the deciding one.
_HEADING_WORDS = 12
_IRRELEVANT = -11.0  # About the least that the reranker gives.
_OUTRANKED = 4.0  # By this much relevance, cells make prose needless, and prose cells.
_BRINGS = 0.15  # The share of the claim that outranked prose must add to the cells.


@dataclass(frozen=True)
class _Candidate:
    hit: Hit
    run: Run
    relevance: float

    @property
    def score(self) -> float:
        return self.run.match + _RELEVANCE * self.relevance


@dataclass(frozen=True)
class Premise:
    """All that one source, and the tables, have on a claim."""

    statement: Statement
    hit: Hit  # With the chosen runs only.
    tables: TableEvidence
    relevance: float  # The reranker's, for the best run or fact.
    on_cells: bool = False  # The best is a fact.

    @property
    def match(self) -> float:
        fits = [fact.fit for fact in self.tables.facts if self.on_cells]
        return max([*fits, *(run.match for run in self.hit.runs)], default=0)

    @cached_property
    def in_cells(self) -> list[Span]:
        """The claim's figures that the facts bear out, the dates that name their rows too."""
        given = [figure for fact in self.tables.facts for figure in figures.find(fact.sentence)]
        checks = self.tables.checks
        return [check.span for check in checks if check.agrees] + [
            figure.span
            for figure in figures.find(self.statement.text)
            if any(compare(figure, other).agrees for other in given)
            and not any(check.span.overlaps(figure.span) for check in checks)
        ]

    @cached_property
    def alignment(self) -> Alignment:
        return align(self.statement.text, self.hit)

    @cached_property
    def text(self) -> str:
        source, sentences = self.hit.source, self.alignment.sentences
        prose = " ".join(_standing_alone(source, sentences))
        ours, theirs = (abbreviations.used_in(t, source) for t in (self.statement.text, prose))
        texts = self.statement.text, prose
        # Only where the claim has one form and the passages have the other.
        defined = [
            f"{short} is {long}."
            for short, long in ours.items()
            if short in theirs and not any(all(form in t for t in texts) for form in (short, long))
        ]
        text = " ".join([*defined, *(fact.sentence for fact in self.tables.facts), prose]).strip()
        return without_margins(text, self.statement.text)

    def claim(self) -> str:
        """With its figures in the source's own terms, and a name for "he" or "she"."""
        text = self.statement.text
        for edit in reversed(self._edits):
            text = edit.apply(text)
        return text

    def in_statement(self, span: Span) -> Span:
        """From `claim()` back to the statement's own text."""
        start, end = span
        for (first, last), text in ((edit.span, edit.text) for edit in self._edits):
            grown = len(text) - (last - first)
            start = start if start <= first else start - grown if start >= last + grown else first
            end = end if end <= first else end - grown if end >= last + grown else last
        return Span(start, end)

    @cached_property
    def _edits(self) -> list[Fix]:
        text, source = self.statement.text, self.hit.source
        restatements = self.alignment.restatements
        edits = [edit for edit in restatements if not any(map(edit.span.overlaps, self.in_cells))]
        pronoun = re.search(r"\b(?:[Hh]e|[Ss]he)\b", text)
        person = names.subject(self.statement.context, source)
        if pronoun and person and person.certain and not names.find(text[: pronoun.end()], source):
            edits.append(Fix(Span(*pronoun.span()), person.text))
        return sorted(edits, key=lambda edit: edit.span)


def tables_on(statement: Statement, search: Search) -> TableEvidence:
    return look_up(statement, search.sources, search.columns)


async def premises(
    statement: Statement, search: Search, tables: TableEvidence, scorer: Scorer
) -> list[Premise]:
    """One for each source that speaks to the claim, best first, and one in any case."""
    hits = list(map(_without_figure_rows, search.hits)) if tables.facts else search.hits
    runs = sorted(((hit, run) for hit in hits for run in hit.runs), key=lambda p: -p[1].match)
    runs = runs[:_RERANKED]
    texts = [hit.source.reading(run.units) for hit, run in runs]
    scores = await scorer.rank(statement.text, [*texts, *(fact.sentence for fact in tables.facts)])
    found = [_Candidate(*pair, score) for pair, score in zip(runs, scores, strict=False)]
    by_source: dict[Source, list[_Candidate]] = defaultdict(list)
    for candidate in sorted(found, key=lambda candidate: -candidate.score):
        by_source[candidate.hit.source].append(candidate)
    facts = dict(zip(tables.facts, scores[len(runs) :], strict=True))
    if not by_source:
        nothing = Hit(search.sources[0], (), {})
        return [Premise(statement, nothing, tables, max([_IRRELEVANT, *facts.values()]), True)]
    return [
        _choose(statement, own, TableEvidence() if n else tables, {} if n else facts)
        for n, own in enumerate(by_source.values())
    ]


async def deciding_units(premise: Premise, scorer: Scorer) -> tuple[int, ...]:
    """Best first. Words that a better sentence has already shown count half."""
    hit, source = premise.hit, premise.hit.source
    units = list(dict.fromkeys(n for run in hit.runs for n in run.units))
    scores = await scorer.rank(premise.statement.text, [source.reading([n]) for n in units])
    relevance, ordered = dict(zip(units, scores, strict=True)), list[int]()

    def merit(n: int) -> float:
        own = held(source, [n])
        share = (hit.share(own) + hit.share(own - held(source, ordered))) / 2
        return share + _RELEVANCE * relevance[n]

    while left := [n for n in units if n not in ordered]:
        ordered.append(max(left, key=merit))
    return tuple(ordered)


def _without_figure_rows(hit: Hit) -> Hit:
    """The model reads a row of figures badly, and the facts say what matters of it."""

    def is_figures(n: int) -> bool:
        figures = len(re.findall(r"\d[\d,.]*", hit.source.reading([n])))
        return n in hit.source.table_of and figures > 2

    return replace(hit, runs=tuple(run for run in hit.runs if not is_figures(run.units[0])))


def _choose(
    statement: Statement,
    found: Sequence[_Candidate],
    tables: TableEvidence,
    facts: Mapping[Fact, float],
) -> Premise:
    """From one source, so that no two are glued into one story. `facts` gives their relevance."""
    best, hit = found[0], found[0].hit
    tables = _not_outranked(statement, tables, facts, best)
    of_cells = max((facts[fact] for fact in tables.facts), default=_IRRELEVANT - 1)
    told = set(terms(" ".join(fact.sentence for fact in tables.facts)))
    room = _WORDS - sum(len(fact.sentence.split()) for fact in tables.facts)
    bar = max([best.score, *(fact.fit for fact in tables.facts)]) - _GAP
    short = len(hit.source.content.text) < 3 * _WORDS  # Characters.
    runs, units = list[Run](), set[int]()
    for candidate in found:
        joined = units.union(candidate.run.units)
        brought = held(hit.source, joined) - held(hit.source, units)
        if candidate.relevance < of_cells - _OUTRANKED and hit.share(brought - told) < _BRINGS:
            continue
        wanted = short or candidate.score + hit.share(brought) >= bar
        if not runs or (wanted and length(hit.source, joined) <= room):
            runs.append(candidate.run)
            units = joined
    on_cells = bool(tables.facts) and (of_cells >= best.relevance or not runs)
    relevance = of_cells if on_cells else best.relevance
    return Premise(statement, replace(hit, runs=tuple(runs)), tables, relevance, on_cells)


def _not_outranked(
    statement: Statement, tables: TableEvidence, facts: Mapping[Fact, float], prose: _Candidate
) -> TableEvidence:
    """Some cell shares words with nearly any claim, and would only mislead the model."""
    if all(relevance >= prose.relevance - _OUTRANKED for relevance in facts.values()):
        return tables
    lacking = align(statement.text, replace(prose.hit, runs=(prose.run,))).missing
    needed = tuple(
        check.fact.sentence
        for check in tables.checks
        if check.agrees and any(figure.span.overlaps(check.span) for figure in lacking)
    )
    least = prose.relevance - _OUTRANKED
    return tables.only([f for f in facts if facts[f] >= least or f.sentence.endswith(needed)])


def _standing_alone(source: Source, sentences: dict[int, str]) -> Iterable[str]:
    """In the source's order, each stretch led by its headings and its speaker."""
    units, headings = source.content.units, tuple[str, ...]()
    order = enumerate(sorted(sentences))
    for _, stretch in groupby(order, lambda p: (p[1] - p[0], units[p[1]].speaker)):
        for at, (_, n) in enumerate(stretch):
            if units[n].headings != headings and (headings := units[n].headings):
                words = ", ".join(headings[-2:]).split()[-_HEADING_WORDS:]
                yield f"{' '.join(words).rstrip('.:')}:"
            if (speaker := units[n].speaker) and not at:
                yield f"{speaker.title() if speaker.isupper() else speaker} said:"
            yield sentences[n]
