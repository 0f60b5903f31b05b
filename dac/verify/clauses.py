"""Divide a compound sentence into clauses that stand alone.

There is no parser, so the rules are few and cautious: where in doubt, a sentence stays whole.
"""

import re
from dataclasses import dataclass

from dac.findings import Span
from dac.text.words import NUMBER_WORDS, STOP_WORDS, is_verb, terms

_PREPOSITIONS = "in on at to for with by of from as that".split()
_DETERMINERS = "the a an of to with its their his her".split()
_ADVERBS = r"(?:(?:also|then|later|still|now|never|[a-z]+ly) )?"
_JOINT = re.compile(
    r"; (?:and |but |however, )?|, (?=wh)"
    r"|,? (?:and|but|while|whereas|although|though|yet) "
)
_ASIDE = re.compile(r", (?:which|who) ([^,;]+(?:,\d{3}[^,;]*)*), (?!and |but |or )")
_FRONTED = re.compile(r"(?:Although|While|Though|Whereas|Because) ((?:[^,]|,\d)+), ")
_REPORTED = re.compile(
    r"\b(?:if|unless|whether|that|said|says?|believes?|claim(?:s|ed)|den(?:y|ies|ied)|not)\b", re.I
)
_QUOTED = re.compile(r"“[^”]*”|\"[^\"]*\"|\([^()]*\)")
_MOST = 6


@dataclass(frozen=True)
class Clause:
    """`span` is its own stretch of the sentence; `text` may have a borrowed subject before that."""

    text: str
    span: Span
    lead: int = 0  # How many characters were borrowed.
    context: str = ""

    def locate(self, span: Span) -> Span | None:
        """From `text` to the sentence. Borrowed words have no place of their own there."""
        at = span.shifted(self.span.start - self.lead)
        return at if self.span.contains(at) else None


def split(sentence: str) -> list[Clause]:
    """Two clauses or more, or none."""
    masked = _QUOTED.sub(lambda match: "X" * len(match[0]), sentence)
    whole = Span(0, len(masked.rstrip(".! ")))
    pieces: list[tuple[str, Span]] = []
    subject = ""
    if (fronted := _FRONTED.match(masked)) and _subject(fronted[1]):
        pieces.append(("", Span(*fronted.span(1))))
        whole = Span(fronted.end(), whole.end)
    elif (aside := _ASIDE.search(masked)) and _starts_with_verb(masked[aside.end() :]):
        head = masked[: aside.start()]
        if _verb_at(head) is None and _starts_with_verb(aside[1]):
            subject = sentence[: aside.start()] + " "
            pieces.append((subject, Span(*aside.span(1))))
            whole = Span(aside.end(), whole.end)
    pieces += _coordinated(sentence, masked, whole, subject)
    clauses = [
        Clause(
            f"{lead}{span.of(sentence)}.",
            span,
            len(lead),
            sentence[: span.start] * _leans(lead + span.of(sentence)),
        )
        for lead, span in pieces
    ]
    sound = all(len(terms(clause.text)) >= 2 for clause in clauses)
    return clauses if sound and 2 <= len(clauses) <= _MOST else []


def _leans(clause: str) -> bool:
    return bool(re.match(r"(?:it|its|he|his|she|her|they|their|this)\b", clause, re.I))


def _coordinated(sentence: str, masked: str, span: Span, lead: str) -> list[tuple[str, Span]]:
    pieces = []
    start = span.start
    for joint in _JOINT.finditer(masked, *span):
        left, right = masked[start : joint.start()], masked[joint.end() : span.end]
        verb = 0 if lead else _verb_at(left)
        # What follows "said" or "if" holds only within it, so it cannot be cut loose.
        if verb is None or (_REPORTED.search(left) and not joint[0].startswith(";")):
            continue
        after = joint.end()
        if relative := re.match(r"which (?=\w)", right):
            if not _starts_with_verb(right[relative.end() :]):
                continue
            following, after = "This ", after + relative.end()
        elif joint[0] == " and " and _describes_a_noun(right):
            continue
        elif _starts_with_verb(right) and not re.search(r"\b(?:who|which)\b", left):
            following = lead or sentence[start : start + verb]
            # In "was built and demolished", the second verb borrows "was" as well.
            helper = re.match(r"(?:is|are|was|were|ha[sd]|have) (?:been )?(?=(\w+))", left[verb:])
            if helper and is_verb(helper[1]) and re.match(r"\w+ed\b", right):
                following += helper[0]
        elif joint[0][0] in ",;" and _subject(right) and not right.startswith("wh"):
            following = ""
        else:
            continue
        pieces.append((lead, Span(start, joint.start())))
        lead, start = following, after
    return [*pieces, (lead, Span(start, span.end))]


def _verb_at(text: str) -> int | None:
    before = ""
    for word in re.finditer(r"[\w'’-]+", text):
        adjective = before.lower() in _DETERMINERS
        if before and not adjective and is_verb(word[0]):
            return word.start()
        before = word[0]
    return None


def _starts_with_verb(text: str) -> bool:
    match = re.match(_ADVERBS + r"([a-z]+) ", text)
    return bool(match and is_verb(match[1]))


def _describes_a_noun(text: str) -> bool:
    """As "retired" may in "smokers and retired nurses"."""
    match = re.match(r"[a-z]+ed ([a-z]+)", text)
    return bool(match and match[1] not in STOP_WORDS and match[1] not in NUMBER_WORDS)


def _subject(text: str) -> bool:
    """Whether `text` opens with a short subject and then a verb."""
    verb = _verb_at(text)
    head = text[:verb].split() if verb else []
    preposition = bool(head) and head[0] in _PREPOSITIONS
    return 0 < len(head) <= 8 and not preposition and "," not in text[:verb]
