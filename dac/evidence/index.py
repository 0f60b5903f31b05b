"""Search: which sources speak to a claim, and which few sentences of each."""

import math
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dac.evidence.source import Source
from dac.text.words import terms

WORDS = 300  # Of evidence for one claim from one source.
_CANDIDATES = 40
_SHORT = 900  # Characters. So short a source is judged whole.
_SOURCES = 3
_RIVAL = 0.7  # Another source is heard if it covers this much of what the best one does.
_CONTEXT = 0.3  # The weight of words from the sentence that a claim leans on.

Scope = Mapping[Path, int | None]  # Sources to search, each with the page to try first.


@dataclass(frozen=True)
class Hit:
    """What one source has to say. `units` are best first."""

    source: Source
    units: tuple[int, ...]
    coverage: float  # The share of the claim's words that its best three units hold.

    @property
    def reading(self) -> str:
        return self.source.reading(self.units)

    def within(self, words: int) -> "Hit":
        """The best units that fit into so many words, and the very best in any case."""
        units: list[int] = []
        for n in self.units:
            length = _length(self.source, n)
            if length <= words or not units:
                units.append(n)
                words -= length
        return replace(self, units=tuple(units))

    def core(self, claim: str) -> tuple[int, ...]:
        """The few units worth showing: each brings a word of the claim that those before lack."""
        missing, units = set(terms(claim)), list[int]()
        for n in self.units:
            if len(units) < 3 and (not units or not missing.isdisjoint(self.source.terms[n])):
                units.append(n)
                missing.difference_update(self.source.terms[n])
        return tuple(units)


class Index:
    """Built at the first search, which a draft whose rulings are all kept never makes."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = list(sources)
        self._starts = [0, *accumulate(len(source.content.units) for source in sources)]
        self._building = threading.Lock()

    def search(self, claim: str, context: str = "", scope: Scope | None = None) -> list[Hit]:
        query = dict.fromkeys(terms(context), _CONTEXT) | dict.fromkeys(terms(claim), 1.0)
        if not self._sources:
            return []
        scores = self._scores([term for term, weight in query.items() if weight == 1])
        scores += _CONTEXT * self._scores([term for term, weight in query.items() if weight < 1])
        peaks = np.maximum.reduceat(scores, self._starts[:-1])
        ranked = [
            n
            for n in np.argsort(-peaks, kind="stable")
            if scope is None or self._sources[n].path in scope
        ]
        hits = []
        for n in ranked[: 2 * _SOURCES]:
            source = self._sources[n]
            own = scores[self._starts[n] : self._starts[n + 1]]
            hits.append(_choose(source, own, query, scope[source.path] if scope else None))
        hits.sort(key=lambda hit: -hit.coverage)
        return [h for h in hits[:_SOURCES] if h.units and h.coverage >= _RIVAL * hits[0].coverage]

    def _scores(self, query: list[str]) -> NDArray[np.float32]:
        with self._building:
            bm25 = self._bm25
        known = [term for term in query if term in bm25.vocab_dict]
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


def _length(source: Source, unit: int) -> int:
    return source.content.units[unit].reading.count(" ") + 1


def _choose(
    source: Source, scores: NDArray[np.float32], query: dict[str, float], page: int | None
) -> Hit:
    """Pick units one by one, favouring words of the claim that none so far has.

    Rarity is counted within the source, so that adding other sources changes nothing here.
    """
    units = source.content.units
    best = np.argpartition(-scores, min(_CANDIDATES, len(scores) - 1))[:_CANDIDATES]
    cited = {n for n, unit in enumerate(units) if unit.place.page == page} if page else set()
    found = {int(n) for n in (*best, *cited) if scores[n] > 0}
    candidates = sorted({m for n in found for m in (n - 1, n, n + 1) if 0 <= m < len(units)})
    if len(source.content.text) <= _SHORT:  # A paraphrase may share no word with it.
        candidates = list(range(len(units)))
    weights = {
        term: weight * math.log(1 + (len(units) + 1) / (source.frequencies[term] + 0.5))
        for term, weight in query.items()
    }
    held = {n: sorted(weights.keys() & set(source.terms[n])) for n in candidates}
    lengths = {n: _length(source, n) for n in candidates}
    relevance = {n: sum(weights[term] for term in held[n]) for n in candidates}
    chosen: list[int] = []
    room = WORDS

    def gain(n: int) -> float:
        # A sentence often leaves its subject to the one before, and its figures to the next.
        beside = max((relevance[m] for m in chosen if abs(m - n) == 1), default=0)
        value = sum(weights[term] for term in held[n]) + 0.05 * beside
        return value * (2 if n in cited else 1) / math.pow(20 + lengths[n], 0.25)

    while fitting := [
        n for n in candidates if n not in chosen and (not chosen or lengths[n] <= room)
    ]:
        pick = max(fitting, key=gain)
        if gain(pick) <= 0 and len(source.content.text) > _SHORT:
            break
        chosen.append(pick)
        room -= lengths[pick]
        for term in held[pick]:
            weights[term] *= 0.7
    own = {term for term, weight in query.items() if weight == 1}
    covered = own & {term for n in chosen[:3] for term in held[n]}
    return Hit(source, tuple(chosen), len(covered) / max(len(own), 1))
