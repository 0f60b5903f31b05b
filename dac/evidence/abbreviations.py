"""The abbreviations that a source defines, as in "Harbour Safety Board (HSB)"."""

import re
from weakref import WeakKeyDictionary

from dac.evidence.source import Source
from dac.text.words import STOP_WORDS, terms

_DEFINED = re.compile(r"\((?:the )?[“\"]?([A-Z][A-Za-z]?[A-Z]{1,6})s?[”\"]?\)")
_WORD = re.compile(r"[^\W\d]+(?:['’]s)?")
_known: WeakKeyDictionary[Source, dict[str, str]] = WeakKeyDictionary()


def used_in(text: str, source: Source) -> dict[str, str]:
    """The short and long form of each one that `text` uses in either form."""
    if source not in _known:
        _known[source] = _defined(source)
    capitals, stems = set(re.findall(r"\b[A-Z][A-Za-z]?[A-Z]+", text)), f" {' '.join(terms(text))} "
    return {
        short: long
        for short, long in _known[source].items()
        if short in capitals or f" {' '.join(terms(long))} " in stems
    }


def _defined(source: Source) -> dict[str, str]:
    found: dict[str, str] = {}
    for unit in source.content.units:
        for match in _DEFINED.finditer(unit.reading):
            if long := _long_form(match[1], unit.reading[: match.start()].rstrip()):
                found.setdefault(match[1], long)
    return found


def _long_form(short: str, before: str) -> str:
    """The words just before, if their initials spell it. Small words need not count."""
    letters = list(short.lower())
    for word in reversed(list(_WORD.finditer(before))):
        if word[0][0].lower() == letters[-1] and (len(letters) > 1 or terms(word[0])):
            letters.pop()
            if not letters:
                return before[word.start() :]
        elif word[0].lower() not in STOP_WORDS:
            break
    return ""
