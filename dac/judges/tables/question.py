"""A claim, read once for all tables: its words, its figures, and what it asks to be worked out."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from dac.findings import Span
from dac.judges.exact.derived import FALL, RISE
from dac.judges.judge import Statement
from dac.judges.tables import labels
from dac.judges.tables.labels import GENERIC, Word
from dac.text import figures
from dac.text.figures import ORDINALS, Number
from dac.text.words import STOP_WORDS, terms

_UP = rf"{RISE}|surg\w+|soar\w+|leap\w*|expand\w+|widen\w+|improv\w+|swell\w+|greater|larger|above"
_DOWN = (
    rf"{FALL}|sl[iu]\w*[pd]\w*|s[au]nk|plung\w+|tumbl\w+|dipp\w+|eas(?:ed|ing)|narrow(?:ed|ing)"
    r"|contracted|reduc\w+|cutting|smaller|below|cheaper|younger|shorter"
)
MOVES = re.compile(rf"\b(?:{_UP}|bigger|older|longer|dearer|(?P<low>{_DOWN}))\b", re.I)
EXTREME = re.compile(
    rf"(?<!at )\b(?:(?P<nth>{'|'.join(ORDINALS)}|\d+(?:st|nd|rd|th))[- ])?"
    r"(?:highest|(?:(?<=the )|(?<=[ -]\w{5}[ -])|(?<=[ -]\w{6}[ -]))most"
    r"(?! of| recent| common| frequent)|largest"
    r"|biggest|greatest|maximum|peak(?:ed)?|longest|oldest|dearest|priciest|top(?= \w)"
    r"|(?P<low>lowest|least|smallest|fewest|minimum|cheapest|youngest|shortest)"
    r"|(?P<either>best|worst|poorest|richest|strongest|weakest|fastest|slowest|led|leads))\b"
    r"|\b(?:ranked|ranks|came|placed) (?P<place>\w+(?:st|nd|rd|th))\b"
    r"|\b(?:more|higher|(?P<under>less|fewer|lower))(?=(?: \w+){0,4} than (?:in |from |for )?any\b)"
    r"|(?<=\bno )(?=[\w ]{,30}? (?:more|higher|(?P<none>less|fewer|lower))\b.* than )\w+",
    re.I,
)
AGAINST = re.compile(
    r"\b(?:than|compared (?:with|to)|versus|vs|against|(?:above|below)(?= [^\d$€£]))\b", re.I
)
TOTAL = re.compile(
    r"\b(?:in total|totall?(?:ed|ing|s)?|combined|altogether|in all|sum|together|overall"
    r"|between them)\b",
    re.I,
)
AVERAGE = re.compile(r"\b(?:averag\w+|mean|(?P<median>median))\b", re.I)
_BREAK = re.compile(r"[;:]|\b(?:while|whereas|but|although|though|compared|versus|against)\b")
_JOINTS = [re.compile(p) for p in (r", and\b", r"\band\b", r"[,(—]", r"\b(?:from|to|than|or)\b")]
_EARLIER = re.compile(
    r"\byear[ -](?:earlier|ago|before)|\b(?:previous|prior|preceding)[ -]year|\blast year's"
    r"|(?P<later>\b(?:following|next) year|\byear later)"
)
_CHANGE_BEFORE = re.compile(
    rf"\b(?:{MOVES.pattern}|gap|difference|margin of victory)"
    r"(?: (?!to\b|from\b|at\b|than\b|with\b|and\b)[\w-]+){0,3} $",
    re.I,
)
_CHANGE_AFTER = re.compile(
    rf"(?: (?!of|and|or|in)[\w-]+){{0,2}} {MOVES.pattern}(?! from| (?:than )?[$€£]?\d)", re.I
)
_IDLE = re.compile(r"\b(?:(?:or|and) (?:more|less|\w+er|above|below)|(?:ma[dk]\w+|set|took) up)$")
_UNIVERSAL = re.compile(
    r"(?i)\b(?:every|each|(?<!in )(?<!of )all|always|never|throughout|straight|in a row"
    r"|only \w+ \w*s)\b"
)
_SINCE = re.compile(r"\b(?:since|from|than(?: in)?|over|on|with|versus) (?:\w+ )?$")


def _as_value(number: Number, text: str) -> Number:
    if re.search(
        r"\b(?:(?:sur)?passed|top(?:s|p\w+)?|exceed\w+|cleared) $", text[: number.whole.start]
    ):
        return replace(number, hedge=number.hedge or "at least")
    return replace(number, kind="number") if number.kind == "year" else number


@dataclass(frozen=True)
class Focus:
    """What a cell has to match: how much each word counts, and the years that are meant."""

    weights: tuple[float, ...]
    years: frozenset[int] = frozenset()
    earlier: bool = False  # With no year given: a period before the latest is meant.

    @property
    def nearest(self) -> "Focus":
        """Without the words that were lent by other clauses."""
        return replace(self, weights=tuple(w if w >= 0.9 or w == 0.4 else 0 for w in self.weights))


class Question:
    def __init__(self, statement: Statement) -> None:
        self.text = text = statement.text
        self.cell = statement.cell
        start = text.rfind(": ") + 1 if self.cell else 0
        self.figures = [
            _as_value(n, text)
            for n in figures.numbers(text)
            if n.span.start >= start
            and n.kind not in ("ordinal", "code")
            and (n.kind != "year" or self.cell or n.value < 1900)
        ]
        # Of a figure's words, only the number and its unit can be in a label.
        self.words = [word for word in labels.read(text) if not self._is_hedge(word)]
        self.own = len(self.words)  # The words after these come from the text before the claim.
        context = f"{statement.context} {self.cell.caption if self.cell else ''}"
        self.words += [Word(w.term, Span(-1, -1)) for w in labels.read(context[-400:])]
        self.lent = {word.term for word in self.words[self.own :]}
        self.earlier_figures = [
            n for n in figures.numbers(statement.context) if n.kind != "year" and not n.worded
        ][-3:] * (not self.cell)
        self.spelled = set(re.findall(r"[a-z]{3,}", f"{text} {context}".lower()))
        self.capitals = set(terms(" ".join(re.findall(r"\b[A-Z][a-z]+", f"{text} {context}"))))
        self.clauses = self._clauses()

    def clause(self, span: Span) -> Span:
        return next(clause for clause in self.clauses if span.start < clause.end)

    def phrase(self, span: Span) -> Span:
        """From the comma before it to the comma after."""
        end = self.text.find(", ", span.end)
        return Span(self.text.rfind(", ", 0, span.start) + 1, end if end > 0 else len(self.text))

    def focus(self, part: Span, figure: Number | None = None, apart: Span | None = None) -> Focus:
        """The words in `part` count fully, and the others only fill in what it leaves out."""
        inside = [w.term for w in self.words if part.contains(w.span)]
        bare = not any(term.isalpha() and term not in GENERIC for term in inside)
        lead = self.text[: figure.whole.start] if figure else ""
        years, earlier = self._years(part, lead)
        dated = any(term[0] == "@" for term in inside)
        weights, seen = [], dict[str, int]()
        for n, (term, span) in enumerate(self.words):
            if n >= self.own:
                weight = 0.25
            elif figure and figure.digits.overlaps(span):
                weight = 0
            elif apart and apart.contains(span):
                weight = 0.1
            elif part.contains(span):
                weight = 1
            else:
                weight = (0.9 if bare else 0.45) if span.start < part.start else 0.3 + 0.3 * bare
            if term.startswith("@y"):
                weight = 0  # `years` stands for these.
            elif term[0] == "@" and dated and weight < 1:
                weight /= 3
            elif term in GENERIC:
                weight *= 0.4
            weights.append(weight)
            # A word that is said twice counts once.
            first = seen.setdefault(term, n)
            if first != n:
                weights[first if weights[first] < weight else n] = 0
                seen[term] = n if weights[n] else first
        return Focus(tuple(weights), frozenset(years), earlier)

    def content(self, focus: Focus) -> list[str]:
        """The terms that count, other than those for how a thing is counted."""
        found = (
            word.term for word, weight in zip(self.words, focus.weights, strict=True) if weight == 1
        )
        return [term for term in found if term not in GENERIC]

    def years(self, part: Span | None = None) -> list[int]:
        named = (w for w in self.words if w.term.startswith("@y"))
        return [
            int(w.term[2:]) for w in named if (part or Span(0, len(self.text))).contains(w.span)
        ]

    def base_year(self) -> int | None:
        """The year that a change is measured from, as in "since 2019"."""
        named = (w for w in self.words[: self.own] if w.term.startswith("@y"))
        bases = (w for w in named if _SINCE.search(self.text[: w.span.start]))
        return next((int(word.term[2:]) for word in bases), None)

    def focus_on(self, figure: Number) -> Focus:
        clause = self.clause(figure.span)
        against = self.against(Span(figure.span.end, clause.end))
        return self.focus(clause, figure, against if against and clause.overlaps(against) else None)

    def counted(self, figure: Number) -> list[int]:
        """The words for what a bare number counts, as in "four big cities"."""
        noun = re.compile(r"(?:[ -][a-z]+){1,2}").match(self.text, figure.span.end)
        if (
            figure.kind != "number"
            or not noun
            or noun[0].replace("-", " ").split()[0] in STOP_WORDS
        ):
            return []
        return [n for n, word in enumerate(self.words) if Span(*noun.span()).contains(word.span)]

    def is_universal(self, span: Span) -> bool:
        """Whether its clause speaks of every row or every year, which one cell cannot show."""
        return bool(_UNIVERSAL.search(self.text, *self.clause(span)))

    def is_negated(self, span: Span) -> bool:
        before = self.text[self.clause(span).start : span.start]
        return bool(re.search(r"(?i)\b(?:not|never|no|neither|nor)\b|n['’]t\b", before))

    def is_change(self, figure: Number) -> bool:
        """Whether it is the size of a change or a gap, and not a level."""
        before, after = self.text[: figure.whole.start], self.text[figure.span.end :]
        if figure.kind in ("points", "ratio"):
            return True
        if self.cell or re.search(r"\b(?:to|from|at) $", before):
            return False
        return bool(_CHANGE_BEFORE.search(before[-60:]) or _CHANGE_AFTER.match(after))

    def moves(self, part: Span) -> list[re.Match[str]]:
        """Words such as "rose" and "lower", other than those of "more than 5" or "5 or more"."""
        return [
            word
            for word in MOVES.finditer(self.text, *part)
            if not any(figure.whole.contains(Span(*word.span())) for figure in self.figures)
            and not _IDLE.search(self.text[: word.end()])
            and not re.match(r"(?:up|down) (?:the|an?|with|in|for)\b", self.text[word.start() :])
        ]

    def against(self, part: Span) -> Span | None:
        """The words for what something is compared with: from "than" to the end of its clause."""
        for word in AGAINST.finditer(self.text, part.start):
            if word.start() <= part.end + 2 and not any(
                figure.whole.contains(Span(*word.span())) for figure in self.figures
            ):
                return Span(word.start(), self.clause(Span(*word.span())).end)
        return None

    def _is_hedge(self, word: Word) -> bool:
        return any(
            figure.whole.contains(word.span)
            and (figure.kind in ("ratio", "points") or (figure.worded and figure.kind == "percent"))
            for figure in self.figures
        )

    def _years(self, part: Span, lead: str) -> tuple[list[int], bool]:
        if own := self.years(part):
            return own, False
        before = self.years(Span(0, part.start))
        others = before or self.years() or self.years(Span(-1, -1))[:1]
        shift = _EARLIER.search(self.text, *part)
        shift = shift or next(
            (w for w in _EARLIER.finditer(self.text, 0, part.start) if w["later"]), None
        )
        start = bool(re.search(r"\bfrom $", lead))
        if len(set(others)) > 1 and re.search(r"\b(?:from|to) $", lead):
            return [min(others) if start else max(others)], False
        if shift and shift["later"]:
            return [year + 1 for year in others[-1:]], False
        compared = _CHANGE_BEFORE.search(lead[-60:]) or self.against(part) or not lead
        if shift and (start or not compared or AGAINST.search(lead, part.start)):
            return [year - 1 for year in others[-1:]], True
        if start or (others and others[-1] == self.base_year()):
            return [], start
        return others, False

    def _clauses(self) -> list[Span]:
        """Stretches that each give one figure its own words."""
        text = self.text
        cuts = {word.start() for word in _BREAK.finditer(text)}
        for first, second in pairwise(self.figures):
            gap = Span(first.span.end, second.whole.start)
            if not any(gap.start <= cut < gap.end for cut in cuts):
                joints = (list(joint.finditer(text, *gap)) for joint in _JOINTS)
                cuts.update(next(([found[-1].start()] for found in joints if found), []))
        if self.cell or "respectively" in text:
            cuts = set()
        return [Span(*ends) for ends in pairwise([0, *sorted(cuts - {0}), len(text) + 1])]
