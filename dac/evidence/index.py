"""Search: which sources speak to a claim, and which runs of sentences in each."""

import math
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dac.evidence import abbreviations, long_tables
from dac.evidence.source import Source
from dac.text.words import terms

WORDS = 300  # Of evidence for one claim from one source.
_CANDIDATES = 40
_RUN_WORDS = 65
_SHORT = 1200  # Characters. A paraphrase may share no word with it, so all of it is offered.
_SOURCES = 3
_RIVAL = 0.7  # Another source is offered if it covers this much of what the best one does.
_BORROWED = 0.3  # The weight of words from a claim's context, and from a passage's headings.

Scope = Mapping[Path, int | None]  # Sources to search, each with the page to try first.


@dataclass(frozen=True)
class Run:
    """Neighbouring sentences under the same headings, or one table row."""

    units: tuple[int, ...]  # The one that search found, then those added around it.
    match: float  # The share of the claim's words that it holds, weighted by their rarity.


@dataclass(frozen=True)
class Hit:
    """What one source has to say."""

    source: Source
    runs: tuple[Run, ...]  # Best first.
    weights: Mapping[str, float] = field(hash=False)  # Of the claim's terms. They add up to 1.

    @cached_property
    def units(self) -> tuple[int, ...]:
        """Those of the best runs that fit into `WORDS`, best first."""
        units, room = list[int](), WORDS
        for n in dict.fromkeys(n for run in self.runs for n in run.units):
            if length(self.source, [n]) <= room or not units:
                units.append(n)
                room -= length(self.source, [n])
        return tuple(units)

    @property
    def coverage(self) -> float:
        """The share of the claim's words that the best two runs hold."""
        found = held(self.source, (n for run in self.runs[:2] for n in run.units))
        return len(found & self.weights.keys()) / max(len(self.weights), 1)

    def share(self, found: Iterable[str]) -> float:
        return sum(self.weights.get(term, 0) for term in found)


def length(source: Source, units: Iterable[int]) -> int:
    return sum(source.content.units[n].reading.count(" ") + 1 for n in units)


def held(source: Source, units: Iterable[int]) -> set[str]:
    """The terms of these units, with those of their speakers."""
    found = set[str]()
    for n in units:
        found.update(source.terms[n], terms(source.content.units[n].speaker))
    return found


class Index:
    """Built at the first search, which a draft whose rulings are all kept never makes."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = [source for source in sources if not source.content.long]
        self._long = {source.path: long for source in sources if (long := long_tables.of(source))}
        self._starts = [0, *accumulate(len(source.content.units) for source in self._sources)]
        self._building = threading.Lock()

    def search(self, claim: str, context: str = "", scope: Scope | None = None) -> list[Hit]:
        hits = self._hits(claim, context, scope) if self._sources else []
        for path, long in self._long.items():
            if scope is None or path in scope:
                excerpt = long.excerpt(long.matching(claim) or [0])
                hits += Index([excerpt]).search(claim, context)
        hits.sort(key=lambda hit: -hit.coverage)
        return [h for h in hits[:_SOURCES] if h.runs and h.coverage >= _RIVAL * hits[0].coverage]

    def _hits(self, claim: str, context: str, scope: Scope | None) -> list[Hit]:
        scores = self._scores(terms(claim)) + _BORROWED * self._scores(terms(context))
        peaks = np.maximum.reduceat(scores, self._starts[:-1])
        ranked = [
            n
            for n in np.argsort(-peaks, kind="stable")
            if scope is None or self._sources[n].path in scope
        ]
        hits = []
        for n in ranked[: 2 * _SOURCES]:
            source = self._sources[n]
            forms = abbreviations.used_in(claim, source)
            other_forms = set(terms(" ".join([*forms, *forms.values()]))) - set(terms(claim))
            own: Any = scores + self._scores(other_forms) / 2 if other_forms else scores
            search = _Search(source, claim, {*terms(context), *other_forms})
            page = scope[source.path] if scope else None
            hits.append(search.hit(own[self._starts[n] : self._starts[n + 1]], page))
        return hits

    def _scores(self, query: Iterable[str]) -> NDArray[np.float32]:
        with self._building:
            bm25 = self._bm25
        known = sorted({term for term in query if term in bm25.vocab_dict})
        if not known:
            return np.zeros(self._starts[-1], np.float32)
        return np.asarray(bm25.get_scores(known))

    @cached_property
    def _bm25(self) -> Any:
        import bm25s

        bm25 = bm25s.BM25(b=0.4)
        units = [unit or ["-"] for source in self._sources for unit in source.terms]
        bm25.index(units, show_progress=False)
        return bm25


class _Search:
    """Rarity is counted within the source, so that adding other sources changes nothing here."""

    def __init__(self, source: Source, claim: str, borrowed: set[str]) -> None:
        self._source, self._units = source, source.content.units
        own = terms(claim)
        rarity = {
            term: math.log(1 + (len(self._units) + 1) / (source.frequencies[term] + 0.5))
            for term in [*sorted(borrowed), *own]
        }
        total = sum(rarity[term] for term in dict.fromkeys(own)) or 1
        self._own = {term: rarity[term] / total for term in own}
        self._weights = {t: _BORROWED * weight / total for t, weight in rarity.items()} | self._own
        self._pairs = set(pairwise(own))

    def hit(self, scores: NDArray[np.float32], page: int | None) -> Hit:
        best = np.argsort(-scores, kind="stable")[:_CANDIDATES]
        cited = {n for n, u in enumerate(self._units) if u.place.page == page} if page else set()
        found = [int(n) for n in (*best, *sorted(cited)) if scores[n] > 0]
        if len(self._source.content.text) <= _SHORT:
            found += range(len(self._units))
        runs = [self._run(n) for n in dict.fromkeys(found)]
        runs.sort(key=lambda run: -run.match * (2 if run.units[0] in cited else 1))
        distinct, seen = [], set[int]()
        for run in runs:
            if run.units[0] not in seen:
                distinct.append(run)
                seen.update(run.units)
        return Hit(self._source, tuple(distinct), self._own)

    def _run(self, centre: int) -> Run:
        """A sentence often leaves its subject to the one before, and its figures to the next."""
        units = [centre]
        while beside := [n for n in (min(units) - 1, max(units) + 1) if self._fits(n, units)]:
            units.append(max(beside, key=lambda n: self._match([*units, n])))
        return Run(tuple(units), 0.75 * self._match(units) + 0.25 * self._match([centre]))

    def _fits(self, n: int, units: list[int]) -> bool:
        source, centre = self._source, units[0]
        if not 0 <= n < len(self._units) or n in source.table_of or centre in source.table_of:
            return False
        # A sentence that brings words of the claim may make the run longer than usual.
        brings = self._match([*units, n]) - self._match(units) > 0.1
        room = _RUN_WORDS * (1.5 if brings else 1)
        same_section = self._units[n].headings == self._units[centre].headings
        return same_section and length(source, [*units, n]) <= room

    def _match(self, units: list[int]) -> float:
        found = held(self._source, units)
        above = set(terms(" ".join(self._units[units[0]].headings))) - found
        phrases = self._pairs & {pair for n in units for pair in pairwise(self._source.terms[n])}
        return (
            sum(weight for term, weight in self._weights.items() if term in found)
            + _BORROWED * sum(weight for term, weight in self._weights.items() if term in above)
            + 0.3 * len(phrases) / max(len(self._pairs), 1)
        )
