"""From the lines of a PDF to its paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from dac.evidence.readers.pdf.lines import Line, same_size
from dac.evidence.readers.pdf.margins import CLOSED

Paragraph = list[Line]

CAPTION = re.compile(
    r"(?i:(?:appendix|supplementary|supplemental|annex|summary|text|online) )?"
    r"(?i:e?table|tab\.|e?figure|fig\.?|exhibit|chart|schedule|box)"
    r"(?: ?(?:[A-Z]{1,2}[-–.]?)?\d[\w.\-–]*| [IVX]{1,5}\b\.?| [A-Z]\b\.?|\.)"
    r"(?:$|[:.|—–]| ?[-–—|:]| (?![a-z]))"
)
_BULLET = re.compile(r"[•◦▪■‣⁃●\uf0b7\uf0a7]|[-*–] [A-Z]")
_SPEAKER = re.compile(
    r"(?:[A-Z][\w.'’-]* ){0,4}[A-Z][A-Z.'’-]+(?: \([^)]{1,40}\))?: |[QA][.:] "
    r"|(?:MR|MS|MRS|DR|CHAIR\w*|Mr|Ms|Mrs|Dr|Senator|Chair\w*)\.? (?:[A-Z]+ )?[A-Z]{3,}\. "
)
_NAMED = re.compile(r"(?:[A-Z][\w.'’-]* ){0,3}[A-Z][\w'’-]+: ")
_INTERRUPTIONS = 30  # Footnotes, captions and the like between the halves of a sentence.
_KEEPS_HYPHEN = frozenset(
    "self well non half twenty thirty forty fifty sixty seventy eighty ninety".split()
)


def paragraphs(pages: list[list[Line]]) -> list[Paragraph]:
    found: list[Paragraph] = []
    for page in pages:
        for paragraph in _on_page(page):
            if earlier := _continued(found, paragraph):
                earlier += paragraph
            else:
                found.append(paragraph)
    return found


def face(line: Line) -> str | None:
    """The name of its font, if all its words are in one."""
    names = Counter(word.font.name for word in line.words if word.text[0].isalpha())
    return next(iter(names)) if len(names) == 1 else None


def _on_page(lines: list[Line]) -> Iterator[Paragraph]:
    drops = [(a.y - b.y) / a.size for a, b in pairwise(lines) if 0.9 < (a.y - b.y) / a.size < 3]
    leading = median(drops) if drops else 1.2
    starts = [n for n in range(len(lines)) if not n or _breaks(lines, n, leading)]
    return (lines[start:end] for start, end in pairwise([*starts, len(lines)]))


def _opens(line: Line) -> bool:
    return bool(_BULLET.match(line.text) or _SPEAKER.match(line.text))


def _breaks(lines: list[Line], n: int, leading: float) -> bool:
    """Whether line `n` starts a paragraph."""
    before, line = lines[n - 1 : n + 1]
    drop = (before.y - line.y) / before.size
    if not same_size(before, line) or _opens(line) or not 0 < drop < 3:
        return True
    if len(before.cells) > 2 and len(line.cells) > 2 and not line.text[0].islower():
        return True  # Rows of something that was not made out as a table.
    spaced, closed = drop > 1.2 * leading, bool(CLOSED.search(before.text[-9:]))
    if line.text[0].islower() or before.text.endswith((",", "-")):
        return spaced and closed
    if spaced or (closed and _NAMED.match(line.text)):
        return True
    if before.bold and line.bold and not closed and face(before) == face(line):
        return False  # A heading wraps early.
    if (before.bold and not line.words[0].font.bold) or (line.bold and closed and not before.bold):
        return True
    if before.width < 8 * before.size:
        return True
    near = [o for o in lines[max(n - 4, 0) : n + 3] if abs(o.left - before.left) < 3 * before.size]
    room = max(other.right for other in near) - before.right
    # Typed text is ragged, so an open sentence needs more to end it.
    spare = 4 if closed or leading < 1.8 else 14
    return room > (len(line.words[0].text) + spare) * 0.6 * line.size  # The word would have fit.


def _continued(found: list[Paragraph], paragraph: Paragraph) -> Paragraph | None:
    """The paragraph that broke off at the foot of a column or page, if this one takes it up."""
    first = paragraph[0]
    for earlier in [] if CAPTION.match(first.text) else found[: -_INTERRUPTIONS - 1 : -1]:
        last = earlier[-1]
        if CAPTION.match(earlier[0].text) or not same_size(last, first) or len(last.words) < 4:
            continue
        pages = first.page.number - last.page.number
        lower = first.text[0].islower()
        turned = pages == 1 or (pages == 0 and first.left > last.right) or (lower and 0 < pages < 4)
        if not turned or _opens(first) or ((last.bold or first.bold) and not lower):
            return None
        full = last.width > 0.85 * max(line.width for line in earlier[-5:] + paragraph[:5])
        if not CLOSED.search(last.text[-9:]) and (lower or full):
            return earlier
        if not lower:
            return None
    return None


def pieces(lines: Paragraph, known: set[str]) -> list[str]:
    """Each line's text with what joins it to the next. `known` is the words of the whole file."""
    return [*(ended(a.text, b.text, known) for a, b in pairwise(lines)), lines[-1].text]


def ended(line: str, following: str, known: set[str]) -> str:
    if line.endswith("\u00ad"):
        return line[:-1]
    if not re.search(r"\w[-‐–—]$", line[-2:]):
        return f"{line} "
    head = re.search(r"[^\W\d]+(?=[-‐]$)", line[-40:])
    tail = re.match(r"[^\W\d]+", following)
    if not (head and tail) or (tail[0][0].isupper() and not head[0].isupper()):
        return line
    first, second = head[0].lower(), tail[0].lower()
    compound = first in _KEEPS_HYPHEN or f"{first}-{second}" in known
    compound |= all(len(half) > 5 and half in known for half in (first, second))
    compound = (
        compound or line[: -len(first) - 1].endswith("-") or following[tail.end() :][:1] == "-"
    )
    return line if compound and first + second not in known else line[:-1]
