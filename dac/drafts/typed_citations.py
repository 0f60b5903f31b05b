"""Citations that are typed as text: (Moss, 2019), Moss et al. (2019), [3], raised numbers, pins.

A citation that is missed makes a sentence harder to support, but words that are taken for one go
unchecked. So in doubt, words stay in the claim.
"""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from dac.drafts import addresses, number_marks, pins
from dac.drafts.citation import Citation, Cited, starts_sentence
from dac.drafts.pins import PIN, PLACES, SIGNAL, YEAR
from dac.findings import Span
from dac.text.links import page_in, trimmed
from dac.text.words import STOP_WORDS, fold

_DATE = rf"(?:{YEAR}(?:/{YEAR})?[a-z]?(?!\w)|n\.d\.|in press|forthcoming)"
_PARTICLE = r"(?:(?:van|von|de[lnr]?|d[aiou]|dos|l[ae]|te[nr]|al|el|bin)[ -]|d['’])"
_SURNAME = rf"{_PARTICLE}{{0,2}}[A-ZÀ-ÞĀ-Ž][^\W\d_]{{0,30}}+(?:['’-][^\W\d_]{{2,30}}+){{0,2}}"
_OTHERS = r"(?:,? et\.? al\b\.?| and (?:(?:his|her|their) )?(?:colleagues|co-?workers))"
_WORD = rf"(?>(?:[A-Z]\.){{1,4}}|{_SURNAME})"
_BODY = rf"{_WORD}(?:(?:,? (?:and|&)|,| of(?: the)?| for| on)? {_WORD}){{0,9}}"
_WORK = re.compile(
    rf"{SIGNAL}{{0,2}}(?P<authors>{_BODY}{_OTHERS}?)(?: \[[A-Z]{{2,9}}\])?"
    rf"(?:,? (?P<dates>{_DATE}(?:, ?{_DATE}){{0,5}}))?"
    rf"(?P<pin>,? {PIN}|(?::|,? at) ?{PLACES}|,? \d{{1,3}}(?:[-–]\d{{1,3}})?)?"
    r"(?:,? for (?:a |an )?(?:review|overview|details))?(?:, |$)"
)
_BRACKETS = re.compile(r" ?(?:\(((?:[^()]|\([^()]{1,60}\)){1,400})\)|\[([^][]{1,400})\])")
_CREDIT = re.compile(r"(?i:sources?): (.+)")
# Capitalised words that go with a year in an ordinary bracket.
_NO_AUTHOR = STOP_WORDS - {"he", "do", "an", "so", "ma"} | frozenset(
    """january february march april may june july august september october november december jan
    feb mar apr jun jul aug sep sept oct nov dec spring summer autumn fall winter christmas easter
    fy cy q h fiscal financial calendar year early mid late est estimated born died founded
    established revised updated amended published released circa c ca ad bc ce class""".split()
)

_NAMED = re.compile(
    rf"(?<![\w'’-])(?P<authors>{_SURNAME}(?:(?:, {_SURNAME}){{0,4}},? (?:and|&) {_SURNAME})?"
    rf"(?P<others>{_OTHERS})?)(?P<owns>['’]s?)?"
    rf"(?: ?[(\[](?P<dates>{_DATE}(?:, ?{_DATE}){{0,5}})(?P<pin>, {PIN}|[:,] ?{PLACES})?[)\]])?"
)
_REPORTS = re.compile(
    r""",?\ (?:(?:also|later|first|then|ha(?:ve|s|d)|[a-z]+ly)\ ){0,2}
    (?:finds?|found|show(?:s|ed|n)?|says?|said|writes?|wrote|puts?|stud(?:y|ies|ied)
    |(?:argu|describ|not|observ|estimat|conclud|propos|stat|demonstrat|measur|examin|compar|defin
    |analy[sz]|investigat|calculat|emphasi[sz]|introduc|evaluat|us)e[sd]?|identifie[sd]
    |(?:report|suggest|claim|count|record|document|review|survey|explain|recommend|confirm|warn
    |list|point|highlight|conduct|develop|test)(?:s|ed)?|discuss(?:es|ed)?)\b""",
    re.X,
)
_LEAD_INS = STOP_WORDS - {"the"} | {"see", "following", "like", "unlike", "later", "recently"}
_INTRODUCES = re.compile(
    r"\b(?i:(?:according to|see"
    r"|(?:study|paper|work|review|survey|reported|described|shown) (?:by|in))) "
    r"(?:the )?(?:[A-Z][\w.]* (?:of |for |on )?){0,5}$"
)


def find(text: str, listed: frozenset[str] = frozenset()) -> Sequence[Citation]:
    """In order. `listed` has the folded surnames of the draft's reference list."""
    return (_remembered if len(text) < 5000 else _find)(text, listed)


def _find(text: str, listed: Container[str]) -> tuple[Citation, ...]:
    candidates = [
        *_in_sentence(text, listed),
        *_in_brackets(text, listed),
        *(Citation(Span(*match.span())) for match in pins.LEGAL.finditer(text)),
        *number_marks.bracketed(text),
        *number_marks.raised(text),
        *_addresses(text),
    ]
    found: list[Citation] = []
    for citation in sorted(candidates, key=lambda c: (c.span.start, -c.span.end)):
        if not found or citation.span.start >= found[-1].span.end:
            found.append(citation)
    return tuple(found)


