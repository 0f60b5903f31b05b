"""Which cells of one table the words of a claim point at, and how well each fits."""

from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dac.evidence.source import Source
from dac.judges.tables import amounts, codes
from dac.judges.tables.grid import At, Grid, Key, Mask
from dac.judges.tables.labels import GENERIC, Label, label
from dac.judges.tables.question import Focus, Question
from dac.text.figures import Number

Scores = NDArray[np.float32]
Places = NDArray[np.intp]
_ROWS = 24  # How many of the best rows are looked at cell by cell.
_SMALL = 30_000  # Cells. A larger table is searched for a figure only along its best lines.
_LARGE = 1_000_000
NAMED = 0.7  # The share of a label's words that a claim must say in order to name it.


class Match:
    def __init__(self, question: Question, source: Source, grid: Grid) -> None:
        self.question, self.source, self.grid = question, source, grid
        self.names, self.heads = list(grid.names), list(grid.heads)
        self._spell_out_codes()
        extra = frozenset().union(*(head.terms for head in self.heads))
        self.spellings = [
            grid.spellings(term, term in question.capitals, extra) for term, _ in question.words
        ]
        self._match_initials()
        self._drop_values()
        self._drop_chance_names()
        self.said = _merged(self.spellings[: question.own])
        # The text before a claim lends it a row only if the claim names none of its own.
        if any(self.spellings[question.own :]):
            for key in grid.keys:
                if not key.dated and self._covers(key).max() >= NAMED:
                    for n in range(question.own, len(self.spellings)):
                        self.spellings[n] = {
                            t: s for t, s in self.spellings[n].items() if t not in key.index
                        }
            lent = _merged(self.spellings[question.own :])
            headed = frozenset().union(*(self.heads[c].core for c in grid.measures))
            if (headed - GENERIC) & self.said.keys():
                lent = {term: sure for term, sure in lent.items() if term not in headed}
            self.said = {term: 0.85 * sure for term, sure in lent.items()} | self.said

    @property
    def promise(self) -> float:
        """A cheap guess at whether the table bears on the claim at all."""
        words = zip(self.question.words, self.spellings, strict=True)
        found = {w.term: 1 if w.span.end > 0 else 0.3 for w, spellings in words if spellings}
        promise = sum(
            n * (1 if t.isalpha() and t not in GENERIC else 0.2) for t, n in found.items()
        )
        if self.grid.values.size <= _SMALL:
            precise = [figure for figure in self.question.figures if amounts.digits(figure) > 1]
            promise += sum(
                0.4 * min(amounts.digits(f), 4) for f in precise if _near(f, self.grid.sizes).any()
            )
        return promise + 0.3 * bool(self.question.figures and self.grid.periods.any())

    @cached_property
    def measures(self) -> list[int]:
        """The columns of figures, but for codes that the claim does not ask about."""
        grid = self.grid
        return [c for c in grid.measures if c not in grid.identifiers or self.cover(self.heads[c])]

    @cached_property
    def anchors(self) -> list[At]:
        """The cells that the text before the claim gave, to which "that" may refer."""
        found = []
        for figure in self.question.earlier_figures if self.grid.values.size < _LARGE else []:
            places = np.argwhere(_near(figure, self.grid.values))[:2000]
            merit = np.zeros(len(places))
            for key in self.grid.keys:
                for term in key.index.keys() & self.question.lent:
                    merit += np.isin(key.codes[places[:, 0]], key.index[term])
            best = places[merit == merit.max(initial=0)]
            if len(best) <= 2 and (merit.any() or amounts.digits(figure) > 2):
                found += [At(int(row), int(column)) for row, column in best]
        return found

    def cover(self, name: Label) -> float:
        """The share of a label's words that the claim says."""
        return sum(self.said.get(term, 0) for term in name.core) / max(len(name.core), 1)

    @cached_property
    def covers(self) -> dict[Key, Scores]:
        """For each key, how far the claim says each of its texts."""
        return {key: self._covers(key) for key in self.grid.keys}

    def _covers(self, key: Key) -> Scores:
        found = np.zeros(len(key.texts), np.float32)
        for term in self.said.keys() & key.index.keys():
            codes, shares = key.shares(term)
            found[codes] += shares * self.said[term]
        return found

    def named(self, key: Key) -> Mask:
        """The rows whose text in a key the claim says."""
        return np.asarray((self.covers[key] >= NAMED)[key.codes])

    def scores(self, focus: Focus, rows: Places, columns: Places) -> Scores:
        """Each word counts once for a cell, in its row's labels or its column's."""
        total = np.zeros(np.broadcast(rows, columns).shape, np.float32)
        for n, (down, across) in self._strengths.items():
            if focus.weights[n]:
                total += focus.weights[n] * np.maximum(
                    0 if down is None else down[rows], across[columns]
                )
        own = self._column_periods[columns]
        when = np.where(own >= 10_000, own, own + self.grid.row_periods[rows])
        if focus.years:
            spanned = np.array([bool(head.years & focus.years) for head in self.heads])
            within = np.isin(when // 10_000, list(focus.years)) | spanned[columns]
            total += within * 1.5 - (when >= 10_000) * 0.75
        # With no period named, the latest is meant.
        periods = self._periods
        age = len(periods) - 1 - np.searchsorted(periods, when)
        total += (when > 0) * 0.1 / (1 + np.abs(age - (focus.earlier and not focus.years)))
        return total + self._row_bias[rows] + self._column_bias[columns]

    def best(self, focus: Focus, count: int = 30) -> list[At]:
        """The filled cells that fit best, best first."""
        grid = self.grid
        if focus not in self._best:
            columns = np.array(self.measures, np.intp)
            rows = np.array(self.best_rows(focus, _ROWS))
            scores = self.scores(focus, rows[:, None], columns[None, :])
            scores[np.isnan(grid.values[np.ix_(rows, columns)])] = -np.inf
            places = (divmod(int(n), len(columns)) for n in _top(scores.ravel(), 60))
            self._best[focus] = [
                At(int(rows[r]), int(columns[c])) for r, c in places if scores[r, c] > -np.inf
            ]
        return self._best[focus][:count]

    def best_rows(
        self, focus: Focus, count: int, among: Places | None = None, column: int | None = None
    ) -> list[int]:
        rows = np.arange(self.grid.height) if among is None else among
        columns = np.array([self._plainest_column if column is None else column])
        return [int(row) for row in rows[_top(self.scores(focus, rows, columns), count)]]

    def best_columns(self, focus: Focus, count: int) -> list[int]:
        best = self.best(focus, 1)
        columns = np.array(self.measures if best else [], np.intp)
        scores = self.scores(focus, np.array([at.row for at in best], np.intp), columns)
        return [int(column) for column in columns[_top(scores, count)]]

    def top(self, focus: Focus) -> float:
        return max((self.score(focus, at) for at in self.best(focus, 1)), default=0)

    def score(self, focus: Focus, at: At) -> float:
        return float(self.scores(focus, np.array([at.row]), np.array([at.column]))[0])

    def holding(self, focus: Focus, figure: Number) -> list[At]:
        """Cells that may hold a figure, in some scale, those that fit the words best first."""
        grid, near = self.grid, partial(_near, figure)

        if grid.values.size <= _SMALL:
            places = np.argwhere(near(grid.values))
        else:
            best = self.best(focus, 3)
            lines: list[Any] = [
                (at.row, c) for at in best for c in np.flatnonzero(near(grid.values[at.row]))
            ]
            for column in {at.column for at in best[:1]}:
                lines += [(r, column) for r in np.flatnonzero(near(grid.values[:, column]))[:5000]]
            places = np.array(lines, np.intp).reshape(-1, 2)
        later, values = grid.later_figures
        places = np.concatenate([places, later[near(values)]])
        order = _top(self.scores(focus, places[:, 0], places[:, 1]), 12)
        return list(dict.fromkeys(At(int(r), int(c)) for r, c in places[order]))

    def row_fit(self, row: int) -> float:
        plain = [key for key in self.grid.keys if not key.dated and len(key.texts) > 1]
        if not plain:
            return 1.0 if self.grid.height == 1 or self.grid.row_periods[row] else 0.0
        # A subheading or a class names many rows, and so says less than the row's own name.
        return max(
            float(self.covers[key][key.codes[row]]) * (1 if self._names_rows(key) else 0.7)
            for key in plain
        )

    def column_fit(self, column: int) -> float:
        head = self.heads[column]
        if not head.core - GENERIC:
            return max(0.7, self.cover(head))
        levels = [label(level) for level in self.names[column]]
        found = max(
            self.cover(name) for name in (head, *levels) if name.core - GENERIC or name is head
        )
        return max(found, 0.5 * (len(self.grid.measures) == 1), NAMED * self._told_apart[column])

    @cached_property
    def _told_apart(self) -> list[float]:
        """A claim names a long header by saying the words that set it apart from the others."""
        heads = [self.heads[c].core for c in self.grid.measures]
        common = GENERIC.union(frozenset.intersection(*heads) if heads else ())
        said = [sum(self.said.get(term, 0) for term in head.core - common) for head in self.heads]
        most = max([1, *(said[c] for c in self.grid.measures)])
        return [min(share / most, 1) for share in said]

    def is_unnamed(self, row: int) -> bool:
        """Whether the claim says nothing of a row's own name, nor gives its code."""
        key = self.grid.name_key
        return bool(key and self.covers[key][key.codes[row]] < 0.3 and self.row_fit(row) < 0.99)

    def explained(self, focus: Focus, *cells: At) -> float:
        """The share of the claim's words that the labels of some cells and their caption hold."""
        found = total = 0.0
        for n, (term, _) in enumerate(self.question.words[: self.question.own]):
            if term.isalpha():
                total += focus.weights[n]
                found += focus.weights[n] * max(self.strength(n, at) for at in cells)
        return found / total if total else 0.5

    def strength(self, word: int, at: At) -> float:
        if word not in self._strengths:
            return 0.0
        down, across = self._strengths[word]
        return max(0.0 if down is None else float(down[at.row]), float(across[at.column]))

    def in_period(self, focus: Focus, at: At) -> bool:
        year = self.grid.period(at).year
        stated = self.heads[at.column].years or ({year} if year else self.grid.title.years)
        return not focus.years or not stated or bool(stated & focus.years)

    def fit(self, focus: Focus, at: At, row: float | None = None) -> float:
        """From 0 to 1. `row` stands in for the row's fit where a result spans many rows."""
        row = self.row_fit(at.row) if row is None else row
        column, explained = self.column_fit(at.column), min(1.5 * self.explained(focus, at), 1)
        if not self.grid.name_key and self.grid.row_periods[at.row]:
            # In a plain series, the year is all there is to name a row by.
            row *= 1 if focus.years else 0.6
            explained = max(explained, 0.2 * bool(focus.years))
        fit = 0.4 * row + 0.25 * column + 0.35 * explained
        if not explained or not row:
            fit *= 0.5
        elif row < 0.8 and self._names_another:
            fit *= 0.75
        return fit * (1 if self.in_period(focus, at) else 0.5)

    def _names_rows(self, key: Key) -> bool:
        names = self.grid.name_key
        return (
            names is None
            or key is names
            or (key.column >= 0 and len(key.texts) * 2 > len(names.texts))
        )

    @cached_property
    def _names_another(self) -> bool:
        """Whether a name runs on past what the table has: "South Sudan", beside "South Africa"."""
        words, text = self.question.words[: self.question.own], self.question.text
        return any(
            bool(self.spellings[n]) != bool(self.spellings[n + 1])
            and second.span.start == first.span.end + 1
            and text[first.span.start : second.span.end].istitle()
            for n, (first, second) in enumerate(pairwise(words))
        )

    @cached_property
    def _best(self) -> dict[Focus, list[At]]:
        return {}

    @cached_property
    def _strengths(self) -> dict[int, tuple[Scores | None, Scores]]:
        """For each word, how well each row and each column has it. Whole labels count for more."""
        found = {}
        covers = np.array([self.cover(head) if head.core else 1 for head in self.heads], np.float32)
        for n, spellings in enumerate(self.spellings):
            if not spellings:
                continue
            down = None
            for key in self.grid.keys:
                if held := [term for term in spellings if term in key.index]:
                    texts = np.zeros(len(key.texts), np.float32)
                    for term in sorted(held, key=spellings.__getitem__):
                        texts[key.index[term]] = spellings[term]
                    if not held[0].startswith("@"):
                        texts *= (0.55 + 0.45 * self.covers[key]) * max(0.6, key.weight(held[0]))
                    down = texts[key.codes] if down is None else np.maximum(down, texts[key.codes])
            across = np.array([_held(spellings, head) for head in self.heads], np.float32)
            if not self.question.words[n].term.startswith("@"):
                across *= 0.55 + 0.45 * covers
            # The caption and the headers of the keys hold for every cell.
            shared = (
                self.grid.title,
                *(self.heads[k.column] for k in self.grid.keys if k.column >= 0),
            )
            found[n] = (
                down,
                np.maximum(across, 0.5 * max(_held(spellings, name) for name in shared)),
            )
        return found

    @cached_property
    def _column_periods(self) -> NDArray[np.int32]:
        return np.array([head.period.order for head in self.heads], np.int32)

    @cached_property
    def _periods(self) -> NDArray[np.int32]:
        columns = np.unique(self._column_periods[self.grid.measures])
        rows = self.grid.periods
        return columns if columns.max(initial=0) >= 10_000 else np.unique(columns[:, None] + rows)

    @cached_property
    def _plainest_column(self) -> int:
        """One that takes no word away from the rows."""
        held = sum((across for _, across in self._strengths.values()), np.zeros(self.grid.width))
        return min(self.grid.measures or [0], key=held.__getitem__)

    @cached_property
    def _row_bias(self) -> Scores:
        """Where the words do not decide, a claim is about the whole and not about some part."""
        bias = np.asarray(0.12 * (self.grid.totals | self.grid.parents), np.float32)
        bias[[at.row for at in self.anchors]] += 0.15
        return bias

    @cached_property
    def _column_bias(self) -> Scores:
        """Each word of a header that the claim does not say makes it less likely."""
        unsaid = [len(head.core - self.said.keys()) for head in self.heads]
        bias = np.array([-0.02 * min(n, 5) for n in unsaid], np.float32)
        bias[[at.column for at in self.anchors]] += 0.22
        return bias

    def _spell_out_codes(self) -> None:
        for c, name in enumerate(self.grid.table.header):
            if not self.grid.meanings[c] and codes.is_coded(name):
                self.names[c] = (codes.spell_out(name, self.question.spelled),)
                self.heads[c] = label(self.names[c][0])

    def _drop_values(self) -> None:
        """ "590 units" is a value under Units, and does not name a row that mentions 590."""
        question, heads = self.question, [self.heads[c].core for c in self.grid.measures]
        for figure in question.figures:
            counted = {question.words[n].term for n in question.counted(figure)}
            if any(core and core <= counted for core in heads):
                for word, spellings in zip(question.words, self.spellings, strict=True):
                    if figure.digits.overlaps(word.span):
                        spellings.clear()

    def _drop_chance_names(self) -> None:
        """Among hundreds of names, "fell" does not stand for Falls County."""
        key, capitals = self.grid.name_key, self.question.capitals
        if not key or len(key.texts) < 200:
            return
        headed = frozenset().union(*(head.terms for head in self.heads))
        said = _merged(self.spellings)
        for (term, _), spellings in zip(self.question.words, self.spellings, strict=True):
            for found in [t for t in spellings if t.isalpha() and t in key.index]:
                whole = any(key.labels[code].core <= said.keys() for code in key.index[found][:50])
                if term not in capitals and found not in headed and not whole and key.is_proper:
                    del spellings[found]

    def _match_initials(self) -> None:
        """Let "body mass index" stand for a label's BMI."""
        words = self.question.words[: self.question.own]
        for length in (3, 4):
            for start in range(len(words) - length + 1):
                initials = "".join(word.term[0] for word in words[start : start + length])
                if initials in self.grid.initials:
                    self.spellings[start][initials] = 1.0


def _near(figure: Number, values: NDArray[np.float64]) -> Mask:
    """Which values may be the figure, if they are rounded, in thousands or a fraction."""
    size = abs(float(figure.value))
    loose = (
        0.1
        if figure.hedge
        else 0.05
        if size >= 1000 and not figure.scale and size % 100 == 0
        else 0
    )
    slack = max(float(figure.step) / 2, size * loose)
    powers = [0, 2] if figure.kind == "percent" else [0, 3, 6, 9, 12] if size >= 1000 else [0]
    gaps = [np.abs(np.abs(values) * 10.0**power - size) for power in powers]
    return np.asarray(np.min(gaps, axis=0) <= slack * 1.001)


def _merged(spellings: list[dict[str, float]]) -> dict[str, float]:
    return dict(sorted((item for found in spellings for item in found.items()), key=lambda i: i[1]))


def _held(spellings: dict[str, float], name: Label) -> float:
    return max((sure for term, sure in spellings.items() if term in name.terms), default=0.0)


def _top(scores: Scores, count: int) -> Places:
    """The places of the highest, in order, and in the table's order among equals."""
    places = np.arange(len(scores))
    if len(scores) > 1000:
        least = np.partition(scores, -count)[-count]
        places = np.concatenate([places[scores > least], places[scores == least][:count]])
    return places[np.argsort(-scores[places], kind="stable")[:count]]
