"""Statements such as "45 of 200 (25%)"."""

import re
from collections.abc import Iterator

from dac.arithmetic.stated import context
from dac.arithmetic.stated.amounts import Slip, last_place, near, places, rounded, value_of
from dac.findings import Span

_COUNT = r"(?:[0-9]{1,3}(?:(?:[,\u202f]|\{,\})[0-9]{3}){1,4}|[0-9]{1,15})(?![.,]?[0-9])"
_PART = rf"(?<![0-9])(?P<part>{_COUNT})"
_WHOLE = rf"(?P<whole>{_COUNT})"
_OF = r"\s(?:out\s)?of\s(?:the\s)?"
_SHARE = r"(?<![0-9])(?P<share>[0-9]{1,3}(?:[.,][0-9]{1,6})?)\s?(?:\\?%|percent|per\scent)"
# One word, or two that end in a plural. After a verb, the percentage may measure something else.
_NOUN = r"(?P<noun>(?:\s[a-z-]{1,24}(?=\s[a-z]{2,24}s\b))?\s[a-z-]{1,24})?"
_RATIO = rf"{_PART}(?:{_OF}|(?P<slash>\s?/\s?)){_WHOLE}{_NOUN}"
_FORMS = [
    re.compile(rf"{_RATIO}\s?[(\[]{_SHARE}(?:[)\]]|(?=[;,]\s95))"),
    re.compile(rf"{_RATIO},\sor\s{_SHARE}(?=[,.;)])"),
    re.compile(rf"{_SHARE}\s[(\[]{_RATIO}[)\]]"),
    re.compile(rf"{_PART}\s[(\[]{_SHARE}[)\]]{_OF}{_WHOLE}(?![-–\w%]|\s(?:[mb]illion|thousand|%))"),
]
_NOT_A_COUNT = re.compile(
    r"\b(?:hundred|thousand|\w+illion|dozen|lakh|crore|k|m|bn|stars?|up|down|rose|fell|grew|gained"
    r"|lost|dropped|\w+creased|in|on|of|for|with|had|has|have|saw|showed|reported|paid|got)\b"
)
_NOT_A_RATIO = re.compile(r"weight(?:ed|ing|s)\b|adjusted|standardi[sz]ed|Kaplan|actuarial", re.I)
_CHANGE = re.compile(r"\b(?:by|up|down|rose|fell|grew|\w+creased?(?:\sof)?|least|most|up\sto)\s\Z")
# Money, a mark, or one side of a comparison whose percentage may be the difference.
_NOT_A_PART = re.compile(
    r"[$€£¥₹]\Z|\b(?:rated|mean|median|vs\.?|versus|against|compared\s\w+)\s\Z", re.I
)


def wrong_shares(text: str) -> Iterator[Slip]:
    for match in (match for form in _FORMS for match in form.finditer(text)):
        point = "," if "," in match["share"] else "."
        part, whole = (value_of(match[name]) for name in ("part", "whole"))
        stated = value_of(match["share"], point)
        if part is None or stated is None or not whole or part > whole:
            continue
        right = part * 100 / whole
        if abs(stated - right) < last_place(stated) or not _is_a_share(text, match):
            continue
        # "1 of 5 regions (35%)" may give that one region's share of something else.
        if (part == 1 or match.start("share") == match.start()) and not near(stated, right):
            continue
        decimals = places(stated)
        if rounded(right, decimals + 1) == right != rounded(right, decimals) or right < 1:
            decimals += 1
        yield Slip(
            Span(*match.span()),
            f"{match['part']} of {match['whole']}",
            Span(*match.span("share")),
            rounded(right, decimals),
            "%",
            point,
        )


def _is_a_share(text: str, match: re.Match[str]) -> bool:
    start, end = match.span()
    lead, found = context.before(text, start), match.groupdict()
    if found.get("slash"):
        part, whole = (int(re.sub(r"\D", "", match[name])) for name in ("part", "whole"))
        # A date, 24/7, a 40/60 split or a blood pressure.
        if whole <= 31 or part + whole == 100 or part == whole or context.is_year(match["part"]):
            return False
        if found["noun"] and not found["noun"].endswith("s"):  # 20/200 vision, 60/400 mg.
            return False
    return (
        context.starts_cleanly(text, start)
        and context.is_asserted(text, start, end)
        and not context.is_label(text, start)
        and not (context.is_year(match["whole"]) and not found.get("noun"))
        and not _NOT_A_PART.search(lead)
        and not (match.start("share") == start and _CHANGE.search(lead))
        and not _NOT_A_COUNT.search(found.get("noun") or "")
        and not _NOT_A_RATIO.search(context.sentence(text, start, end))
    )