# An edit changes one paragraph; the others need not be searched again.
_remembered = lru_cache(maxsize=4096)(_find)


def _addresses(text: str) -> Iterator[Citation]:
    """Outside brackets, an address is a part of the sentence, so it reads as it stands."""
    for match in addresses.ADDRESS.finditer(text):
        written = trimmed(match[0])
        span = Span(match.start(), match.start() + len(written))
        yield Citation(span, tuple(map(Cited, addresses.find(written))), written)


def _works(match: re.Match[str], authors: str) -> tuple[Cited, ...]:
    pin = match["pin"] or ""
    bare = re.match(r"(?:[:,]|,? at)? ?(\d+)", pin)
    page = page_in(pin) or (int(bare[1]) if bare else None)
    dates = re.findall(_DATE, match["dates"] or "") or [""]
    return tuple(Cited(f"{authors} {date}".strip(), page) for date in dates)


def _first(authors: str) -> str:
    return fold(re.split(r"[ ,.]", re.sub(rf"^{_PARTICLE}+", "", authors))[0])


def _in_brackets(text: str, listed: Container[str]) -> Iterator[Citation]:
    for bracket in _BRACKETS.finditer(text):
        inner = 1 if bracket[1] else 2
        if text.startswith("](", bracket.start() - 1):  # Markdown that the draft shows as text.
            continue
        if (credit := _CREDIT.fullmatch(bracket[inner])) and not re.search(r"[%$€£]", credit[1]):
            yield Citation(Span(*bracket.span()), (Cited(credit[1], page_in(credit[1])),))
            continue
        items = list(re.compile(r"[^; ][^;]*").finditer(text, *bracket.span(inner)))
        read = [_item(item[0].strip(), listed) for item in items]
        kept = [n for n, works in enumerate(read) if works is None]
        if items and not kept:
            yield Citation(Span(*bracket.span()), tuple(w for works in read for w in works or ()))
            continue
        for n, works in enumerate(read):  # As in "(52%; Moss, 2019)".
            if works is not None and n < kept[0]:
                yield Citation(Span(items[n].start(), items[n + 1].start()), works)
            elif works is not None:
                yield Citation(Span(items[n - 1].end(), items[n].end()), works)


def _item(text: str, listed: Container[str]) -> tuple[Cited, ...] | None:
    """The works that stand between two semicolons, or None if anything else does."""
    if pins.POINTER.fullmatch(text):
        return ()
    if addresses.ADDRESS.fullmatch(address := re.sub(rf"^{SIGNAL}", "", text)):
        return tuple(map(Cited, addresses.find(address)))
    works, at = list[Cited](), 0
    while at < len(text):
        if not (match := _WORK.match(text, at)):
            return None
        authors, pin = match["authors"], match["pin"] or ""
        first = _first(authors)
        team = re.search(_OTHERS, authors)
        cites = match["dates"] or team or re.match(r",? pp?\.", pin) or (pin and first in listed)
        acronym = re.match(r"[A-Z]{3}", authors)  # WHO is no pronoun.
        if not cites or (first in _NO_AUTHOR and not (team or acronym or first in listed)):
            return None
        if (
            not team
            and first not in listed
            and fold(authors.split()[-1]) in _NO_AUTHOR - STOP_WORDS
        ):
            return None  # As in "(London, March 2020)".
        works += _works(match, authors)
        at = match.end()
    return tuple(works)


def _in_sentence(text: str, listed: Container[str]) -> Iterator[Citation]:
    """The authors stay in the sentence as "the authors", since a paper does not name its own."""
    at = 0
    while match := _NAMED.search(text, at):
        authors, before = match["authors"], text[max(match.start() - 80, 0) : match.start()]
        team, known = match["others"], _first(authors) in listed
        opener = _first(authors) in STOP_WORDS and not (known or authors.isupper())
        if (opener and "," in authors) or (
            starts_sentence(before) and re.match(r"\w+ly,", authors)
        ):
            at = match.start() + authors.index(",")  # As in "However, Moss and Reed".
            continue
        at = match.end()
        if not (team or match["dates"]):
            continue
        credited = _REPORTS.match(text, at) or _INTRODUCES.search(before)
        if not (team or known or credited or match["pin"]):
            continue
        works = _works(match, authors)
        longer = re.search(r"(?:\b[Tt]he|\b([A-Z][\w.]*)(?: of| for| on)?) $", before)
        if authors.isupper() or (longer and fold(longer[1] or "x") not in _LEAD_INS):
            # The name of a body, or a full name, is part of what the sentence says.
            if match["dates"]:
                yield Citation(Span(max(match.end("authors"), match.end("owns")), at), works)
            continue
        several = team or re.search(" (?:and|&) ", authors)
        reading = "the authors" if several else "the author"
        reading += ("'" if several else "'s") if match["owns"] else ""
        if at == len(text) and text.endswith("."):
            reading += "."
        reading = reading.capitalize() if starts_sentence(before) else reading
        yield Citation(Span(*match.span()), works, reading, sure=bool(match["dates"]))
