"""Which paragraphs are headings, and what stands under each. A wrong one is worse than none."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from dac.evidence.readers.pdf.paragraphs import CAPTION, Paragraph, face

_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4})\.? +(?=[A-Z])")
_NOT_A_HEADING = re.compile(r"[.,;]$|[=@]|https?:|: .*\d|\d[.,]\d+ \d|(?i:continued)")
_BACK_MATTER = re.compile(r"references|bibliography|works cited|literature cited", re.I)


class _Style(NamedTuple):
    size: float
    capitals: bool
    bold: bool
    font: str
    depth: int  # Of its number: 2 for "3.1".


class _Heading(NamedTuple):
    text: str
    rank: tuple[float, ...]


def title(paragraphs: list[Paragraph]) -> Paragraph:
    """The largest words of the first page, if they stand out and nothing later is as large."""
    worded = [p for p in paragraphs if re.search(r"[^\W\d]{3}", p[0].text)]
    first = [p for p in worded if p[0].page.number == 1 and 1 < len(_text(p).split()) < 45]
    if not first:
        return []
    largest = max(first, key=lambda p: p[0].size)
    rivals = sum(abs(p[0].size - largest[0].size) < 0.3 for p in worded)
    return largest if largest[0].size > 1.15 * _body(paragraphs)[0] and rivals < 3 else []


def headings(
    paragraphs: list[Paragraph], texts: list[str], sections: dict[int, str]
) -> Iterator[tuple[str, ...]]:
    """For each paragraph, the headings it stands under. A heading stands under itself."""
    body = _body(paragraphs)
    styles = _heading_styles(paragraphs, body)
    # Of two styles that look equally grand, the one met first is the outer.
    order = {style: -n for n, style in enumerate(dict.fromkeys(filter(None, styles)))}
    main = _over_main_text(paragraphs, styles, body)
    stack: list[_Heading] = []
    aside: list[_Heading] = []  # The headings of a box end where the main text resumes.
    section, page, previous = "", 0, body
    for paragraph, text, style in zip(paragraphs, texts, styles, strict=True):
        if (here := sections.get(paragraph[0].page.number, "")) != section:
            stack, section = (stack if not section else []), here
        resumes = _is_prose(paragraph) and _look(paragraph) == body
        if style in main or resumes or paragraph[0].page.number > page + 1:
            aside = []
        if style:
            opened = stack if style in main or _BACK_MATTER.fullmatch(text) else aside
            rank = (style.size, -style.depth, style.capitals, style.bold, order[style])
            while opened and (opened[-1].rank <= rank or _BACK_MATTER.fullmatch(opened[-1].text)):
                opened.pop()
            if _BACK_MATTER.fullmatch(text) and style not in main:
                stack.clear()
                aside.clear()
            opened.append(_Heading(text, rank))
            page = paragraph[0].page.number
        elif resumes and stack and _BACK_MATTER.fullmatch(stack[-1].text) and previous != body:
            stack.pop()  # The list was in smaller type, and this is no part of it.
        previous = body if style else _look(paragraph) if _is_prose(paragraph) else previous
        yield tuple(dict.fromkeys(filter(None, [section, *(h.text for h in aside or stack)])))


def _over_main_text(
    paragraphs: list[Paragraph], styles: list[_Style | None], body: tuple[float, str]
) -> set[_Style]:
    """The styles that head the main text, and not only boxes."""
    found, waiting = set[_Style](), list[_Style]()
    for paragraph, style in zip(paragraphs, styles, strict=True):
        if style:
            waiting.append(style)
        elif _is_prose(paragraph):
            found.update(waiting if _look(paragraph) == body else [])
            waiting = []
    return found


def _text(paragraph: Paragraph) -> str:
    return " ".join(line.text for line in paragraph)


def _look(paragraph: Paragraph) -> tuple[float, str]:
    looks = Counter((round(line.size * 2) / 2, line.font.name) for line in paragraph)
    return looks.most_common(1)[0][0]


def _body(paragraphs: list[Paragraph]) -> tuple[float, str]:
    """The size and font of the main text. Notes and references may outweigh it, in smaller type."""
    amounts = Counter[tuple[float, str]]()
    for paragraph in list(filter(_is_prose, paragraphs)) or paragraphs:
        amounts[_look(paragraph)] += len(_text(paragraph))
    most = max(amounts.values(), default=0)
    return max((look for look, amount in amounts.items() if amount > most / 2), default=(10, ""))


def _is_prose(paragraph: Paragraph) -> bool:
    text = _text(paragraph)
    sentence = text.count(" ") > 14 or (text.count(" ") > 3 and text.endswith("."))
    return sentence and not CAPTION.match(text)


def _heading_styles(paragraphs: list[Paragraph], body: tuple[float, str]) -> list[_Style | None]:
    """A style is for headings if, as often as not, prose comes directly under it."""
    own = title(paragraphs)
    styles = [None if p is own else _style(p, body) for p in paragraphs]
    for n, paragraph in enumerate(paragraphs[:-1]):
        if CAPTION.fullmatch(_text(paragraph)):  # Its words are on the next line.
            styles[n + 1] = None
        elif not paragraph[0].bold and _look(paragraph) == _look(paragraphs[n + 1]) != body:
            styles[n] = styles[n] if paragraph[0].size > body[0] else None  # Merely small print.
    leads = [False] * len(paragraphs)
    for n in reversed(range(len(paragraphs) - 1)):
        last, below = paragraphs[n][-1], paragraphs[n + 1][0]
        near = last.page != below.page or 0 < last.y - below.y < 5 * last.size
        if styles[n] and near and below.size < last.size + 1.1:
            inner = styles[n + 1] not in (None, styles[n]) and leads[n + 1]
            leads[n] = inner or (not styles[n + 1] and _is_prose(paragraphs[n + 1]))
    uses = Counter(styles)
    led = Counter(style for style, lead in zip(styles, leads, strict=True) if lead)

    def holds(style: _Style, paragraph: Paragraph, lead: bool) -> bool:
        if _BACK_MATTER.fullmatch(_text(paragraph)):
            return True
        # What stands out only once on the first page is a subtitle, a date or an author.
        later = paragraph[0].page.number > 1 or paragraphs[-1][0].page.number == 1
        big = style.size >= body[0]
        often = led[style] > 1 or (later and (style.bold or style.size > body[0]))
        return often and led[style] * 2.5 >= uses[style] and (lead or led[style] > 2 or big)

    found = zip(styles, paragraphs, leads, strict=True)
    return [style if style and holds(style, p, lead) else None for style, p, lead in found]


def _style(paragraph: Paragraph, body: tuple[float, str]) -> _Style | None:
    """How it is set, if it is short and stands out."""
    text, first = _text(paragraph), paragraph[0]
    if len(paragraph) > 4 or len(text) > 160 or len(first.cells) > 2 or CAPTION.match(text):
        return None
    if _NOT_A_HEADING.search(text) or not text[0].isalnum() or text[0].islower():
        return None
    if sum(map(str.isalpha, text)) < max(3, len(text) / 2):
        return None
    (size, font), number = _look(paragraph), _NUMBER.match(text)
    bold, capitals = all(line.bold for line in paragraph), text.isupper()
    distinct = bold or (face(first) not in (None, body[1]) and not text.endswith(":"))
    plain = (capitals and ":" not in text) or _BACK_MATTER.fullmatch(text)
    if size > 1.12 * body[0] or (size > 0.78 * body[0] and (distinct or plain)):
        depth = number[1].count(".") + 1 if number else 1
        return _Style(size, capitals, bold, font, depth)
    return None
