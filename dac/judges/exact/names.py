"""The names in a text, as far as capitals show them."""

import re
from collections.abc import Set
from dataclasses import dataclass

from dac.evidence.source import Source
from dac.findings import Span
from dac.judges.exact.dates import MONTHS, WEEKDAYS
from dac.text.words import NUMBER_WORDS, STOP_WORDS, terms

_RUN = re.compile(r"(?<![\w'’-])[A-ZÀ-Þ][\w&]*(?:(?:-|['’](?=[A-Z])| (?=[A-ZÀ-Þ]))[\w&]+)*")
_NOT_NAMES = {
    *map(str.lower, MONTHS + WEEKDAYS),
    *STOP_WORDS,
    *NUMBER_WORDS,
    "mr",
    "mrs",
    "ms",
    "dr",
}
_COMMON = re.compile(r".{3,}(?:ers|ors|ists|als|ents|ies|ly|ing|ed|ions?|ments?|ity|ance|ence)$")
# Words that many names share, and that tell none from another.
_GENERIC = frozenset(
    terms("Inc Ltd Corp Company Group Bank University Council Hospital City County St")
)


@dataclass(frozen=True)
class Name:
    text: str
    span: Span

    @property
    def terms(self) -> set[str]:
        found = set(terms(self.text))
        return found - _GENERIC or found

    def occurs_in(self, held: Set[str]) -> bool:
        """A person may go by either of their names."""
        own = terms(self.text)
        return (
            self.terms <= held
            or (own[-1] in held and own[-1] not in _GENERIC)
            or (len(own) > 1 and own[0] in held)
        )


def find(text: str, source: Source) -> list[Name]:
    """The source settles whether a capital at the start of a sentence marks a name."""
    names = []
    for match in _RUN.finditer(text):
        words = list(re.compile(r"\S+").finditer(text, *match.span()))
        opens = not text[max(match.start() - 3, 0) : match.start()].strip(" \"“‘'(") or text[
            : match.start()
        ].rstrip(" \"“‘'").endswith((".", ":", "?", "!"))
        while (
            words
            and words[0][0].lower() in _NOT_NAMES
            and not (words[0][0].isupper() and len(words[0][0]) > 1)
        ):
            words, opens = words[1:], False
        while words and words[-1][0].lower() in _NOT_NAMES:
            words = words[:-1]
        if words and opens and words[0][0].istitle():
            first = words[0][0].lower()
            if first in source.lower_case or (len(words) == 1 and _COMMON.match(first)):
                words = words[1:]
        if words and terms((span := Span(words[0].start(), words[-1].end())).of(text)):
            names.append(Name(span.of(text), span))
    return names
