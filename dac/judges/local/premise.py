"""What the model is given for a claim: passages that stand alone, and the claim made plain."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from dac.evidence import abbreviations
from dac.evidence.index import Hit, Run, held, length
from dac.evidence.source import Source
from dac.findings import Fix, Span
from dac.judges.exact import names
from dac.judges.exact.alignment import Alignment, align
from dac.judges.judge import Search, Statement
from dac.judges.tables.lookup import TableEvidence, look_up
from dac.models.scorer import Scorer

_WORDS = 220  # At most, with the facts from tables.
_RERANKED = 12
_RELEVANCE = 0.05  # What one of the reranker's log-odds is worth, beside a run's match.
_GAP = 0.35  # A run this far behind the best one is seldom the deciding one.
_HEADING_WORDS = 12
_IRRELEVANT = -11.0  # About the least that the reranker gives.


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
    relevance: float  # The reranker's, for the best run.

    @property
    def match(self) -> float:
        return max((run.match for run in self.hit.runs), default=0)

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
        return " ".join([*defined, *(fact.sentence for fact in self.tables.facts), prose]).strip()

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
        checked = [check.span for check in self.tables.checks if check.agrees]
        edits = [e for e in self.alignment.restatements if not any(map(e.span.overlaps, checked))]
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
    scores = await scorer.rank(statement.text, [hit.source.reading(r.units) for hit, r in runs])
    found = [_Candidate(*pair, score) for pair, score in zip(runs, scores, strict=True)]
    by_source: dict[Source, list[_Candidate]] = defaultdict(list)
    for candidate in sorted(found, key=lambda candidate: -candidate.score):
        by_source[candidate.hit.source].append(candidate)
    return [
        _choose(statement, own, TableEvidence() if n else tables)
        for n, own in enumerate(by_source.values())
    ] or [Premise(statement, Hit(search.sources[0], (), {}), tables, _IRRELEVANT)]


def _without_figure_rows(hit: Hit) -> Hit:
    """The model reads a row of figures badly, and the facts say what matters of it."""

    def is_figures(n: int) -> bool:
        figures = len(re.findall(r"\d[\d,.]*", hit.source.reading([n])))
        return n in hit.source.table_of and figures > 2

    return replace(hit, runs=tuple(run for run in hit.runs if not is_figures(run.units[0])))


def _choose(statement: Statement, found: Sequence[_Candidate], tables: TableEvidence) -> Premise:
    """From one source, so that no two are glued into one story."""
    best, hit = found[0], found[0].hit
    room = _WORDS - sum(len(fact.sentence.split()) for fact in tables.facts)
    bar = max([best.score, *(fact.fit for fact in tables.facts)]) - _GAP
    short = len(hit.source.content.text) < 3 * _WORDS  # Characters.
    runs, units = list[Run](), set[int]()
    for candidate in found:
        joined = units.union(candidate.run.units)
        brings = hit.share(held(hit.source, joined) - held(hit.source, units))
        wanted = short or candidate.score + brings >= bar
        if not runs or (wanted and length(hit.source, joined) <= room):
            runs.append(candidate.run)
            units = joined
    return Premise(statement, replace(hit, runs=tuple(runs)), tables, best.relevance)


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
