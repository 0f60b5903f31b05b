"""Direct quotations, word for word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from dac.evidence.index import Hit
from dac.findings import Fix, Span
from dac.text.words import fold

_QUOTED = re.compile(r"“([^“”]+)”|\"([^\"]+)\"|(?<!\w)‘((?:[^‘’]|’(?=\w))+)’(?!\w)")
_OMISSION = re.compile(r"\w*\[[^\[\]]*\]\w*|…|\. ?\. ?\.")
_WORD = re.compile(r"\w+(?:['’]\w+|[,.]\d+)*")
_FILLERS = {"um", "uh", "er", "erm"}  # Nobody prints them.
_SHORTEST = 4  # Fewer words in quotation marks are a term or a title.
_ATTRIBUTION = re.compile(
    r"[,.]?[\"”’'] [^\"“”]{1,80}?(?:said|says|added|told \w+|wrote)[^\"“”]{0,60}?[,.] [\"“‘']"
)


@dataclass(frozen=True)
class Misquote:
    """`units` and `said` are those of the nearest wording, if any is near."""

    span: Span
    units: tuple[int, ...] = ()
    said: str = ""
    fix: Fix | None = None


def misquotes(text: str, hit: Hit) -> Iterator[Misquote]:
    for match in _QUOTED.finditer(text):
        quoted = Span(*match.span(match.lastindex or 0))
        if len(_WORD.findall(text, *quoted)) < _SHORTEST:
            continue
        cuts = [
            quoted.start,
            *(at for m in _OMISSION.finditer(text, *quoted) for at in m.span()),
            quoted.end,
        ]
        for start, end in zip(cuts[::2], cuts[1::2], strict=True):
            if fault := _check(text, list(_WORD.finditer(text, start, end)), hit):
                yield fault


def _plain(word: re.Match[str]) -> str:
    return fold(word[0]).replace("’", "'")


def _check(text: str, ours: list[re.Match[str]], hit: Hit) -> Misquote | None:
    wanted = [_plain(word) for word in ours if _plain(word) not in _FILLERS]
    ours = [word for word in ours if _plain(word) not in _FILLERS]
    if not wanted:
        return None
    # However far from the passages at hand, the very words settle it.
    if re.search(r"\W+".join(re.escape(word[0]) for word in ours), hit.source.content.text, re.I):
        return None
    best: tuple[float, int, str, list[re.Match[str]]] = (0, 0, "", [])
    count = len(hit.source.content.units)
    for unit in hit.units:
        # A quotation may run over several sentences, and across a "she said".
        passage = hit.source.reading(range(max(unit - 2, 0), min(unit + 3, count)))
        for reading in dict.fromkeys([passage, _ATTRIBUTION.sub(" ", passage)]):
            theirs = [word for word in _WORD.finditer(reading) if _plain(word) not in _FILLERS]
            have = list(map(_plain, theirs))
            if f" {' '.join(wanted)} " in f" {' '.join(have)} ":
                return None
            near = fuzz.partial_ratio_alignment(wanted, have)
            if near and near.score > best[0]:
                best = (
                    near.score,
                    unit,
                    reading,
                    theirs[max(near.dest_start - 3, 0) : near.dest_end + 3],
                )
    span = Span(ours[0].start(), ours[-1].end())
    _, unit, reading, theirs = best
    windows = [
        theirs[a:b]
        for a in range(min(7, len(theirs)))
        for b in range(max(a + 1, len(theirs) - 7), len(theirs) + 1)
    ]
    if not windows:
        return Misquote(span)
    window = min(
        windows, key=lambda w: (Levenshtein.distance(wanted, list(map(_plain, w))), -len(w))
    )
    if (
        len(wanted) < _SHORTEST
        or Levenshtein.distance(wanted, list(map(_plain, window))) > len(wanted) / 4
    ):
        return Misquote(span)
    said = reading[window[0].start() : window[-1].end()]
    if span.of(text)[0].isupper():
        said = said[0].upper() + said[1:]
    return Misquote(span, (unit,), said, Fix(span, said))
