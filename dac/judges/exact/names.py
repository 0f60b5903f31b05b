"""The names in a text, as far as capitals show them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from dac.evidence.source import Source
from dac.findings import Span
from dac.text.dates import MONTHS, WEEKDAYS
from dac.text.words import NUMBER_WORDS, STOP_WORDS, fold, is_verb, terms

_RUN = re.compile(
    r"(?<![\w'’-])(?!(?:[QH]|FY)\d)[A-ZÀ-Þ][\w&]*(?:(?:-|['’](?=[A-Z])| (?=[A-ZÀ-Þ]))[\w&]+)*"
)
_NOT_NAMES = {*map(str.lower, MONTHS + WEEKDAYS), *STOP_WORDS, *NUMBER_WORDS} | set(
    """mr mrs ms dr moreover overall furthermore instead today yesterday tomorrow indeed later
    earlier nevertheless nonetheless first second third last next elsewhere sometimes""".split()
)
_OPENING = re.compile(r"(?:[.:?!] |[\"“‘(])$")
_ACRONYM = re.compile(r"[A-Z]{2,}")
_COMMON = re.compile(r".{3,}(?:ers|ors|ists|als|ents|ies|ly|ing|ed|ions?|ments?|ity|ance|ence)$")
# Words that many names share, and that tell none from another.
_GENERIC = frozenset(
    terms(
        """Inc Ltd Corp Company Group Bank University Council Hospital City County St President
        Prime Minister Senator Governor Mayor Professor Prof Judge Chief CEO Sir Coach"""
    )
)


@dataclass(frozen=True)
class Name:
    text: str
    span: Span

    @property
    def terms(self) -> set[str]:
        found = set(terms(self.text))
        return found - _GENERIC or found

    def among(self, others: Iterable["Name"]) -> bool:
        """Okafor may be Lena Okafor, but Tern Energy is not Gannet Energy."""
        return any(self.terms <= other.terms or other.terms <= self.terms for other in others)

    def known_to(self, source: Source) -> bool:
        """Whether the source has it at all: as it is, shortened, or spelled out."""
        if self.terms <= source.frequencies.keys():
            return True
        text = source.content.text
        if len(words := self.text.split()) > 1:
            return bool(re.search(r"\b" + r"\.?".join(re.escape(word[0]) for word in words), text))
        if _ACRONYM.fullmatch(self.text) and len(self.text) <= 5:
            spelled = r"[a-z]*[.\s-]{1,3}(?:(?:of|and|for|the) ){0,2}".join(self.text)
            return bool(re.search(rf"\b{spelled}", text, re.I))
        stem = fold(self.text)[:5]  # Chile and Chilean.
        return len(stem) == 5 and any(term.startswith(stem) for term in source.frequencies)

    def unheard_of(self, source: Source) -> bool:
        """Whether the source has no word of it, in any form."""
        if re.fullmatch(r"[A-Z&]{2,5}s?", self.text):
            return False  # Writers coin their own abbreviations.
        return self.terms.isdisjoint(source.frequencies) and not self.known_to(source)


def find(text: str, source: Source) -> list[Name]:
    names = []
    for match in _RUN.finditer(text):
        if match[0].partition("-")[0].lower() in NUMBER_WORDS:
            continue
        words = list(re.compile(r"\S+").finditer(text, *match.span()))
        opens = (
            bool(_OPENING.search(text, max(match.start() - 4, 0), match.start()))
            or not match.start()
        )
        while words and words[0][0].lower() in _NOT_NAMES and not _ACRONYM.fullmatch(words[0][0]):
            words, opens = words[1:], False
        while words and words[-1][0].lower() in _NOT_NAMES and not _ACRONYM.fullmatch(words[-1][0]):
            words = words[:-1]
        if words and opens and _is_common(words[0][0], text[words[0].end() :], source):
            words = words[1:]
        if words and terms((span := Span(words[0].start(), words[-1].end())).of(text)):
            names.append(Name(span.of(text), span))
    return names


def _is_common(word: str, after: str, source: Source) -> bool:
    """Whether a word owes its capital only to opening the sentence."""
    if word.lower() in source.lower_case or set(terms(word)) <= _GENERIC:
        return word.istitle()
    following = re.match(r" ([a-z]+)", after)
    if not following or not word.istitle():
        return bool(_COMMON.match(word.lower())) and not re.match(" [A-Z]", after)
    return bool(_COMMON.match(word.lower())) or not (is_verb(following[1]) or following[1] == "and")
