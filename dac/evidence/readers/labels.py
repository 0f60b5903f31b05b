"""The ways in which a transcript names who speaks next."""

import re
from typing import Literal, NamedTuple

_TIME = r"[\[(]?\d{1,2}:\d\d?(?::\d\d?)?(?:[.,]\d{1,3})?(?: ?[AP]M)?[\])]?"
_LEAD = re.compile(rf"(?:{_TIME}(?: ?-+>? ?{_TIME})? ?-? ?)?(?:>> ?|- ?)?")
_COLON = re.compile(rf"(.{{1,90}}?)(?: {_TIME})? ?[:：](?: +|$|(?<=：))(?:{_TIME} )?")
_BRACKETS = re.compile(r"\[([^\[\]]{1,60})\](?: +|$)")
_LETTER = re.compile(r"([QA])(?:[.:](?: +|$)| +(?=[A-Z]))")
_STOP = re.compile(
    r"((?:(?:M[rs]s?|Dr|The|[A-Z][a-z]+)\.? )?(?:[A-Z'’-]+\.? ){0,3}[A-Z'’-]{3,})\.$"
)
_ALONE = re.compile(rf"(.{{2,140}}?)(?: {_TIME})?")
_AFFILIATION = re.compile(r" ?\| ?| (?:-+|[–—/@]) |—| ?[(\[]")
_NAME = re.compile(r"[\w+#][\w.'’&+#@-]*(?:,? [\w&#][\w.'’&#-]*){0,5}")
_ROLE = re.compile(
    r"(?:the )?(?:q|a|operator|moderator|interviewe[re]|respondent|participant|speaker|host|chair"
    r"(?:man|woman)?|court|witness|clerk|reporter|narrator|caller|audience|facilitator)[ _]?\d*"
    r"|(?:m[rs]s?|dr|prof|sen|rep|(?:chief )?justice|judge|senator|unidentified|unknown)\.? .+",
    re.I,
)
_JOB = re.compile(
    r"\b(?:chief|officer|president|analyst|director|manager|head|relations|c[eoft]o|[es]?vp|inc"
    r"|llc|ltd|research|securities)\b",
    re.I,
)
# A name holds none of these, so "the thing is:" starts no turn.
_GRAMMAR = frozenset(
    """i we you he she it they this that these those is are was were be been has have had does did
    and but or so if as to in on for with by from at about what why how said says say asked told
    not no my our your their there here like following follows one two three""".split()
)
# What documents, and speakers too, put before a colon.
_FIELD = re.compile(
    r"(?:.* )?(?:note|result|method|background|conclusion|objective|summary|abstract|source|date"
    r"|time|subject|title|topic|location|attendee|present|agenda|example|warning|caution|tip|step"
    r"|figure|table|item|action|update|finding|recommendation|response|comment|keyword|page|section"
    r"|chapter|first|second|third|finally|remember|total|nb|ps|re|cc|email|phone|duration|remark|appearance)"
    r"s?(?: [\d.]+)?",
    re.I,
)


class Label(NamedTuple):
    name: str
    end: int  # Where the words start.
    form: Literal["colon", "letter", "stop", "line"]


def label(line: str, *, any_name: bool = False) -> Label | None:
    """The label that leads a line. With `any_name`, all that stands before a colon is one."""
    start = _lead(line)
    if letter := _LETTER.match(line, start):
        return Label(letter[1], letter.end(), "letter")
    colon = _COLON.match(line, start)
    if colon and not re.search(r"\d:\d+.* \d+$|\[\d+\]", colon[1]):  # Not a list of references.
        name = _name(colon[1].removeprefix("[").removesuffix("]"))
        if name and (any_name or is_name(name)):
            return Label(name, colon.end(), "colon")
    bracketed = _BRACKETS.match(line, start)
    if bracketed and is_role(bracketed[1]):  # Other brackets hold sounds, such as [Music].
        return Label(bracketed[1], bracketed.end(), "colon")
    if (stop := _STOP.match(line, start)) and " " in stop[1] and is_name(stop[1]):
        return Label(stop[1], len(line), "stop")  # "CHAIR POWELL.", as in hearings.
    return None


def name_alone(line: str) -> Label | None:
    """A line that may be only a name, with perhaps a job or a time."""
    if not (match := _ALONE.fullmatch(line, _lead(line))):
        return None
    name = _name(match[1]).partition(", ")[0] if _JOB.search(match[1]) else _name(match[1])
    words = name.split()
    ended = re.search(r"[?!:;,]$|(?<!Inc|Ltd| Co|.Jr)\.$", line)
    if ended or not is_name(name) or not (words[0][0].isupper() and not words[-1].islower()):
        return None
    return Label(name, len(line), "line")


def looks_labelled(line: str) -> bool:
    """Whether a line may start with a label of a form that `label` does not know."""
    colon = _COLON.match(line, _lead(line))
    words = colon[1].split() if colon else []
    return bool(words) and sum(word.islower() for word in words) * 2 < len(words)


def is_name(text: str) -> bool:
    if not _NAME.fullmatch(text) or _FIELD.fullmatch(text) or re.search(r"[a-z]{5}\. ", text):
        return False
    words = text.split()
    if len(words) > 3 and text[1:].islower():
        return False
    # "He" and "So" are surnames too.
    grammar = (w for n, w in enumerate(words) if not (n and w.istitle() and len(w) < 3))
    return any(map(str.isalpha, text)) and not any(w.lower() in _GRAMMAR for w in grammar)


def is_role(name: str) -> bool:
    return bool(_ROLE.fullmatch(name))


def is_job(name: str) -> bool:
    return bool(_JOB.search(name)) and not is_role(name)


def _lead(line: str) -> int:
    lead = _LEAD.match(line)
    return lead.end() if lead else 0


def _name(text: str) -> str:
    """Without what follows it, as in "Kim Lee | Acme" and "Jo Bell (she/her)"."""
    text = re.sub(r"(?<=\.) \(\w{2,5}\.?\)", "", text)  # The second title of "Hon. (Dr) Vale".
    name = _AFFILIATION.split(text, maxsplit=1)[0].strip()
    before, comma, _ = name.partition(", ")
    return before if comma and " " in before else name  # "Ruiz, Ana" is one name.
