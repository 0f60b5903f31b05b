"""Claims about a table: which calculation one calls for, and whether that is all it says."""

import re
from collections.abc import Iterable

from dac.evidence.source import Table
from dac.findings import Fix, Span
from dac.judges.exact import periods
from dac.judges.exact.derived import FALL, RISE
from dac.judges.tables import mentions
from dac.judges.tables.mentions import Mentions
from dac.judges.tables.sums import FACTORS, Sums, Worked
from dac.text.words import STOP_WORDS, terms, words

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
# Any other small word, such as "not", "without" or "per", changes what is claimed.
_HARMLESS = frozenset(
    """the a an of in at on for by to from with and between than during across among any all other
    is are was were has have had been its their our there it s that which who""".split()
)
_KINDS_OF_ROW = frozenset(
    terms(
        """region office branch store shop division department team plant site line city town
        district area group category segment market"""
    )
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
    if not found.rows or found.unclear:
        return None
    bare = re.sub(rf"more than (?={'|'.join(FACTORS)})", lambda m: "_" * len(m[0]), bare)
    asked = [(p, work, word) for p, work in _KINDS if (word := re.search(p, bare, re.I))]
    pattern, work, word = asked[0]
    # "The highest total", "rose more than": one calculation on top of another.
    if len(asked) > 2:
        return None
    # "2019 to 2023" names two rows, but a total would be of all those between them.
    ranged = re.search(
        r"\bbetween\b|\bfrom (?:19|20)\d\d|\d ?(?:[-–]|to) ?(?:19|20)\d\d", claim, re.I
    )
    if ranged and pattern != _CHANGE:
        return None
    if _says_more(claim, bare, found, _places([pattern], bare)):
        return None
    return work(Sums(claim, found), word)


def _places(patterns: Iterable[str], text: str) -> list[Span]:
    return [Span(*m.span()) for pattern in patterns for m in re.finditer(pattern, text, re.I)]


def _blanked(text: str, spans: Iterable[Span]) -> str:
    for span in spans:
        text = Fix(span, "_" * (span.end - span.start)).apply(text)
    return text


def _says_more(claim: str, bare: str, found: Mentions, cues: list[Span]) -> bool:
    """A word that the table lacks, as in "online loans" or "missed", makes it another claim."""
    if (set(words(_blanked(bare, cues))) & STOP_WORDS) - _HARMLESS:
        return True
    after_key = {key.span.end + 1 for key in found.keys}
    after_count = {figure.span.end + 1 for figure in found.counts}
    return not all(
        any(map(span.overlaps, cues))
        or span.start in after_count
        or (span.start in after_key and _KINDS_OF_ROW.issuperset(terms(span.of(claim))))
        for span in found.rest
    )
