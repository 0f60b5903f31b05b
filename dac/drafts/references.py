"""The draft's own reference list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dac.drafts.pins import YEAR
from dac.findings import Span
from dac.text.prose import Block, Link
from dac.text.words import words

_TITLE = re.compile(
    r"(?:[\dIVX]{1,4}\.? )?(?:(?:list of |selected |notes and )?references(?: cited| and notes)?"
    r"|reference list|(?:selected )?bibliography|(?:works|literature|sources) cited):?",
    re.I,
)
_MAYBE_TITLE = re.compile(r"(?:sources|notes|endnotes|citations|further reading):?", re.I)
_NEXT_PART = re.compile(r"(?:appendi(?:x|ces)|annex|supplement\w*|acknowledge?ments?)\b", re.I)
_NUMBER = re.compile(r"\[(\d{1,3})\]:? |(\d{1,3})[.)] ")
# "Moss, A. (2019). Piers." or "Moss AB, Reed C. Piers. 2019."
_AUTHOR_FIRST = re.compile(
    r"[^\W\d][\w'’-]+(?: [\w'’-]+)?(?:, (?:[A-Z]\.[ -]?){1,3}(?:,|&|and |\(|\d{4})"
    rf"| [A-Z]{{1,3}}, (?:et al|[A-Z][\w'’-]+ [A-Z]{{1,3}}[,.])).*\b{YEAR}"
)


@dataclass(frozen=True)
class Entry:
    number: str  # As the list gives it, or by its place if the list gives none.
    text: str
    links: tuple[Link, ...]
    block: int
    certain: bool  # If not, it may be cited, but is checked like any other text.


def entries(blocks: Sequence[Block]) -> list[Entry]:
    found = [entry for n, titled in _listed(blocks) for entry in _entries(blocks[n], n, titled)]
    if any(entry.number for entry in found):
        return found
    return [replace(entry, number=str(n)) for n, entry in enumerate(found, 1)]


def surnames(listed: Sequence[Entry]) -> frozenset[str]:
    """Folded, of each first author."""
    opening = (re.match(r"(?:[A-Z]\. ?|[a-z]{2,3} ){0,4}(\S+)", entry.text) for entry in listed)
    return frozenset(word for match in opening if match for word in words(match[1])[:1])


def _listed(blocks: Sequence[Block]) -> Iterator[tuple[int, bool]]:
    """The blocks that may be entries, and whether the draft itself says that each is one."""
    under = ""  # The list's title, one that may be it, or a later one.
    for n, block in enumerate(blocks):
        text = block.prose.text.strip()
        if not text or block.kind not in ("paragraph", "heading"):
            continue
        if _TITLE.fullmatch(text) or _MAYBE_TITLE.fullmatch(text):
            under = "title" if _TITLE.fullmatch(text) else "maybe"
        elif block.role == "reference":
            yield n, True
        elif _is_title(block, text):
            under = under and "later"
        elif under in ("title", "maybe"):
            yield n, under == "title"
        elif (under and _is_entry(text)) or re.match(r"\[\d+\] ", text):
            yield n, False


def _entries(block: Block, n: int, titled: bool) -> Iterator[Entry]:
    for number, span in _items(block.prose.text):
        text = span.of(block.prose.text).strip()
        text = _NUMBER.sub("", text, count=1) if number else text
        links = tuple(link for at, link in block.links if span.start < at.end <= span.end)
        yield Entry(str(number or block.number or ""), text, links, n, titled or _is_entry(text))


def _is_entry(text: str) -> bool:
    number = _NUMBER.match(text)
    return bool(_AUTHOR_FIRST.match(text[number.end() if number else 0 :][:500]))


def _is_title(block: Block, text: str) -> bool:
    """Writers often make a heading with bold type alone, or with nothing but a short line."""
    if block.kind == "heading":
        return not _is_entry(text)
    if _NEXT_PART.match(text):
        return True
    bare = not (block.links or block.number or re.search(rf"\b{YEAR}|\.\w|^\[?\d", text))
    bold = any(inner.end - inner.start >= len(text) for inner, _ in block.wrappers)
    return bare and (bold or (len(words(text)) <= 6 and not re.search(r"[.,]", text)))


def _items(text: str) -> Iterator[tuple[int | None, Span]]:
    """Lines with no blank one between them are a single paragraph, but several entries."""
    first = _NUMBER.match(text)
    if not first:
        yield None, Span(0, len(text))
        return
    number, start = int(first[1] or first[2]), 0
    while first[1] and (end := text.find(f" [{number + 1}] ", start)) >= 0:
        yield number, Span(start, end)
        number, start = number + 1, end + 1
    yield number, Span(start, len(text))
