"""Patterns for a place in a work, such as "pp. 4–6", and for the ways in which lawyers cite."""

import re

YEAR = r"(?:1[6-9]|20)\d\d"
_RANGE = r"\d{1,5}+(?:[:.]\d{1,3})?(?: ?[-–—] ?\d{1,5}+(?::\d{1,3})?)?"
PLACES = rf"{_RANGE}(?:, ?{_RANGE}){{0,5}}(?:,? nn?\. ?\d{{1,3}})?"
PIN = (
    r"(?:(?i:pp?\. ?|pp |pages? |paras?\.? ?|paragraphs? |ch(?:ap)?\. ?|chapter |sec(?:t?\.|tion) "
    r"|slide |(?:supplementary )?(?:tables?|fig(?:ure|\.)?s?) [A-Z]?)|[§¶]{1,2} ?)"
    rf"{PLACES}[a-z]?"
)
SIGNAL = r"(?i:(?:but )?see(?: also)?,? |cf\. |e\.g\.,? |(?:as )?(?:cited|quoted|reviewed) in )"

_PAPER = r"""(?ix:(?:slip\ |maj\.\ |majority\ |dissenting\ |concurring\ )?op(?:inion)?|dissent
    |concurrence|syllabus|(?:oral\ arg\.\ )?tr(?:anscript)?|br(?:ief)?|id|ibid|ante|post|supra
    |compl(?:aint)?|decl|dep|aff|app|pet|mot|j\.a|r|(?:ex\.|exhibit)\ \w{1,3}
    |(?:ecf|dkt\.|doc\.)(?:\ no\.)?\ \d{1,4})"""
_COURT = rf"\((?:[A-Z\d][\w.'’]{{0,12}},? ){{0,6}}{YEAR}\)"
_ABBREVIATION = r"(?:[A-Z][a-z]{0,5}\. ?)"
_REPORTER = (
    rf"\d{{1,4}} (?:(?:U\. ?S\.|{_ABBREVIATION}{{1,4}}\d(?:d|th)),? (?:at )?(?:{PLACES}|_{{2,4}})"
    rf"(?: {_COURT}|(?! ?[\w%]))|{_ABBREVIATION}{{1,4}}{PLACES} {_COURT})"
)
_PARTY = r"[A-Z][\w.'’&-]{0,30}(?:,? (?:[A-Z][\w.'’&-]{0,30}|of|&)){0,6}"
_CASE = rf"{_PARTY} v\.? {_PARTY}, {_REPORTER}"

# What may fill a bracket, or stand between its semicolons.
POINTER = re.compile(
    rf"{SIGNAL}{{0,2}}(?:{PIN}(?:(?:,| and) {PIN}){{0,3}}|(?i:ibid|id)\.?(?:,? {PIN})?"
    rf"|(?:[A-Z][\w.'’]{{0,30}},? ){{0,3}}{_PAPER}(?:\.?,? (?:at |[§¶]{{1,2}} ?|pp?\. ?)|\. )"
    rf"{PLACES}|{_CASE}|{_REPORTER}"
    r"|\d{1,2} (?:U\. ?S\. ?C|C\. ?F\. ?R)\. §{1,2} ?[\w.()–-]{1,20}"
    r"|[A-Z]\w{1,30}, (?:C\. ?)?J\., (?:dissenting|concurring)"
    r"|emphasis (?:added|in original)|citations? omitted)\.?"
)
# A citation that is a sentence of its own, or the volume and page after the name of a case.
LEGAL = re.compile(
    rf"(?<=[.!?”\"]) (?:{SIGNAL}{{1,2}}{_CASE}|{SIGNAL}?(?:[Ii]d\.|Ibid\.|Slip op\.|Tr\.)"
    rf"(?:,? (?:at )?{PLACES})?)(?:\.|(?<=\.))(?= [A-Z“\"]|$)"
    rf"|, {_REPORTER}(?:,(?= [a-z]+ed\b))?"
)
