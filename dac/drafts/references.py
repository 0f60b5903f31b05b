"""The draft's own reference list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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
    number: str  # As the list gives it, or else by its place there.
    text: str
    links: tuple[Link, ...]
    block: int
    span: Span  # In the file.
    certain: bool  # If not, it may be cited, but is checked like any other text.


def entries(blocks: Sequence[Block]) -> list[Entry]:
    found: list[Entry] = []
    under, count = "", 0  # Under the list's title, one that may be it, or a later one.
    for n, block in enumerate(blocks):
        text = block.prose.text.strip()
        if not text or block.kind not in ("paragraph", "heading"):
            continue
        if _TITLE.fullmatch(text) or _MAYBE_TITLE.fullmatch(text):
            under, count = "title" if _TITLE.fullmatch(text) else "maybe", 0
        elif _is_title(block, text):
            under = under and "later"
        elif (
            under in ("title", "maybe")
            or (under and _is_entry(text))
            or re.match(r"\[\d+\] ", text)
        ):
            for number, span in _items(block.prose.text):
                count = number or count + 1
                own = (
                    _NUMBER.sub("", span.of(block.prose.text), count=bool(number))
                    if number
                    else text
                )
                links = (link for at, link in block.links if span.start < at.end <= span.end)
                certain = under == "title" or _is_entry(own)
                found.append(
                    Entry(str(count), own, tuple(links), n, block.prose.origin(span), certain)
                )
    return found


def surnames(listed: Sequence[Entry]) -> set[str]:
    """Folded, of each first author."""
    opening = (re.match(r"(?:[A-Z]\. ?|[a-z]{2,3} ){0,4}(\S+)", entry.text) for entry in listed)
    return {word for match in opening if match for word in words(match[1])[:1]}


def _is_entry(text: str) -> bool:
    number = _NUMBER.match(text)
    return bool(_AUTHOR_FIRST.match(text[number.end() if number else 0 :][:500]))


def _is_title(block: Block, text: str) -> bool:
    """Writers often make a heading with bold type alone, or with nothing but a short line."""
    if block.kind == "heading":
        return not _is_entry(text)
    if _NEXT_PART.match(text):
        return True
    bare = not (block.links or re.search(rf"\b{YEAR}|\.\w|^\[?\d", text))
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
