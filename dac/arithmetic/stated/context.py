"""What the words around a calculation say about how to read it."""

import re

_NEARBY = 160  # Characters. A fixed window keeps the whole search linear.
_SENTENCE_END = re.compile(r"[.!?][\"”’)]?\s+(?=[A-Z])")

# Directly before a number, each of these makes it something other than a plain first term.
_CONTINUES = re.compile(
    r"""(?: [\w.,:/\\^√#%°′)\]}|…–−-](?<![^\d][.,:])
        | (?:[-+−–×·⋅*/÷^√∛±∓~≈<>≤≥≠∑∏∫&…]|\.\.\.|[!<>]=|\\[a-zA-Z]+|[\^_]\{|\}\{)\s?\(?
        | [\d)%}²³¼½¾]\s?\(? | \d\s?:\s? | \\[a-zA-Z]+[\[{] | [\w\]]\(
        | \b(?:[b-z]|log\d*|ln|lg|exp|sin|cos|tan|sqrt|root|abs|max|min|sum|plus|minus|negative
            |times|over|under|twice|double|triple|half|not|between|(?:more|less|fewer)\sthan
            |about|around|roughly|approximately|approx\.|nearly|almost|some|circa|c\.
            |(?:false|untrue|not\strue)\sthat)\s\(?
        | (?:%|\b(?:percent|cent|half|thirds?|quarters?|fifths?|tenths?|root|square|cube|log
            |logarithm|sine|cosine|mean|average|median|reciprocal|inverse|factorial|value|digits?))
            \sof\s\(?
        | (?<![\d,.])(?!(?:19|20)\d\d\b)\d[\d,.]*(?<!\.)\s(?:\w+\s)?(?:of|at|by|per|to|and|or|in)\s
        )\Z""",
    re.X | re.I,
)
_NEW_LINE = re.compile(r"[\d)]\n\Z|\d\s?\\\\\s?\Z")
_LABEL = re.compile(
    r"""\b(?:line|row|col|column|box|item|question|table|figure|fig|step|stage|phase|page|slide
        |chapter|section|part|article|clause|grade|year|age|level|tier|zone|type|class|group|wave
        |round|week|day|quarter|episode|lesson|volume|option|version|no|act|law
        |top|first|last|bottom)
        (?:e?s)?\.?\s\(?\Z""",
    re.X | re.I,
)
_OTHER_RULES = re.compile(
    r"""\b(?:[pb]?mod|modul(?:o|us|ar)|base[\s-](?:\d+|two|eight|twelve|sixteen|sixty)|binary|octal
        |hex|hexadecimal|bitwise|xor|boolean|overflows?|clock|concatenat\w+|tropical|synerg\w+)\b
        | \bGF\( | \\mathbb | [ℤ𝔽≡]""",
    re.X | re.I,
)
_HEDGE = re.compile(
    r"""[\s,(]{0,3}(?:[a-z]+[\s,(]{1,3})?
        (?:or\s(?:so|more|less|thereabouts)|approx|roughly|about\b|give\sor\stake|rounded|ish\b
            |odd\b|more\sor\sless|to\sthe\snearest|after\b|less\b|plus\b|minus\b|net\sof|incl|excl)""",
    re.X | re.I,
)


def before(text: str, at: int) -> str:
    return text[max(at - 48, 0) : at]


def starts_cleanly(text: str, at: int) -> bool:
    """Whether nothing before `at` is part of the calculation, or loosens it."""
    lead = before(text, at)
    return bool(_NEW_LINE.search(lead)) or not _CONTINUES.search(lead)


def is_label(text: str, at: int) -> bool:
    """As in "lines 3 + 4" or "page 3 of 10"."""
    return bool(_LABEL.search(before(text, at)))


def is_year(numeral: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", numeral))


def sentence(text: str, start: int, end: int) -> str:
    left = _SENTENCE_END.split(text[max(start - _NEARBY, 0) : start])[-1]
    return left + " " + _SENTENCE_END.split(text[end : end + _NEARBY])[0]


def is_asserted(text: str, start: int, end: int) -> bool:
    """Whether the writer says so in ordinary arithmetic, and does not quote, ask or hedge."""
    quoted = re.search(r"[\"“‘'«„]\Z", before(text, start)) and re.match(
        r"[.,!?]?[\"”’'»“]", text[end : end + 2]
    )
    return not (
        quoted
        or text.startswith("?", end)
        or _HEDGE.match(text[end : end + 48])
        or _OTHER_RULES.search(sentence(text, start, end))
    )
