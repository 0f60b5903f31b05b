"""Reference lists and contents pages, which name things and state nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from dac.evidence.readers.paragraphs import row_spans, starts_line, with_units
from dac.evidence.source import Content, Unit

_REFERENCES = re.compile(
    r"(?:[\divx]{1,4}\.?)?(?:references?(?:list|cited|andnotes)?|(?:selected)?bibliography"
    r"|(?:works|literature)cited):?"
)
_CONTENTS = re.compile(r"(?:tableof)?contents:?|listof(?:tables|figures)")
_OTHER_PART = re.compile(r"appendi|annex|supplement|supporting info|acknowledg", re.I)
_CAPTION = re.compile(r"(?:Table|Fig(?:ure|\.)?|Box) ?[A-Z]?\d", re.I)
_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
# What an entry has and a sentence that cites it does not.
_ENTRY = re.compile(
    rf"^(?:\[?\d{{1,3}}[.\])]? ?)?(?:[\w'’-]+ ){{0,2}}[A-Z][\w'’-]+(?:, [A-Z]\.| [A-Z]{{1,3}}[,.(])"
    rf"|^\[\d{{1,3}}\] |\b{_YEAR}[^;]{{0,8}}; ?\d|\d ?\(\d+\)[:,] ?e?\d|\d: ?\d+[-–]\d|\bpp\. ?\d"
    rf"|^[^.]{{3,80}}\({_YEAR}\)[.,:]|[.,] \(?{_YEAR}\)?\.(?: |$)|\b(?:doi|DOI|arXiv|PMID|ISBN)\b"
    r"|(?:^|[.:] )<?(?:https?://|www\.)"
)
_VERBS = re.compile(r"\b(?:is|are|was|were|has|have|had|been|will|would|[Ww]e|did|found|showed)\b")
_PAGE = re.compile(r"(.*?[^\W\d].*?)[ .·…_|]+(\d{1,4}|[ivx]{1,5})")
_LEADER = re.compile(r"(?:\. ?){4}\d")
_INDEX = re.compile(r"\S \[\d+\] \d+: ?\d+.{0,200}\S \[\d+\] \d+: ?\d")  # Of a hearing's words.
_GAP = 3  # An entry may run over this many lines that have no mark of one.


@dataclass
class _Line:
    """A paragraph or a row. In a file with wrapped lines, it may be a part of a paragraph."""

    numbers: list[int]
    text: str
    headings: tuple[str, ...]
    row: bool


def without_listings(content: Content) -> Content:
    lines = _lines(content)
    dropped = {n for line in _contents(lines) for n in line.numbers}
    dropped.update(n for line in lines if _INDEX.search(line.text) for n in line.numbers)
    for line in _references(lines):
        dropped.update(n for n in line.numbers if not _is_statement(content.units[n].reading))
    if not 0 < len(dropped) < len(content.units):  # A file that is only a list was linked for it.
        return content
    return with_units(content, [[] if n in dropped else [u] for n, u in enumerate(content.units)])


def _lines(content: Content) -> list[_Line]:
    rows = row_spans(content)
    groups: list[list[int]] = []
    before: Unit | None = None
    for n, unit in enumerate(content.units):
        if starts_line(content.text, before, unit):
            groups.append([])
        groups[-1].append(n)
        before = unit
    lines = []
    for group in groups:
        first = content.units[group[0]]
        if row := first.span in rows:
            text = first.span.of(content.text).strip("| ")
        else:
            text = " ".join(content.units[n].reading for n in group)
        lines.append(_Line(group, text, first.headings, row))
    return lines


def _squeezed(text: str) -> str:
    return "".join(text[:80].lower().split())


def _is_statement(sentence: str) -> bool:
    verbs = len(_VERBS.findall(sentence))
    return verbs > 1 or (verbs == 1 and not _ENTRY.search(sentence))


def _references(lines: list[_Line]) -> Iterator[_Line]:
    """From the heading to the last entry, and never beyond it."""
    waiting: list[_Line] | None = None
    inside: tuple[str, ...] | None = None
    for line in lines:
        if _REFERENCES.fullmatch(_squeezed(line.text)):
            waiting, inside = [line], None
        elif waiting is None or line.row or _CAPTION.match(line.text):
            continue
        elif _OTHER_PART.match(line.text) or inside not in (None, line.headings):
            waiting = None
        elif _ENTRY.search(line.text) and len(_VERBS.findall(line.text)) * 12 < _words(line):
            # Only the pieces of an entry go with it: a longer stretch may be real text.
            yield from (piece for piece in waiting if _words(piece) < 30)
            yield line
            waiting, inside = [], line.headings
        elif len(waiting) <= _GAP:
            waiting.append(line)
        else:
            waiting = None


def _words(line: _Line) -> int:
    return line.text.count(" ") + 1


def _title(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text[:200].lower())


def _contents(lines: list[_Line]) -> Iterator[_Line]:
    """Runs of lines that give the titles of later parts, under a heading or with their pages."""
    last = {_title(line.text): n for n, line in enumerate(lines) if not line.row}
    n = 0
    while n < len(lines):
        headed = bool(_CONTENTS.fullmatch(_squeezed(lines[n].text)))
        run = list(_entries(lines, n + headed, last, headed))
        pages = [page for _, page, _ in run if page]
        rising = sum(a <= b for a, b in pairwise(pages)) >= 0.8 * (len(pages) - 1)
        known = sum(recurs for _, _, recurs in run)
        if rising and known >= (2 if headed else 4) and known * (3 if headed else 1.3) >= len(run):
            yield from lines[n : n + headed]
            yield from (line for line, _, _ in run)
        n += max(1, len(run))


def _entries(
    lines: list[_Line], start: int, last: dict[str, int], headed: bool
) -> Iterator[tuple[_Line, int, bool]]:
    """Each with its page, and whether it is known to be the title of a later part."""
    seen, missed = set[str](), 0
    for n in range(start, len(lines)):
        line = lines[n]
        paged = _PAGE.fullmatch(line.text) if len(line.text) < 200 else None
        title = _title(paged[1] if paged else line.text)
        recurs = bool(title) and last.get(title, 0) > n
        dotted = headed and bool(_LEADER.search(line.text))
        if not (paged or dotted) and title in seen:  # The first part itself.
            return
        if dotted or (paged and (headed or not line.row)) or (headed and recurs):
            seen.add(title)
            missed = 0
            yield line, int(paged[2]) if paged and paged[2].isdigit() else 0, recurs or dotted
        elif not headed or (missed := missed + 1) > 2 or line.text.endswith("."):
            return
