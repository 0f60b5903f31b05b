"""The calculations that a draft states: arithmetic checks them, and the sources do not."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dac.arithmetic.numerals import abridged
from dac.arithmetic.stated.amounts import NUMERAL, Slip, restate
from dac.arithmetic.stated.equations import workings, wrong_equations
from dac.arithmetic.stated.shares import wrong_shares
from dac.cache import digest
from dac.drafts.claims import Claim
from dac.drafts.draft import Draft
from dac.findings import Finding, Fix, Span, Verdict
from dac.text.prose import Block
from dac.text.words import terms

_NUMERAL = re.compile(NUMERAL, re.X)
_WORTH_READING = re.compile(r"[=%]|equal|per ?cent|\d (?:is|makes) ")


def wrong_calculations(files: Sequence[Draft]) -> list[Finding]:
    findings = []
    seen: Counter[str] = Counter()
    for file in files:
        for block in file.markup.blocks:
            for slip in _slips(file, block):
                words = slip.span.of(block.prose.text)
                findings.append(
                    _finding(file, block, slip, digest("arithmetic", words, seen[words]))
                )
                seen[words] += 1
    return findings


def without_working(claim: Claim) -> Claim | None:
    """ "It has 12 × 13 = 156 seats" claims 156 seats. None if a calculation is all that it says."""
    if not _WORTH_READING.search(claim.prose.text) or not (
        found := list(workings(claim.prose.text))
    ):
        return claim
    prose = claim.prose.without(found)
    said = [term for term in terms(prose.text) if term.isalpha()]
    return replace(claim, prose=prose) if len(said) > 1 or claim.labels else None


def _slips(file: Draft, block: Block) -> Iterator[Slip]:
    if block.kind == "code" or not _WORTH_READING.search(block.prose.text):
        return
    text = _readable(file, block)
    for slip in sorted([*wrong_equations(text), *wrong_shares(text)], key=lambda slip: slip.span):
        numerals = (Span(*match.span()) for match in _NUMERAL.finditer(text, *slip.span))
        # Markup inside a number hides what it is: Markdown reads 2**3 + 2**2 as 23 + 22.
        plain = all(_is_plain(_typed(file, block, numeral)) for numeral in numerals)
        if plain and not _touches(file.switched_off, block.prose.origin(slip.span)):
            yield slip


def _readable(file: Draft, block: Block) -> str:
    """The prose at its own length, without code, and with the spaces between numbers as typed.

    A line end parts two numbers, and a thin space joins them.
    """

    def typed(space: re.Match[str]) -> str:
        raw = _typed(file, block, Span(*space.span()))
        return (
            "\n"
            if re.search(r"[\r\n]|<br|\\\\", raw)
            else " "
            if raw.strip(" \t") == ""
            else "\u202f"
        )

    text = list(re.sub(r"(?<=[\d)]) (?=[\d(])", typed, block.prose.text))
    for start, end in block.code:
        text[start:end] = "`" * (end - start)
    return "".join(text)


def _typed(file: Draft, block: Block, span: Span) -> str:
    return block.prose.origin(span).of(file.text)


def _is_plain(numeral: str) -> bool:
    return bool(_NUMERAL.fullmatch(numeral.replace("~", " ")))


def _touches(stretches: Sequence[Span], span: Span) -> bool:
    """`stretches` are in order, and apart."""
    n = bisect_right(stretches, span.start, key=lambda stretch: stretch.end)
    return n < len(stretches) and stretches[n].overlaps(span)


def _finding(file: Draft, block: Block, slip: Slip, key: str) -> Finding:
    span, focus = block.prose.origin(slip.span), block.prose.origin(slip.result)
    typed = _NUMERAL.findall(file.text, span.start, focus.start)
    right = restate(slip, focus.of(file.text), typed)
    asked = _NUMERAL.sub(lambda numeral: abridged(numeral[0]), slip.asked)
    message = (
        f"{asked if len(asked) < 200 else 'The result'} is {abridged(right)}{slip.unit}, "
        f"not {abridged(slip.result.of(block.prose.text))}{slip.unit}."
    )
    message += " If that is rounded, write ≈." * slip.rounded
    for latex, sign in {
        r"\times": "×",
        r"\cdot": "·",
        r"\div": "÷",
        "{,}": ",",
        r"\,": " ",
    }.items():
        message = message.replace(latex, sign)
    line, column = file.lines.locate(span.start)
    return Finding(
        id=key[:10],
        kind="arithmetic",
        path=file.path,
        text=span.of(file.text),
        span=span,
        line=line + 1,
        column=column + 1,
        verdict=Verdict.DOUBTFUL if slip.rounded else Verdict.CONTRADICTED,
        message=" ".join(message.replace("\\", "").split()),
        focus=focus,
        fix=Fix(focus, right) if _is_plain(focus.of(file.text).lstrip("-−")) else None,
    )
