"""From a judge's ruling on plain words to a finding at its place in the draft."""

import re
from collections import Counter

from rapidfuzz.distance import Postfix, Prefix

from dac.cache import digest
from dac.drafts.claims import Claim
from dac.findings import Finding, Fix, Span
from dac.judges.judge import Ruling
from dac.verify.clauses import Clause
from dac.verify.plan import Plan

_MARKUP = re.compile(r"[\\`*_{}\[\]<>|~#\r\n]")
_LATEX = re.compile(r"[%&$]")


class Placer:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._files = {file.path: file for file in plan.files}
        self._ids: dict[Claim, str] = {}
        seen: Counter[str] = Counter()
        for claim in plan.claims:
            self._ids[claim] = digest(claim.prose.text, seen[claim.prose.text])[:10]
            seen[claim.prose.text] += 1

    def place(self, claim: Claim, clause: Clause | None, ruling: Ruling) -> Finding:
        file = self._files[claim.path]
        span = claim.prose.origin(clause.span) if clause else claim.span
        focus = clause.locate(ruling.focus) if clause and ruling.focus else ruling.focus
        fix = ruling.fix
        if clause and fix:
            fix = Fix(at, fix.text) if (at := clause.locate(fix.span)) else None
        line, column = file.lines.locate(span.start)
        cited = self._plan.evidence.cited
        return Finding(
            id=digest(self._ids[claim], clause.span)[:10] if clause else self._ids[claim],
            path=claim.path,
            text=span.of(file.text),
            span=span,
            line=line + 1,
            column=column + 1,
            verdict=ruling.verdict,
            message=ruling.message,
            confidence=ruling.confidence,
            focus=claim.prose.origin(focus) if focus and focus.end > focus.start else None,
            fix=_place_fix(claim, fix, file.text) if fix else None,
            evidence=ruling.passages,
            cites=any((claim.path, link) in cited for link in claim.links),
        )


def _place_fix(claim: Claim, fix: Fix, original: str) -> Fix | None:
    """A fix is offered only where it neither breaks the draft's markup nor adds any."""
    for span, text in (fix.span, fix.text), _narrowed(fix, claim.prose.text):
        if span.end <= span.start:
            continue
        at = claim.prose.origin(span)
        same = at.of(original).split() == span.of(claim.prose.text).split()
        special = _MARKUP.search(text) or (claim.path.suffix == ".tex" and _LATEX.search(text))
        if same and not special:
            return Fix(at, text)
    return None


def _narrowed(fix: Fix, text: str) -> tuple[Span, str]:
    """Without the signs that stay as they are, such as the % that LaTeX escapes."""
    old, new = (re.findall(r"\d[\d,.]*\d|\w+|\W", words) for words in (fix.span.of(text), fix.text))
    before = Prefix.similarity(old, new)
    after = Postfix.similarity(old[before:], new[before:])
    start = fix.span.start + len("".join(old[:before]))
    end = start + len("".join(old[before : len(old) - after]))
    return Span(start, end), "".join(new[before : len(new) - after])
