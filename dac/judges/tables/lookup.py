"""The one entry to this package: all that the tables have on a claim."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from dac.evidence import long_tables
from dac.evidence.source import Source
from dac.findings import Fix, Passage, Span
from dac.judges.judge import Ruling, Statement
from dac.judges.tables import codes, lookups, ruling
from dac.judges.tables.answer import Answer, Kind, listed, passages, row_names, short
from dac.judges.tables.checks import answer_all
from dac.judges.tables.grid import Grid, grid_of
from dac.judges.tables.match import Match
from dac.judges.tables.question import Question

_WORDS = 80  # In all the facts on one claim.
_TABLES = 6  # That are looked at closely.
_DATA_FILES = (".csv", ".tsv")  # Their names are all the caption that they have.
_LONGEST_CLAIM = 1000  # Characters.


@dataclass(frozen=True)
class Fact:
    """A cell, or a result worked out from cells, as a sentence that the model can read alone."""

    sentence: str
    passages: tuple[Passage, ...]
    fit: float  # From 0 to 1: how well its row, column and period match the claim's words.
    unsure: bool = False  # The place of a cell is unsure.
    ocr: bool = False


@dataclass(frozen=True)
class CellCheck:
    """A figure, rank or comparison of the claim, set against the fact that answers to it."""

    span: Span
    fact: Fact
    agrees: bool
    fix: Fix | None = None
    kind: Kind = "cell"
    elsewhere: bool = False  # It differs, and another cell of the table holds the figure.


@dataclass(frozen=True)
class TableEvidence:
    facts: tuple[Fact, ...] = ()  # Best first.
    checks: tuple[CellCheck, ...] = ()
    ruling: Ruling | None = None  # Only if code accounts for the whole claim.
    note: str = ""  # Such as that the row was found, and the column was not.

    def only(self, facts: Sequence[Fact]) -> "TableEvidence":
        """With the checks on the rows of these facts."""
        rows = {passage for fact in facts for passage in fact.passages}
        checks = tuple(check for check in self.checks if rows.intersection(check.fact.passages))
        return TableEvidence(tuple(facts), checks, note=self.note * bool(facts))


def look_up(
    statement: Statement, sources: Sequence[Source], column_names: Mapping[str, str] | None = None
) -> TableEvidence:
    """Blocks, so it is called in a thread. `column_names` says what coded headers mean."""
    if len(statement.text) > _LONGEST_CLAIM or not any(s.content.tables for s in sources):
        return TableEvidence()
    question = Question(statement)
    matches = sorted(_matches(question, sources, column_names or {}), key=lambda m: -m.promise)
    answers, complete = answer_all(question, [m for m in matches[:_TABLES] if m.promise >= 0.5])
    checking = [answer for answer in answers if answer.span]
    return TableEvidence(
        _facts(answers),
        tuple(
            CellCheck(a.span, _fact(a), a.agrees, a.fix, a.kind, not a.agrees and bool(a.also))
            for a in checking
            if a.span
        ),
        ruling.rule(checking) if complete else None,
        _note(answers),
    )


def _matches(
    question: Question, sources: Sequence[Source], column_names: Mapping[str, str]
) -> Iterator[Match]:
    for source in sources:
        for table in source.content.tables:
            if table.rows and table.columns:
                meanings = codes.meanings(table.header, sources, column_names)
                alone = len(source.content.tables) == 1 and source.path.suffix in _DATA_FILES
                grid = grid_of(table, meanings, source.path.stem * alone, long_tables.of(source))
                if not _names_unindexed(question, grid):
                    yield Match(question, source, grid)


def _names_unindexed(question: Question, grid: Grid) -> bool:
    """Whether the claim names a row by a column that the grid cannot look in."""
    rows = grid.long.matching(question.text) if grid.long and grid.unindexed else []
    cells = (grid.rows[row].cells[column] for row in rows for column in grid.unindexed)
    return any(cell and cell.casefold() in question.text.casefold() for cell in cells)


def _fact(answer: Answer) -> Fact:
    return Fact(
        f"{answer.sentence[0].upper()}{answer.sentence[1:]}.",
        passages(answer.match, answer.cells),
        round(answer.fit, 3),
        ruling.is_unsure(answer),
        ruling.is_ocr(answer),
    )


def _facts(answers: Sequence[Answer]) -> tuple[Fact, ...]:
    """What differs comes first, and the first fact from each table gives its caption."""
    ranked = sorted(answers, key=lambda a: (not a.span, a.agrees or a.fit < 0.5, -a.fit))
    ranked += [answer.also for answer in ranked if answer.also]
    facts: list[Fact] = []
    told: list[Answer] = []
    room = _WORDS
    for answer in ranked:
        same = [other for other in told if other.match is answer.match]
        if any(_repeats(answer, other) for other in same):
            continue
        fact = _fact(answer)
        if not same and (caption := short(answer.match.grid.caption, 16)):
            fact = replace(fact, sentence=f"{caption}: {fact.sentence}")
        if (length := len(fact.sentence.split())) <= room or not facts:
            facts.append(fact)
            told.append(answer)
            room -= length
    return tuple(facts)


def _repeats(answer: Answer, told: Answer) -> bool:
    if answer.kind == "cell" and ", that is " not in answer.sentence:
        return set(answer.cells) <= set(told.cells[:2]) and not told.working
    return told.sentence.startswith(answer.sentence)


def _note(answers: Sequence[Answer]) -> str:
    best = max(answers, key=lambda answer: (answer.agrees, answer.fit), default=None)
    if not best or best.agrees or best.kind != "cell" or not best.match.question.figures:
        return ""
    if not (columns := lookups.likely_columns(best)):
        return ""
    row = ", ".join(row_names(best.match, best.cells[0].row))
    return (
        f"{best.match.source.path.name} has a row for {row}, but no column is clearly the one "
        f"meant. The likeliest {'are' if len(columns) > 1 else 'is'} {listed(columns)}."
    )
