"""Claims about a table: which calculation one calls for, and whether that is all it says."""

import re
from collections.abc import Iterable

from dac.evidence.source import Table
from dac.findings import Fix, Span
from dac.judges.exact import mentions, periods
from dac.judges.exact.derived import FALL, RISE
from dac.judges.exact.mentions import Mentions
from dac.judges.exact.sums import FACTORS, Sums, Worked
from dac.text.words import is_verb

_MOST = (
    r"(?<!at )\b(?:highest|most|largest|biggest|greatest|maximum"
    r"|(?P<low>lowest|least|smallest|fewest|minimum))\b"
)
_MORE = r"\b(?:more|higher|greater|larger|bigger|(?P<low>less|fewer|lower|smaller))\b(?=.* than )"
_CHANGE = (
    rf"\b(?:(?P<factor>{'|'.join(FACTORS)})"
    rf"|(?!more|less|fewer|higher|lower)(?:{RISE}|(?P<low>{FALL})))\b"
)
_TOTAL = r"\b(?:in total|totall?(?:ed|ing|s)?|combined|altogether|in all|sum|together|overall)\b"
_AVERAGE = r"\b(?:averag\w+|mean)\b"
# Each of these changes what is claimed in a way that is not worked out here.
_BEYOND = re.compile(
    r"\b(?:not|no|never|none|except|other than|apart from|excluding|before|after|since|until|or|if"
    r"|each|every(?! other)|per(?! ?cent)|will|would|twice|both|same|only"
    r"|recent\w*|median|last|next|consecutive|row)\b|n['’]t",
    re.I,
)
_KINDS = [
    (_MOST, Sums.extreme),
    (_MORE, Sums.comparison),
    (_CHANGE, Sums.change),
    (_AVERAGE, Sums.average),
    (_TOTAL, Sums.total),
    ("^", Sums.plain),
]


def check(claim: str, table: Table) -> Worked | None:
    """None unless the claim is of a kind that can be worked out, on rows that the table has."""
    claim = periods.abbreviated(claim)
    found = mentions.read(claim, table)
    headings = [rf"\b{re.escape(name)}\b" for name in table.header if name]
    bare = _blanked(claim, [key.span for key in found.keys] + [f.whole for f in found.figures])
    bare = _blanked(bare, _places(headings, bare))
    if _BEYOND.search(bare) or not found.rows or found.unclear:
        return None
    pattern, work, word = next(
        (pattern, work, word)
        for pattern, work in _KINDS
        if (word := re.search(pattern, bare, re.I))
    )
    # "Between 2019 and 2023" names two rows, but a total would be of all those between them.
    if pattern != _CHANGE and re.search(r"\bbetween\b|\bfrom _+ to\b", bare):
        return None
    if _says_more(claim, found, _places([pattern, _TOTAL], bare)):
        return None
    return work(Sums(claim, found), word)


def _places(patterns: Iterable[str], text: str) -> list[Span]:
    return [Span(*m.span()) for pattern in patterns for m in re.finditer(pattern, text, re.I)]


def _blanked(text: str, spans: Iterable[Span]) -> str:
    for span in spans:
        text = Fix(span, "_" * (span.end - span.start)).apply(text)
    return text


def _says_more(claim: str, found: Mentions, cues: list[Span]) -> bool:
    """A word that the table lacks, as in "online loans", makes it another claim.

    Only a verb may be left over, and a word that says what a row is, as in "the North office".
    """
    rest = [span for span in found.rest if not any(map(span.overlaps, cues))]
    after_key = {key.span.end + 1 for key in found.keys}
    after_count = {figure.span.end + 1 for figure in found.counts}
    others = [
        span
        for span in rest
        if not (span.of(claim).islower() and span.start in after_key | after_count)
    ]
    return len(rest) > 2 or len(others) > 1 or not all(is_verb(s.of(claim)) for s in others)
