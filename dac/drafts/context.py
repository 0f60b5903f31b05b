"""Which earlier text a sentence needs in order to be understood."""

import re

_LONGEST = 500
_PRONOUN = r"(?:it|its|he|his|him|she|her|they|their|them)\b"
# A noun that says what kind of thing is meant, but not which.
_KIND = r"""(?:company|firm|group|latter|former|study|trial|survey|report|paper|analysis|review
    |authors?|researchers|investigators|team|agency|court|committee|board|bill|law|plan|proposal
    |programme|program|project|deal|figure|rate|number|total|share|increase|decline|change|gap
    |rest|remainder|results?|findings?)"""
_OPENS = r"^(?:[^,]{1,40}, )?\W*(?:(?:and|but|yet|then|so) )?"
_SAME_SUBJECT = re.compile(rf"{_OPENS}(?:{_PRONOUN}|the (?:company|firm|group)\b)", re.I)
_LEANS = re.compile(
    rf"(?i:{_OPENS}(?:this|that|these|those|such|both|another|others)\b)"
    # Early, and with no name before it that it might stand for.
    rf"|^\W*(?:\w+,? (?:[a-z\d][\w.%'’-]*,? ){{0,3}})?(?:{_PRONOUN}|(?:these|those)\b(?! who)"
    rf"|[Tt]he (?x:{_KIND})\b(?! (?:of|for|in|on|by|from|between|that|[A-Z])\b))"
    r"|^(?:\S+ ){0,5}(?i:also|likewise|similarly|instead|nonetheless|nevertheless)\b"
    rf"|\b(?i:that|this|the same) (?:year|month|week|day|quarter|period|time|amount|(?x:{_KIND}))\b"
)


class Context:
    def __init__(self) -> None:
        self._subject = ""  # In "She ... She ...", the name is further back than one sentence.
        self._last = ""

    def of(self, sentence: str) -> str:
        if _SAME_SUBJECT.match(sentence):
            return self._subject
        if not _LEANS.search(sentence):
            return ""
        return " ".join(filter(None, dict.fromkeys([self._subject, self._last])))

    def add(self, sentence: str) -> None:
        self._last = sentence[:_LONGEST]
        if not (self._subject and _SAME_SUBJECT.match(sentence)):
            self._subject = self._last
