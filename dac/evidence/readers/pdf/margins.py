"""What is printed on a page but is no part of what it says: line numbers, heads and contents."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

from dac.evidence.readers.pdf.lines import Line, levels, runs
from dac.evidence.readers.pdf.page import Run, Word

CLOSED = re.compile(r"[.!?:][\"'”’)\]]{0,3}[⁰¹²³⁴-⁹,*†‡§¶]{0,6}$")
_CONTENTS = re.compile(
    r"(table of )?contents|(list of )?(tables|figures)|c o n t e n t s|i n d e x|index", re.I
)
_ENTRY = re.compile(r"(\D)[ .]*?(\.{4,}|(?: \.){4,})? ?(\d{1,4}|\b[ivx]{1,5})$")
_OPINION = re.compile(r", (dissenting|concurring)\b|^Opinion of |^Per Curiam$|^Syllabus$")


class LineNumbers:
    """Takes them from one page after another, and remembers in which margins they stood."""

    def __init__(self) -> None:
        self._margins: set[int] = set()

    def without(self, words: list[Word]) -> list[Word]:
        # A transcript ends with an index of its words, by page and line.
        places = sum(bool(re.fullmatch(r"\d+:\d\d?(,\d\d?)*,?", word.text)) for word in words)
        if self._margins and places > max(len(words) / 4, 20):
            return []
        numbers = [w for w in words if w.text.isdecimal() and len(w.text) < 5]
        for column in _columns(numbers):
            if self._number_lines(column, words):
                self._margins.add(round(column[-1].right / 8))
                gone = set(column)
                words = [word for word in words if word not in gone]
        return words

    def _number_lines(self, column: list[Word], words: list[Word]) -> bool:
        first, last, own = column[0], column[-1], set(column)
        beside = [w for w in words if last.y - 3 < w.y < first.y + 3 and w not in own]
        left, right = min(w.left for w in column), max(w.right for w in column)
        if min(sum(w.left < right for w in beside), sum(w.right > left for w in beside)) > 2:
            return False  # They are in no margin.
        lines = levels(runs(beside))
        count = int(last.text) - int(first.text) + 1
        if len(lines) > 1.3 * count + 1 or sum(len(line) > 2 for line in lines) > len(lines) / 2:
            return False  # They number paragraphs, or the rows of a table.
        if round(last.right / 8) in self._margins:
            return True
        wrapped = sum(line[0].text[0].islower() for line in lines)
        sentences = sum(len(line[0].words) > 5 for line in lines)
        figures = sum(len(line) > 1 and line[-1].text[-1] in "0123456789%" for line in lines)
        prose = (wrapped >= len(lines) / 5 and sentences >= len(lines) / 3) or (
            sentences > 0.7 * len(lines) and not 1900 < int(first.text) < 2100
        )
        blank = len(lines) < len(column) - 1 and len(column) >= 20 and first.text == "1"
        return len(column) >= 4 and bool(lines) and figures < len(lines) / 3 and (prose or blank)


def _columns(numbers: list[Word]) -> Iterator[list[Word]]:
    """Numbers under one another that count up by one or by five."""
    found: list[list[Word]] = []
    ending: dict[int, list[list[Word]]] = defaultdict(list)
    for word in sorted(numbers, key=lambda word: -word.y):
        value = int(word.text)
        for column in ending[value - 1][-9:] + (ending[value - 5][-9:] if value % 5 == 0 else []):
            last = column[-1]
            aligned = min(abs(last.left - word.left), abs(last.right - word.right)) < word.size / 2
            if aligned and last.y > word.y and int(last.text) < value:
                break
        else:
            found.append(column := [])
        column.append(word)
        ending[value].append(column)
    return (column for column in found if len(column) > 2)


def contents(lines: list[Line], pages: int) -> set[Word]:
    """The words of a list of contents: entries that end in page numbers, which go up."""
    entries = []
    for line in lines:
        match = _ENTRY.search(line.text[-60:])
        apart = len(line.cells) in (2, 3) and match and line.cells[-1].text == match[3]
        figures = sum(not re.search(r"[^\W\d]", cell.text) for cell in line.cells[1:-1])
        if match and (match[2] or apart) and not figures:
            entries.append((line, int(match[3]) if match[3].isdecimal() else 0))
    titles = [line for line in lines if _CONTENTS.fullmatch(line.text)]
    numbers = [number for _, number in entries]
    if len(entries) < 3 or sum(a > b for a, b in pairwise(numbers)) > len(entries) / 6:
        return set()
    if not titles and (len(entries) < 8 or max(numbers) > pages):
        return set()
    first, last = lines.index(entries[0][0]), lines.index(entries[-1][0])
    listed = lines[first : last + 1]
    if len(listed) > 4 * len(entries):
        listed = [line for line, _ in entries]
    return {word for line in [*titles, *listed] for word in line.words}


def running_heads(pages: list[list[Line]]) -> dict[Line, None]:
    """Lines apart at the top or foot that recur from page to page, or hold the page's number."""
    alike: dict[tuple[Any, ...], list[Line]] = defaultdict(list)  # First, how many pages it takes.
    edges = [line for page in pages for line in dict.fromkeys(_edges(page))]
    for line in edges:
        text, height = line.text[:200], round(line.y / 4)
        # What reads like prose must recur more often, since prose may repeat by chance.
        wrapped, closed = text[0].islower() and text.count(" ") > 3, bool(CLOSED.search(text))
        alike[2 + wrapped, height, text].append(line)
        if wrapped or len(line.cells) > 3:
            continue
        for number in re.finditer(r"(?<![\d.,])\d{1,4}(?![\d.,%])", text):
            shift = int(number[0]) - line.page.number
            rest = text[: number.start()] + text[number.end() :]
            if not closed or (abs(shift) < 2 and not number.start()):
                alike[2 + closed, height, shift, rest].append(line)
            at_edge = number[0] in (line.cells[0].text, line.cells[-1].text)
            if at_edge and abs(shift) < 1500 and not closed:
                alike[2, shift].append(line)  # A chapter's first page has it elsewhere.
    recurring = (
        lines for key, lines in alike.items() if len({n.page.number for n in lines}) >= key[0]
    )
    heads = {line for lines in recurring for line in lines}
    heads.update(line for line in edges if line.text.strip("-–— ") == str(line.page.number))
    return {line: None for page in pages for line in page if line in heads}


