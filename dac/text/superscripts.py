"""Raised text: a power or a unit stays in the prose, and a citation mark becomes links."""

import re

from dac.findings import Span
from dac.text.prose import Block, Link, raised

_RANGE = r"([1-9]\d{0,2})(?: ?[-–—−‐‑] ?([1-9]\d{0,2}))?"
_NUMBERS = re.compile(rf" ?[(\[]?{_RANGE}(?:[,;] ?{_RANGE}){{0,50}}[)\]]?(?P<rest>[.,;]? ?)")
_BASE = re.compile(
    r"""(?: (?<![^\W\d_]) (?<!['’]) (?: [^\W\d_A-HJ-QS-WYZ] | [kcdmnµμ]m | ft | yd | mi | sin | cos
                | tan | log | [Cc]hi | (?:kilo|centi|milli)?met(?:re|er)s? | inch | feet | mc )
            | (?<=[\d/])in | (?<=\d\ )in
            | (?<![\d,.$€£])(?!(?:1[5-9]|20)\d\d$)\d+(?:\.\d+)?  # Any number but a year or a price.
            | \((?:[^\W\d_](?![^\W\d_])|[\d.,\ ])*[-+−×*/](?:[^\W\d_](?![^\W\d_])|[\W\d])*\)
        )$""",
    re.X,
)
_WIDEST_RANGE = 50


def numbers(text: str, span: Span) -> list[Link]:
    """The links for a list such as 4,7–9, or none if it is something else."""
    if not _NUMBERS.fullmatch(text):
        return []
    ranges = [(int(first), int(last or first)) for first, last in re.findall(_RANGE, text)]
    if not all(0 <= last - first <= _WIDEST_RANGE for first, last in ranges):
        return []
    return [Link("number", str(n), span) for first, last in ranges for n in range(first, last + 1)]


def add(block: Block, text: str, span: Span, after: str) -> None:
    """`after` is the start of what follows on the line."""
    before, links = block.prose.last(30), numbers(text, span)
    single = len(links) == 1 and text.strip(" .,;").isdigit()
    power = single and _BASE.search(before)
    leads = not before.strip() or (before[-1] in " ([-/" and re.match(r"[^\W\d]|[/⁄]", after))
    if links and not power and not (leads and single):  # ¹⁴C and ¹/₂ lead what follows.
        for link in links:
            block.mark(link)
        block.print(mark := text.rstrip(" .,;"), "raised")
        block.prose.put(text[len(mark) :], span)
    else:
        block.prose.put(raised(text, before), span)
