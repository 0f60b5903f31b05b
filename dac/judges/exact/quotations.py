"""Direct quotations, word for word."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from dac.evidence.index import Hit
from dac.findings import Fix, Span
from dac.text.words import NUMBER_WORDS, fold

Words = list[re.Match[str]]

_QUOTED = re.compile(r"“([^“”]+)”|\"([^\"]+)\"|(?<!\w)‘((?:[^‘’]|’(?=\w))+)’(?!\w)")
_OMISSION = re.compile(r"\w*\[[^\[\]]*\]\w*|…|\. ?\. ?\.")
_WORD = re.compile(r"\w+(?:['’]\w+|[,.]\d+)*|[%&]")
_SHORTEST = 4  # Fewer words in quotation marks are a term or a title.
_SLACK = 3  # Words by which the real quotation may start or end elsewhere.
# What breaks a quotation in a source: a "she said", or a reference mark.
_INTERRUPTION = re.compile(r"(?<=[,.?!])[\"”’] [^\"“”]{1,120}? [\"“‘]|\[\d[\d,– -]{0,20}\]")
# House style may differ in these. Nobody prints an "um".
_STYLE = {"%": "percent", "&": "and", **dict.fromkeys(["um", "uh", "er", "erm"], "")}
_STYLE |= {word: str(n) for word, n in NUMBER_WORDS.items()}
_BRITISH = [("our", "or"), ("is", "iz"), ("re", "er"), ("ll", "l"), ("ence", "ense"), ("mme", "m")]


@dataclass(frozen=True)
class Misquote:
    """`units` and `said` are those of the nearest wording, if any is near."""

    span: Span
    units: tuple[int, ...] = ()
    said: str = ""
    fix: Fix | None = None


def quoted(text: str) -> list[Span]:
    spans = (Span(*match.span(match.lastindex or 0)) for match in _QUOTED.finditer(text))
    return [span for span in spans if len(_words(text, span)) >= _SHORTEST]


def misquotes(text: str, hit: Hit) -> Iterator[Misquote]:
    for span in quoted(text):
        omissions = [at for omission in _OMISSION.finditer(text, *span) for at in omission.span()]
        cuts = [span.start, *omissions, span.end]
        for stretch in map(Span, cuts[::2], cuts[1::2]):
            if (ours := _words(text, stretch)) and (fault := _check(text, ours, hit)):
                yield fault


def _plain(word: re.Match[str]) -> str:
    plain = re.sub(r"['’,]", "", fold(word[0]))
    plain = _STYLE.get(plain, plain)
    for british, american in _BRITISH if plain != "our" else ():
        plain = plain.replace(british, american)
    return plain


def _words(text: str, span: Span | None = None) -> Words:
    return [word for word in _WORD.finditer(text, *(span or ())) if _plain(word)]


def _check(text: str, ours: Words, hit: Hit) -> Misquote | None:
    # However far from the passages at hand, the very words settle it.
    verbatim = r"\W*".join(re.escape(word[0]) for word in ours)
    if re.search(rf"(?<!\w){verbatim}(?!\w)", hit.source.content.text, re.I):
        return None
    wanted = list(map(_plain, ours))
    span = Span(ours[0].start(), ours[-1].end())
    count = len(hit.source.content.units)
    rivals = []
    for unit in hit.units:
        around = range(max(unit - 2, 0), min(unit + 3, count))
        passage = _INTERRUPTION.sub(lambda gap: " " * len(gap[0]), hit.source.reading(around))
        ends = list(accumulate(len(hit.source.reading([n])) + 1 for n in around))
        for window in _windows(wanted, _words(passage)):
            theirs = list(map(_plain, window))
            if "".join(theirs) == "".join(wanted):  # Such as "health care" and "healthcare".
                return None
            start, end = window[0].start(), window[-1].end()
            said = re.sub(" +", " ", passage[start:end])
            units = tuple(around[bisect(ends, start) : bisect(ends, end) + 1])
            rivals.append((Levenshtein.distance(wanted, theirs), -len(theirs), units, said))
    distance, _, units, said = min(rivals, default=(len(wanted), 0, (), ""))
    if len(wanted) < _SHORTEST or distance > len(wanted) / 4 or re.search(r"[\"“”]", said):
        return Misquote(span)
    if said.casefold().startswith(ours[0][0].casefold()):
        said = ours[0][0] + said[len(ours[0][0]) :]  # The draft's own capital, or lack of one.
    return Misquote(span, units, said, Fix(span, said))


def _windows(wanted: list[str], words: Words) -> Iterator[Words]:
    """The stretches of `words` around the one that is most like `wanted`."""
    near = fuzz.partial_ratio_alignment(wanted, list(map(_plain, words)))
    if near and near.score >= 40:
        for start in range(max(near.dest_start - _SLACK, 0), near.dest_start + _SLACK + 1):
            for end in range(near.dest_end - _SLACK, near.dest_end + _SLACK + 1):
                if start < end <= len(words):
                    yield words[start:end]
