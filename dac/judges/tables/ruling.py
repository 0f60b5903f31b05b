"""The ruling on a claim of which cells and sums account for every word."""

import re
from collections.abc import Sequence

from dac.findings import Span, Verdict
from dac.judges.judge import Ruling
from dac.judges.tables.answer import Answer, passages
from dac.judges.tables.grid import At
from dac.judges.tables.labels import GENERIC
from dac.judges.tables.match import Match
from dac.judges.tables.question import TOTAL
from dac.text import words

# Verbs that a bare header such as "Units" leaves open. Any other, such as "lost", says more.
_SUPPLYING = frozenset(words.terms("sold shipped delivered dispatched supplied"))
_NEUTRAL = _SUPPLYING | frozenset(
    words.terms(
        """recorded reported posted stood reached came achieved saw got made took number figure
        amount value level table shows listed year times percent dollar scored played earned
        accounted represented generated produced employed carried weighed cost registered logged
        brought totalled totaled handled completed counted numbered booked"""
    )
)
_KINDS_OF_ROW = frozenset(
    words.terms(
        """region office branch store shop division department team plant site line city town
        district area group category segment market"""
    )
)
# Any other small word, such as "not", "without" or "per", changes what is claimed.
_HARMLESS = frozenset(
    """the a an of in at on for by to from with and between than during across among any all other
    is are was were has have had been its their our there it s that which who""".split()
)


def rule(answers: Sequence[Answer]) -> Ruling | None:
    """`answers` are to each figure, rank and comparison of the claim."""
    if not answers or any(answer.match is not answers[0].match for answer in answers):
        return None
    match = answers[0].match
    if any(is_unsure(answer) or is_ocr(answer) for answer in answers):
        return None
    if not (
        _settles_cell(answers[0]) if match.question.cell else _settles_sentence(match, answers)
    ):
        return None
    wrong = next((answer for answer in answers if not answer.agrees), None)
    answer = wrong or max(answers, key=lambda answer: len(answer.cells))
    cited = passages(match, sorted(answer.cells) if answer.kind != "rank" else answer.cells)
    working = re.sub(r"^The ", "the ", answer.sentence).partition(", that is ")[0]
    working += f" ({answer.working})" * bool(answer.working)
    if not wrong:
        return Ruling(Verdict.SUPPORTED, f"{cited[0].where}, backs this: {working}.", cited, 0.99)
    fix = wrong.fix
    says = f"says {fix.text}, not {fix.span.of(match.question.text)}" if fix else "says otherwise"
    message = f"{cited[0].where}, {says}: {working}."
    return Ruling(Verdict.CONTRADICTED, message, cited, 0.99, fix.span if fix else wrong.span, fix)


def is_unsure(answer: Answer) -> bool:
    rows = answer.match.grid.rows
    return any(at.column in rows[at.row].unsure for at in answer.cells)


def is_ocr(answer: Answer) -> bool:
    match = answer.match
    return match.source.content.units[match.grid.rows[answer.cells[0].row].unit].origin == "ocr"


def _settles_cell(answer: Answer) -> bool:
    """A draft's table words its labels freely, so agreement needs less than contradiction."""
    match, question = answer.match, answer.match.question
    at = answer.cells[0]
    focus = question.focus(Span(0, len(question.text)), question.figures[0])
    value = question.text[question.text.rfind(": ") + 2 :]
    if len(question.figures) != 1 or len(words.terms(value)) > 3 or not match.in_period(focus, at):
        return False
    unsaid = _unaccounted(match, [answer], exact=not answer.agrees)
    if not answer.agrees:
        return answer.certain and not unsaid and match.row_fit(at.row) >= 0.7 and answer.fit >= 0.7
    # A word that the table lacks may be a paraphrase, but not if it is all that names the column.
    column = len(question.cell.row) if question.cell else 0
    named = [
        s
        for t, s in question.words[: question.own]
        if s.start >= column and t.isalpha() and t not in GENERIC
    ]
    lost = bool(named) and all(span in unsaid for span in named)
    return not answer.also and not lost and len(unsaid) <= 1 and match.row_fit(at.row) >= 0.5


def _settles_sentence(match: Match, answers: Sequence[Answer]) -> bool:
    question = match.question
    if not all(answer.certain for answer in answers) or _unaccounted(match, answers, exact=True):
        return False
    if sum(answer.kind in ("rank", "comparison") for answer in answers) > 1:
        return False  # "Rose more than" is one calculation on top of another.
    covered = _covered(match, answers)
    spelled = [word.span for word in question.words if word.term in match.said]
    for span in words.spans(question.text):
        word = span.of(question.text).lower()
        if word in words.STOP_WORDS - _HARMLESS and not any(map(span.overlaps, covered + spelled)):
            return False
    # The labels must say no more than the claim does, either.
    return all(_is_said(match, answer) for answer in answers)


def _is_said(match: Match, answer: Answer) -> bool:
    grid, (row, column) = match.grid, answer.cells[0]
    exact = {word.term for word in match.question.words}
    counting = answer.sentence.startswith("The table lists")
    alone = len(grid.measures) == 1 and grid.width <= 3 and grid.name_key
    if not counting and not alone and match.heads[column].core - exact - _SUPPLYING:
        return False
    if counting or answer.working:
        return True
    names = [
        key.labels[key.codes[row]] for key in grid.keys if key is grid.name_key or key.column < 0
    ]
    if grid.totals[row] and TOTAL.search(match.question.text):
        exact.add("total")
    return all(name.core <= exact for name in names)


def _covered(match: Match, answers: Sequence[Answer]) -> list[Span]:
    spans = [span for answer in answers for span in (answer.span, *answer.used) if span]
    if any(match.grid.totals[answer.cells[0].row] for answer in answers):
        spans += [Span(*cue.span()) for cue in TOTAL.finditer(match.question.text)]
    return spans + [f.whole for f in match.question.figures if f.span in spans]


def _unaccounted(match: Match, answers: Sequence[Answer], *, exact: bool) -> list[Span]:
    """The claim's words that neither a label of these cells nor a calculation stands for."""
    question, covered = match.question, _covered(match, answers)
    cells: list[At] = [at for answer in answers for at in answer.cells[:20]]
    found, after_label = [], False
    for n, (term, span) in enumerate(question.words[: question.own]):
        held = any(match.strength(n, at) for at in cells) and (
            not exact or term in match.spellings[n]
        )
        free = term in _NEUTRAL or term in _HARMLESS or (after_label and term in _KINDS_OF_ROW)
        if not (
            held or free or (question.cell and term in GENERIC) or any(map(span.overlaps, covered))
        ):
            found.append(span)
        after_label = held
    return found
