"""From a judge's ruling on plain words to a finding at its place in the draft."""

import re
from collections import Counter
from dataclasses import replace

from rapidfuzz.distance import Postfix, Prefix

from dac.cache import digest
from dac.drafts.claims import Claim
from dac.findings import Finding, Fix, Span
from dac.judges.judge import Ruling
from dac.text import printed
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
            labels = [claim.labels.row, claim.labels.column] if claim.labels else []
            text = " ".join([*labels, claim.prose.text])
            self._ids[claim] = digest(text, seen[text])[:10]
            seen[text] += 1

    def place(self, claim: Claim, ruling: Ruling, lead: int = 0) -> Finding:
        """The judge read `lead` characters before the claim's own."""
        whole = self._finding(claim, ruling, lead)
        file, parts = self._files[claim.path], []
        for part in (self._finding(claim, part, lead) for part in ruling.parts):
            if span := part.focus:
                line, column = file.lines.locate(span.start)
                at = {"text": span.of(file.text), "line": line + 1, "column": column + 1}
                key = digest(whole.id, span.start - claim.span.start)[:10]
                parts.append(replace(part, id=key, span=span, **at))  # type: ignore[arg-type]
        return replace(whole, parts=tuple(sorted(parts, key=lambda part: part.span)))

    def _finding(self, claim: Claim, ruling: Ruling, lead: int) -> Finding:
        file = self._files[claim.path]
        focus, fix = ruling.focus and ruling.focus.shifted(-lead), ruling.fix
        if focus:  # Whatever is wrong with a cell, it is the value that is marked.
            focus = Span(max(focus.start, 0), focus.end if focus.end > 0 else len(claim.prose))
        if fix:
            fix = Fix(fix.span.shifted(-lead), fix.text) if fix.span.start >= lead else None
        marked, message = None, ruling.message
        if focus and focus.end > focus.start:
            marked, read = claim.prose.origin(focus), focus.of(claim.prose.text)
            # The judge may have read a stand-in, such as "the authors", which nobody wrote.
            if read in message and read != marked.of(file.text):
                before, _, after = message.rpartition(read)
                message = before + (printed.words_at(file.markup, marked) or read) + after
        line, column = file.lines.locate(claim.span.start)
        cited = self._plan.evidence.cited
        return Finding(
            id=self._ids[claim],
            path=claim.path,
            text=claim.span.of(file.text),
            span=claim.span,
            line=line + 1,
            column=column + 1,
            verdict=ruling.verdict,
            message=message,
            confidence=ruling.confidence,
            focus=marked,
            fix=_place_fix(claim, fix, file.text) if fix else None,
            evidence=ruling.passages,
            cites=any((claim.path, link) in cited for link in claim.links),
            nearest=ruling.nearest,
            judge=ruling.judge,
            signals=ruling.signals,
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
