"""The pieces of text that cells are made of, and what kind each is."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from dac.evidence.readers.pdf.lines import runs
from dac.evidence.readers.pdf.page import Run, Word
from dac.evidence.readers.pdf.tables.ruling import Ruling

MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ*†‡§¶"
_UNITS = re.compile(
    rf"[{MARKS}]|\b(?:to|[mb]illion|bn|pp|bps|pts|US|USD|EUR|GBP|CHF)\b|(?<=\d) ?[a-zA-Z]{{1,2}}\b"
)
_BLANK = re.compile(
    r"[-–—−‒.…·*†‡§#:x×\ufffd ]{1,4}|[$€£] ?[-–—]+|[-–—] ?%|\(?(?:n[./]?[adsr]\.?|[XZDSBN])\)?"
    r"|\(?ref(?:erence|erent)?\.?\)?|nil|n\.?m\.?|1 \[reference\]",
    re.I,
)
_YEARS = r"(?:19|20)\d\d(?: ?[-–—/] ?\d{1,4})?"
_PERIOD = re.compile(rf"(?:to )?{_YEARS}(?: to {_YEARS})?[{MARKS}a-zA-Z,() ]{{0,4}}")
_PLAIN = re.compile(rf"[{MARKS}]*[(\-−–+<>]?[$€£¥]?\(?\d[\d,.]*[%)]{{0,2}}[{MARKS}]*|[-–—†‡#]")
_LEADER = re.compile(r"[.·…_\ufffd]{3,}|…+")


@lru_cache(4096)
def is_figure(text: str) -> bool:
    return bool(re.search(r"\d", text)) and not re.search(r"[^\W\d]", _UNITS.sub("", text))


def is_value(text: str) -> bool:
    """A figure, or what stands in for a missing one."""
    return is_figure(text) or bool(_BLANK.fullmatch(text))


def is_period(text: str) -> bool:
    return bool(_PERIOD.fullmatch(text))


def overlap(a: Word, b: Word) -> float:
    return min(a.right, b.right) - max(a.left, b.left)


def pieces(words: list[Word], ruling: Ruling) -> list[Run]:
    """Runs of words, cut at rules, at leaders and between figures."""
    found = []
    for run in runs(words):
        rules = [x for x in ruling.beside(run) if run.left < x < run.right]
        for part in _between_leaders(list(run.words)):
            cuts = [n for n, (a, b) in enumerate(pairwise(part), 1) if _parted(a, b, rules, part)]
            found += [Run.of(part[a:b]) for a, b in pairwise([0, *cuts, len(part)])]
    return list(_with_signs(found))


def _between_leaders(words: list[Word]) -> Iterator[list[Word]]:
    dots = [not word.text.strip(".·…\ufffd") for word in words]
    part: list[Word] = []
    for n, word in enumerate(words):
        leader = _LEADER.search(word.text) if len(word.text) > 3 else None
        if dots[n] and (leader or any(dots[max(n - 1, 0) : n] + dots[n + 1 : n + 2])):
            yield from filter(None, [part])
            part = []
        elif leader:
            # A dot is about half as wide as a letter.
            head, tail = word.text[: leader.start()], word.text[leader.end() :]
            step = word.width / (len(word.text) - len(leader[0]) / 2)
            part += [replace(word, text=head, right=word.left + step * len(head))] * bool(head)
            yield from filter(None, [part])
            part = [replace(word, text=tail, left=word.right - step * len(tail))] * bool(tail)
        else:
            part.append(word)
    yield from filter(None, [part])


def _parted(a: Word, b: Word, rules: list[float], run: list[Word]) -> bool:
    if any(a.right - 1 < x < b.left + 1 for x in rules):
        return True
    gap = (b.left - a.right) / a.size
    if not _PLAIN.fullmatch(a.text) or a.text.endswith(","):
        return gap > 0.5 and a.text.endswith(")") and is_figure(a.text) and is_figure(b.text)
    if b.text in "$€£¥":
        return True
    if not _PLAIN.fullmatch(b.text) or (b.text[0] == "(" and a.text[-1] != ")"):
        return False
    grouped = re.fullmatch(r"\D?\d{1,3} \d{3}(?:[.,]\d+)?\D?", f"{a.text} {b.text}")
    dash = not (is_figure(a.text) and is_figure(b.text))
    words = sum(word.text.isalpha() for word in run)
    return gap > 0.45 or not (grouped or dash or words > 3)


def _with_signs(found: list[Run]) -> Iterator[Run]:
    """Accounts set the currency sign at the left of its column, and % outside it."""
    held: list[Word] = []
    for piece, after in zip(found, [*found[1:], None], strict=False):
        held += piece.words
        if after and abs(after.y - piece.y) < piece.size / 2 and after.left > piece.left:
            if piece.text in ("$", "€", "£", "¥") and is_value(after.text):
                continue
            near = after.left - piece.right < 1.2 * piece.size
            if near and after.text in ("%", ")", ")%") and is_figure(piece.text):
                continue
        yield Run.of(held)
        held = []


def flowing(words: list[Word]) -> set[Word]:
    """The words of running text: lines that are drawn in turn, and wrap in mid-sentence."""
    found: set[Word] = set()
    chain: list[Run] = []
    for run in [*runs(words), None]:
        last = chain[-1] if chain else None
        full = last and len(last.words) > 2 and last.width > 8 * last.size
        under = last and run and 0 < last.y - run.y < 2.6 * last.size and overlap(last, run) > 0
        if not (full and under):
            wraps = sum(line.text[0].islower() for line in chain[1:])
            wide = last and chain[0].width > 28 * last.size
            if wraps >= max(1 if wide else 3, len(chain) / 4):
                found.update(word for line in chain for word in line.words)
            chain = []
        chain += [run] if run else []
    return found
