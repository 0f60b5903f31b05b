"""Sentences that state nothing to check, and the words that only lead in to a statement."""

import re

from dac.text import figures
from dac.text.words import NUMBER_WORDS, terms, words

_HERE = r"(?:in )?(?:this|the (?:next|following|last)) (?:section|chapter|post|paper|article),?"
_SIGNPOST = re.compile(
    rf"{_HERE} (?:(?:we|I) )?(?:will )?(?:describe|explain|cover|discuss|look at|turn to)s?\b"
    r"|(?:sure\W+)?here(?: is| are|['’]s)\b.*:$"
    r"|(?:see (?:also|below|above|figure|table|section|appendix)|read on|thanks?(?: you)? for"
    r"|let(?:['’]s| us) (?:now )?(?:begin|start|look|turn)|we (?:now|next) turn)\b",
    re.I,
)
_VIEW = r"(?:in (?:my|our) (?:opinion|view),?|(?:I|we) (?:think|feel|believe)(?: that)?) "
_OPINION = re.compile(rf"{_VIEW}|(?:I|we) (?:hope|wish)\b", re.I)
_PART = r"(?:(?:fig(?:ure|\.)|table|section) [A-Z]*[\d.]*[a-z]?|the (?:figure|table|section))"
_LEAD_IN = re.compile(
    r"(?:(?:please )?(?:note|remember|be aware)|it is (?:worth noting|important to note)"
    rf"|it should be noted|{_HERE} (?:(?:we|I) )?(?:will )?(?:show|report|find|explain|see)s?)"
    rf" that,? |please note[:,] |as (?:{_PART} shows|(?:shown|seen) in {_PART}), "
    rf"|{_PART} shows that ",
    re.I,
)
_OWN_PART = re.compile(r"\b(?:fig(?:ure|\.)|table|section|chapter|appendix) [A-Z]?[\d.]*", re.I)
_NUMBERING = re.compile(r"^\W*(?:\d+(?:\.\d+)*[.):]|\d+(?:\.\d+)* (?=[A-Z])|\w+ \d+[:.] )")
_REPORTED = re.compile(r"\b(?:said|asked|wrote)\b|\w,? [\"“].*\?[\"”]$")
_FILE_NAME = re.compile(r"[\w)]\.[a-z]{2,4}\b")


def lead_in(text: str) -> int:
    """How many characters come before the statement, as "Please note that " does."""
    match = _LEAD_IN.match(text)
    if not match and (view := re.match(_VIEW, text, re.I)) and figures.find(text):
        match = view
    return match.end() if match and len(words(text[match.end() :])) > 1 else 0


def not_a_claim(text: str, kind: str) -> str | None:
    """The reason, in the cases that are certain. A judge weighs the others."""
    text = text.strip()
    ending = text.rstrip("\"'”’)]*")[-1:]
    if kind == "note" and (_FILE_NAME.search(text) or "http" in text):
        return "citation"
    if ending == "?" and not _REPORTED.search(text):
        return "question"
    count = len(words(text))
    closed = ending in (".", "!", "?")
    if kind in ("heading", "cell"):
        stated = count >= 4 and (closed or holds_figure(text))
        return None if stated else "heading" if kind == "heading" else "table cell"
    if not terms(text) or count < (2 if closed else 3 if re.search(r"\d", text) else 5):
        return "fragment"
    if (_SIGNPOST.match(text) or (ending == ":" and count < 8)) and not _is_specific(text):
        return "signposting"
    return "opinion" if _OPINION.match(text) and not _is_specific(text) else None


def holds_figure(text: str) -> bool:
    """A number in digits that is no date, and numbers no item, section or table."""
    text = _OWN_PART.sub("", _NUMBERING.sub("", text[:5000]))
    return bool(re.search(r"\d", text)) and any(
        not number.worded and number.kind not in ("year", "ordinal", "code")
        for number in figures.find(text)
        if isinstance(number, figures.Number)
    )


def _is_specific(text: str) -> bool:
    """Whether it holds a figure, a date, a name or a quotation."""
    text = _OWN_PART.sub("", text)
    counted = any(word in NUMBER_WORDS and word != "one" for word in words(text))
    named = any(word[0].isupper() and word != "I" for word in re.findall(r"(?<=[\w,] )\w+", text))
    return (
        counted or named or bool(re.search(r"\d|[\"“”]|(?<!\w)['‘]\w", text) or figures.find(text))
    )
