"""Sentence boundaries, from spaCy's English tokens and a few rules on top of them."""

import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from dac.cache import Cache, code_digest, digest
from dac.findings import Span

# These always have something after them.
_LEADING = frozenset(
    """mr mrs ms dr prof rev fr hon sen rep gov gen col lt sgt capt cpl maj adm pres supt det insp
    mt messrs e.g i.e cf vs v viz approx ca""".split()
)
# These do when a number follows.
_NUMBERING = frozenset(
    """fig figs eq eqs eqn no nos n° p pp vol vols ch chap sec sect tab art para ref refs alg app
    est c op pt ver rs jan feb mar apr jun jul aug sep sept oct nov dec""".split()
)
# These may end a sentence too.
_TRAILING = frozenset("al etc co corp inc ltd bros jr sr st ave dept univ assn ed eds ft".split())
_OPENERS = frozenset(
    """A An The This That These Those It Its He She They We I You His Her Their Our My There Here
    In On At By For From With After Before But And Yet So However Meanwhile When While If As
    Although Because Since How What Who Why Where Which Did Do Does Is Are Was Were Most Many Some
    Both Each Every No Not Only Last Next Then Today Now Still Also Other Such One Two""".split()
)
_CLOSERS = "\"'”’)]»"
_DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]")
# "Prices rose in the U.S. Wages did not": each side has its verb, as "the U.S. Navy did" has not.
_VERB = r"(?:is|are|was|were|ha[sd]|have|d(?:id|o|oes)|will|rose|fell|grew|[a-z]{3,}ed)\b"
_WHOLE_CLAUSE = re.compile(rf"\w {_VERB}(?: (?!that|wh)[\w%.]+){{0,3}} (?:in|across) the [\w.]+$")
_NEW_CLAUSE = re.compile(rf"[A-Z][a-z]+s {_VERB}")
_FOOTNOTE = re.compile(r"(?<=[a-z)%][.!?])(?:\[\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]|[¹²³⁰⁴-⁹]+){1,9}")
_lock = threading.Lock()
_cache = ContextVar[Cache | None]("cache", default=None)


@cache
def _tokenizer() -> Any:
    # spaCy imports PyTorch wherever it is installed, which takes seconds and is of no use here.
    blocked = sys.modules.setdefault("torch", None) is None  # type: ignore[arg-type]
    try:
        from spacy.lang.en import English
    finally:
        if blocked:
            del sys.modules["torch"]
    return English().tokenizer


def split(text: str, opaque: Sequence[Span] = ()) -> Sequence[Span]:
    """The sentences of one block of prose. None ends inside an `opaque` span."""
    if opaque:
        letters = list(text)
        for span in opaque:
            letters[span.start : span.end] = "X" * (span.end - span.start)
        text = "".join(letters)
    return (_remembered if len(text) < 5000 else _split)(text)


def _split(text: str) -> tuple[Span, ...]:
    several = re.search(r"[.!?…][^\s.!?…]* +\S", text)
    starts = [0, *_kept_starts(text), len(text)] if several else [0, len(text)]
    spans = (Span(start, start + len(text[start:end].rstrip())) for start, end in pairwise(starts))
    return tuple(span for span in spans if span.end > span.start)


# An edit changes one paragraph; the others need not be split again.
_remembered = lru_cache(maxsize=4096)(_split)


@contextmanager
def kept_in(cache: Cache) -> Iterator[None]:
    """Meanwhile, what this thread splits is looked up there first."""
    before = _cache.set(cache)
    try:
        yield
    finally:
        _cache.reset(before)


def _kept_starts(text: str) -> list[int]:
    if (cache := _cache.get()) is None:
        return list(_starts(text))
    key = digest("sentences", code_digest("text/sentences.py"), text)
    starts = cache.get(key)
    if not (isinstance(starts, list) and all(isinstance(n, int) for n in starts)):
        cache.set(key, starts := list(_starts(text)))
    return starts


def _starts(text: str) -> Iterator[int]:
    text = _FOOTNOTE.sub(lambda mark: "’" * len(mark[0]), text)
    # The tokenizer's time grows with the square of a word's length.
    text = re.sub(r"\S{50,}", lambda m: m[0][:10] + "x" * (len(m[0]) - 20) + m[0][-10:], text)
    with _lock:
        if len(_tokenizer().vocab) > 100_000:  # It remembers every word that it ever saw.
            _tokenizer.cache_clear()
        tokens = [(token.idx, token.text) for token in _tokenizer()(text)]
    start = end = 0  # `end` is that of the last token before any closing marks.
    for offset, token in tokens:
        if (
            end > start
            and text[offset - 1] == " "
            and text[end - 1] in ".!?…"
            and _ends(text[max(start, end - 40) : end], text[offset : offset + 40], end - start)
        ):
            start = offset
            yield offset
        if word := token.rstrip(_CLOSERS):
            end = offset + len(word)


def _ends(before: str, after: str, length: int) -> bool:
    """Whether the stop that closes `before`, `length` characters into a sentence, ends it."""
    following = re.match(r"[\"'“‘(\[«$€£]*(\w[\w’']*)(\.?)", after)
    if not following:
        return not re.match(r"[.,;:!?…)\]–—§¶-]", after)
    word = following[1]
    if word.islower() and word.isalpha():
        # In text with no capitals at all, a stop after an ordinary word still ends a sentence.
        return (before + after).islower() and bool(re.search(r"(?:[a-z]{5} ?|\w )\.$", before))
    if before.endswith(("...", "…", ". . .")):
        return before.endswith(("....", ". . . .")) or word in _OPENERS - {"I"}
    if before[-1] != ".":
        return True
    stem = re.split(r"[\s(\[\"“‘]|(?<=[a-z])-(?=[A-Z])", before[:-1])[-1]
    if stem.lower() in _LEADING and stem not in ("ms", "V", "CA"):
        return False
    if stem.lower() in _NUMBERING and re.match(r"\d|[A-Z]\.?\d|[IVX]+\b", word):
        return False
    if stem.isdigit() and length <= 3:  # The number of a list item.
        return False
    initial = len(stem) == 1 and stem.isupper()
    if initial or stem.lower() in _TRAILING or _DOTTED.fullmatch(stem):
        if _DOTTED.fullmatch(stem) and _WHOLE_CLAUSE.search(before) and _NEW_CLAUSE.match(after):
            return True
        return word in _OPENERS and not (len(word) == 1 and following[2])
    return True
