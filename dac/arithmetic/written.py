"""The multiplication under an editor's cursor, in raw text of any format."""

import re
from dataclasses import dataclass

from dac.arithmetic.numerals import SEPARATOR, grouped, is_whole
from dac.arithmetic.product import multiply
from dac.findings import Fix, Span

_GAP = r"[^\S\r\n]{0,8}+"
_NUMBER = rf"""(?:(?<![\w)])[-−])?
    (?:[0-9]{{1,3}}(?:(?:{SEPARATOR}|\.)[0-9]{{3}}(?![0-9])|,[0-9]{{2}}(?=,))++|[0-9]++)
    (?:[.,][0-9]++)*+"""
_TIMES = r"(?:[×x·⋅*]|\\\*|\\times|\\cdot)"
# Always takes a whole number, with or without a second, so that no digit is read twice.
_PRODUCT = re.compile(rf"(?P<a>{_NUMBER})(?:{_GAP}{_TIMES}{_GAP}(?P<b>{_NUMBER}))?", re.X)
_RESULT = re.compile(rf"{_GAP}&?={_GAP}(?P<stated>{_NUMBER})?", re.X)
# Where it is part of a longer expression, "= product" after it would be false.
_JOINED_BEFORE = re.compile(
    rf"(?:[^\W_]|[.^√/]|[+×·⋅÷^]{_GAP}|[\d)]{_GAP}(?:{_TIMES}|[-−–/]){_GAP})\Z"
)
_JOINED_AFTER = re.compile(
    rf"[^\W_]|[%^]|{_GAP}(?:{_TIMES}|[-−–+/÷]){_GAP}[\d(]|{_GAP}[+×÷^]|:[0-9]"
)


@dataclass(frozen=True)
class Written:
    """`a` and `b` are as typed, and `span` runs from one to the other."""

    span: Span
    a: str
    b: str
    result: Span | None  # The number after an equals sign; empty if there is only the sign.

    def product(self) -> str:
        """In the writer's own digit grouping. Raises DacError past the limit on digits."""
        plain = multiply(self.a, self.b)
        minus = "−" if "−" in (self.a[0], self.b[0]) else "-"
        return grouped(plain, [self.a.lstrip("-−"), self.b.lstrip("-−")]).replace("-", minus)

    def completion(self, text: str) -> Fix:
        """The edit to `text` that states the product, in place of any result already there."""
        if self.result is None:
            return Fix(Span(self.span.end, self.span.end), f" = {self.product()}")
        bare = self.result.start == self.result.end and text[self.result.start - 1] == "="
        return Fix(self.result, " " * bare + self.product())


def multiplication_at(text: str, offset: int) -> Written | None:
    """The product of two whole numbers at `offset`. Reads one line, and multiplies nothing."""
    start = text.rfind("\n", 0, offset) + 1
    start = max(start, text.rfind("\r", start, offset) + 1)
    end = text.find("\n", offset)
    for match in _PRODUCT.finditer(text, start, len(text) if end < 0 else end):
        if match.start() > offset:
            break
        if not match["b"]:
            continue
        equals = _RESULT.match(text, match.end())
        if offset <= (equals or match).end() and _stands_alone(text, match):
            result = _result(text, equals) if equals else None
            return Written(Span(*match.span()), match["a"], match["b"], result)
    return None


def _result(text: str, equals: re.Match[str]) -> Span | None:
    """None where the other side is words or an expression, which have to stay."""
    if _JOINED_AFTER.match(text, equals.end()):
        return None
    return Span(equals.start("stated") if equals["stated"] else equals.end(), equals.end())


def _stands_alone(text: str, match: re.Match[str]) -> bool:
    return (
        all(is_whole(match[name].lstrip("-−")) for name in "ab")
        and not match[0].startswith("0x")
        and not _JOINED_BEFORE.search(text, max(match.start() - 24, 0), match.start())
        and not _JOINED_AFTER.match(text, match.end())
    )
