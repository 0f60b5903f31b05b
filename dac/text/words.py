"""Words as search and the same-subject guard compare them."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from dac.findings import Span

STOP_WORDS = frozenset(
    """a about above according across after again against all almost along already also although
    am among an and another any are around as at be because been before being below between both
    but by can could d despite did do does doing done down due during each either else even ever
    every few for from further had has have having he her here hers herself him himself his how
    however i if in including into is it its itself just ll m many may me meanwhile might more most
    much must my neither no nor not now of off on once only onto or other others our ours out over
    own per re s same several shall she should since so some still such t than that the their
    theirs them themselves then there therefore these they this those though through thus to too
    toward towards under until up upon us ve very via was we were what when where whereas whether
    which while who whom whose why will with within without would yet you your""".split()
)
NUMBER_WORDS = {
    word: n
    for n, word in enumerate(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty""".split()
    )
} | {
    word: 30 + 10 * n
    for n, word in enumerate("thirty forty fifty sixty seventy eighty ninety".split())
}
# Forms that no stemmer can join.
_IRREGULAR = dict(
    pair.split(">")
    for pair in """began>begin begun>begin bought>buy brought>bring built>build came>come
    caught>catch children>child chose>choose chosen>choose died>die death>die deaths>die dead>die
    drew>draw driven>drive drove>drive fallen>fall fell>fall felt>feel flew>fly fought>fight
    found>find gave>give given>give gone>go got>get grew>grow grown>grow growth>grow held>hold
    kept>keep knew>know known>know led>lead lost>lose loss>lose made>make meant>mean men>man
    met>meet mice>mouse paid>pay ran>run risen>rise rose>rise said>say sale>sell sales>sell saw>see
    seen>see sent>send shot>shoot shown>show sold>sell spent>spend spoke>speak stood>stand
    struck>strike taken>take taught>teach thought>think told>tell took>take went>go women>woman
    won>win written>write wrote>write jan>january feb>february apr>april aug>august sep>september
    sept>september oct>october nov>november dec>december""".split()
)
_WORD = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|[^\W\d_]+")
_local = threading.local()  # A stemmer must not be shared between threads.


def fold(text: str) -> str:
    """Without case or accents."""
    if not text.isascii():
        text = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return text.casefold()


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def spans(text: str) -> list[Span]:
    return [Span(*match.span()) for match in _WORD.finditer(text)]


def terms(text: str) -> list[str]:
    """The content words, stemmed. Numbers are in digits, without separators."""
    return [_term(word[:60]) for word in words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def _term(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "")
    if word in NUMBER_WORDS:
        return str(NUMBER_WORDS[word])
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english")
    return str(_local.stemmer.stemWord(_IRREGULAR.get(word, word)))