def sections(heads: dict[Line, None]) -> dict[int, str]:
    """By page, the head that says whose opinion this is, or which chapter."""
    named = {line.page.number: line.text for line in heads if _OPINION.search(line.text)}
    if named:
        return named
    by_height: dict[int, list[Line]] = defaultdict(list)
    for line in heads:
        if line.y > line.page.bounds[3] * 0.7 and not re.search(r"\d{4}|^\d|\d$", line.text):
            by_height[round(line.y / 4)].append(line)
    for lines in by_height.values():
        # Heads that take turns name the book and the author. Those that follow on name chapters.
        spells = [text for text, _ in groupby(line.text for line in lines)]
        if len(spells) == len(set(spells)) > 1:
            return {line.page.number: line.text for line in lines}
    return {}


def _edges(page: list[Line]) -> Iterator[Line]:
    angle = max(page, key=lambda line: len(line.text)).angle if page else 0
    yield from (line for line in page if line.angle != angle)
    downwards = sorted((line for line in page if line.angle == angle), key=lambda line: -line.y)
    if len(downwards) < 4:  # The rest of the page may be a table.
        yield from (line for line in downwards if not CLOSED.search(line.text))
    for lines in (downwards[:5], downwards[:-6:-1]):
        gaps = [n for n, (a, b) in enumerate(pairwise(lines), 1) if _apart(a, b)]
        if gaps:
            yield from lines[: gaps[0]]
        if gaps[:2] == [1, 2] and len(lines[1].words) < 9 and not CLOSED.search(lines[1].text):
            yield lines[1]


def _apart(a: Run, b: Run) -> bool:
    return abs(a.y - b.y) > 1.7 * min(a.size, b.size)
