"""The names in a text, as far as its capitals and a source's own usage show them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from dac.evidence import abbreviations
from dac.evidence.source import Source
from dac.findings import Span
from dac.text import figures
from dac.text.words import STOP_WORDS, terms

_RUN = re.compile(
    r"(?<![\w'’-])(?!(?:[QH]|FY)\d)[A-ZÀ-Þ][\w&]*(?:(?:-|['’](?=[A-Z])| (?=[A-ZÀ-Þ]))[\w&]+)*"
)
_OPENING = re.compile(r"(?:^|(?<!\b[A-Z])(?<!\b[A-Z][a-z])[.:?!] |[\"“‘(])$")
_TITLES = frozenset(terms("Mr Mrs Ms Dr"))


@dataclass(frozen=True)
class Name:
    text: str
    span: Span
    certain: bool  # False for one word whose capital may only be due to opening the sentence.

    @property
    def terms(self) -> list[str]:
        return [term for term in terms(self.text) if term not in _TITLES]

    def within(self, found: Iterable[str], source: Source) -> float:
        """The share of its words among `found`: as they are, shortened, or spelled out."""
        found = set(found)
        forms = abbreviations.used_in(self.text, source)
        initials = "".join(word[0] for word in self.text.split()).lower()
        if any(set(terms(form)) <= found for pair in forms.items() for form in pair):
            return 1
        if len(initials) > 2 and initials in found:
            return 1
        # Fed and Federal, Chile and Chilean.
        stems = {term[:size] for term in found for size in (3, 4, 5)}
        return sum(term in found or term[:5] in stems for term in self.terms) / len(self.terms)


def find(text: str, source: Source) -> list[Name]:
    for figure in figures.find(text):  # Months and weekdays have capitals too.
        text = text[: figure.span.start] + "#" * len(figure.text) + text[figure.span.end :]
    names = []
    for match in _RUN.finditer(text):
        words = list(re.compile(r"\S+").finditer(text, *match.span()))
        opens = bool(_OPENING.search(text[: match.start()][-5:]))
        first = words[0][0]
        common = first.istitle() and first.lower() in source.lower_case and len(words) == 1
        if (opens and common) or (first.lower() in STOP_WORDS and not first[1:].isupper()):
            words, opens = words[1:], False
        if words:
            span = Span(words[0].start(), words[-1].end())
            plain = opens and len(words) == 1 and first.istitle()
            used = plain and re.search(rf"[a-z,] {re.escape(first)}\b", source.content.text)
            if (name := Name(span.of(text), span, not plain or bool(used))).terms:
                names.append(name)
    return names


def subject(text: str, source: Source) -> Name | None:
    """The first name, if it comes early."""
    found = find(text, source)
    return found[0] if found and len(terms(text[: found[0].span.start])) <= 2 else None
