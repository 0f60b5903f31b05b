"""Holding what a model wrote against the text that it was given."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Postfix, Prefix

from dac.evidence.index import Hit
from dac.findings import Fix, Passage, Span
from dac.text.words import fold, terms

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*%?|[^\W\d]+|\S")
_PUNCTUATION = frozenset(".,;:!?'\"‘’“”…")
_DASHES = str.maketrans("‐‑–—−", "-----")
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_LONGEST_FIX = 12  # Tokens. Anything longer is a rewrite.
_MOST_CUT = 2  # A correction that is shorter by more may be only a part of the claim.


def tokens(text: str) -> list[str]:
    """Words, figures and signs, without the case and punctuation that a copy may change."""
    return [t for t in _TOKEN.findall(fold(text).translate(_DASHES)) if t not in _PUNCTUATION]


def locate(quotation: str, hits: Sequence[Hit]) -> tuple[Hit, tuple[int, ...]] | None:
    """The source, and the whole units of it, that hold the quotation."""
    pieces = [piece for piece in map(tokens, _ELLIPSIS.split(quotation)) if piece]
    if not terms(quotation):
        return None
    for hit in hits:
        units = hit.source.content.units
        shown = [(n, token) for n in sorted(hit.units) for token in tokens(units[n].reading)]
        words = [token for _, token in shown]
        held: list[int] = []
        for piece in pieces:
            starts = [at for at in range(len(words)) if words[at : at + len(piece)] == piece]
            if not starts:
                break
            start = min(starts, key=lambda at: hit.units.index(shown[at][0]))
            held += [n for n, _ in shown[start : start + len(piece)]]
        else:
            return hit, tuple(dict.fromkeys(held))
    return None


def passages_of(found: Sequence[tuple[Hit, tuple[int, ...]]]) -> tuple[Passage, ...]:
    units: dict[Hit, list[int]] = {}
    for hit, held in found:
        units.setdefault(hit, []).extend(held)
    return tuple(passage for hit, held in units.items() for passage in hit.source.passages(held))


def minimal_fix(claim: str, corrected: str, evidence: str) -> Fix | None:
    """The one stretch that differs, if it is short and adds nothing that the evidence lacks."""
    old, new = (list(_TOKEN.finditer(text.rstrip(". "))) for text in (claim, corrected))
    a, b = ([fold(match[0]).replace("’", "'") for match in found] for found in (old, new))
    if not a or not b or a == b:
        return None
    before = Prefix.similarity(a, b)
    after = Postfix.similarity(a[before:], b[before:])
    if before + after == min(len(a), len(b)):  # Words were only added or cut: take a neighbour too.
        before, after = (before - 1, after) if before else (0, after - 1)
    old, new = old[before : len(old) - after], new[before : len(new) - after]
    text = corrected[new[0].start() : new[-1].end()]
    invented = set(terms(text)) - set(terms(evidence)) - set(terms(claim))
    rewritten = not before + after or max(len(old), len(new)) > _LONGEST_FIX
    if invented or rewritten or len(old) - len(new) > _MOST_CUT:
        return None
    return Fix(Span(old[0].start(), old[-1].end()), text)
