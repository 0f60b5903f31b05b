"""Citations by number, told apart from ranges and powers: [4, 7–9] and ⁸."""

import re
from collections.abc import Iterator

from dac.drafts.citation import Citation, Cited, starts_sentence
from dac.drafts.pins import PIN, YEAR
from dac.findings import Span
from dac.text.links import page_in

_NUMBERS = r"[1-9]\d{0,2}(?: ?[,;–—-] ?[1-9]\d{0,2}){0,20}"
_NUMBERED = re.compile(
    r"(?P<noun>\b[Rr]efs?\.|\b[Rr]eferences?)? ?"
    rf"(?:\[{_NUMBERS}(?:, {PIN})?\](?:(?:, ?|[–-])?(?=\[\d))?)+"
)
_SPREAD = re.compile(r"\b(?:CI|IQR|SD|SE|interval|range)\b\W{0,3}(?:\w+ ){0,2}$|\[(?:IQR|SD|SE)\]")
_NEEDS_NOUN = re.compile(r"\b(?:in|by|of|from|see|according to)$", re.I)
_RAISED = re.compile(r"[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}(?:[,˒⁻–-] ?[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}){0,20}(?![\w⁺⁻])")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒", "0123456789-,")
_MEASURE = re.compile(
    r"(?:met(?:re|er)|mile|inch(?:e)?|foot|feet|yard|sec(?:ond)?|chi|eta)s?$", re.I
)


def bracketed(text: str) -> Iterator[Citation]:
    for match in _NUMBERED.finditer(text):
        before = text[max(match.start() - 80, 0) : match.start()]
        cited = _numbers(re.sub(PIN, "", match[0]))
        if _is_spread(before, match[0]):
            continue
        page = page_in(match[0]) if len(cited) == 1 else None
        works, span = tuple(Cited(number, page) for number in cited), Span(*match.span())
        space = " " * match[0].startswith(" ")
        opens = starts_sentence(before + space)
        subject = opens and re.match(r" [a-z]", text[span.end : span.end + 2])
        if subject or match["noun"] or (space and _NEEDS_NOUN.search(before)):
            yield Citation(span, works, space + ("The study" if opens else "the study"))
        else:
            yield Citation(span, works)


def _is_spread(before: str, brackets: str) -> bool:
    """Whether these are a figure's range or deviation, as in "a median of 5 days [3–7]"."""
    values = [int(number) for number in re.findall(r"\d+", brackets)]
    figure = re.search(r"(?<![\d,.])(\d+(?:\.\d+)?)(?: ?%| [a-z]+)?$", before)
    if len(values) == 2 and figure and values[0] < float(figure[1]) < values[1]:
        return True
    named = _SPREAD.search(before)
    return bool(named and len(values) <= 2 and (figure or len(values) == 2))


def raised(text: str) -> Iterator[Citation]:
    """A raised number is a power after a figure, a unit or a symbol."""
    for match in _RAISED.finditer(text):
        before = text[max(match.start() - 30, 0) : match.start()]
        word = re.search(r"[^\W\d_]*$", before)
        power = match[0] in ("²", "³")
        if word and word[0]:
            cites = len(word[0]) > 2 and not (power and _MEASURE.fullmatch(word[0]))
        elif before.endswith(")"):
            cites = not (power and re.search(r"\([^(]*[-+−×*/][^(]*$", before))
        else:
            cites = bool(re.search(rf"(?:[.,;:!?%\"”’\]]|\b{YEAR})$", before))
        if cites and not re.search("[⁰¹²³⁴-⁹⁻]$", before):
            works = tuple(map(Cited, _numbers(match[0].translate(_LOWERED))))
            yield Citation(Span(*match.span()), works)


def _numbers(text: str) -> list[str]:
    """Those that "4, 7–9" stands for."""
    found: list[str] = []
    for first, last in re.findall(r"(\d{1,4})(?:\]? ?[–—-] ?\[?(\d{1,4}))?", text):
        short = last and 0 < int(last) - int(first) < 100
        found += (
            map(str, range(int(first), int(last) + 1)) if short else filter(None, (first, last))
        )
    return found
