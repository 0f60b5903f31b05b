"""From the characters of a PDF page to its words, in the order they are drawn."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median_low, mode
from typing import Any

from pypdfium2 import raw

from dac.evidence.readers.pdf.page import Font, Word, turned
from dac.text.prose import raised

_BOLD = re.compile(r"bold|black|heavy|demi|medi|\.BI?$|-Bd|-Md|^CMB|^SFBX", re.I)
_SUBSET = re.compile(r"^[A-Z]{6}\+|\+\w\w$")
# TeX's bitmap fonts do not say what their characters are. PDFium gives \x02 for a last hyphen.
_TEX = dict(zip(b"\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄ", strict=True))
_TEX |= dict(zip(b"\x10\x11\x15\x16", "“”–—", strict=True))
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_MARKS = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_LIGATURES = {"i": "fi", "l": "fl", "f": "f\ufffd", "t": "\ufffdt", "h": "\ufffdh"}


@dataclass(eq=False, slots=True)
class _Letter(Word):
    spaced: bool = False
    drawn: int = 0  # The text object that drew it.


def page_words(page: Any) -> list[Word]:
    letters, shown = _once(_letters(page)), page.get_rotation()
    # PDFium orders text as the page is shown, which can reverse lines that are shown sideways.
    upright = mode([letter.angle for letter in letters] or [shown])
    if upright != shown and upright % 90 == 0:
        page.set_rotation(upright)
        letters = _once(_letters(page))
        page.set_rotation(shown)
    _restore_ligatures(letters)
    return [_word(word) for line in _lines(letters) for word in _divided(_in_order(line))]


def _letters(page: Any) -> Iterator[_Letter]:
    text_page = page.get_textpage()
    handle, (left, bottom, right, top) = text_page.raw, page.get_bbox()
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    spaced, last, size, font, angle = False, -1, 10.0, Font(), 0
    for n in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, n)
        text = chr(code) if 0 < code < 0xFFFE or 0xFFFF < code < 0x110000 else "\ufffd"
        if text in " \t\r\n\xa0\u200b\ufeff" or "\u2000" <= text <= "\u200a":
            spaced = True
            continue
        drawn = int.from_bytes(bytes(raw.FPDFText_GetTextObject(handle, n)))
        if drawn != last:
            last, (size, font, angle) = drawn, _style(handle, n)
        raw.FPDFText_GetCharOrigin(handle, n, x, y)
        raw.FPDFText_GetLooseCharBox(handle, n, box)
        if left - size <= x.value <= right and bottom - size <= y.value <= top:
            start, baseline = turned(x.value, y.value, angle)
            end = box.right
            if angle:
                xs, ys = (box.left, box.right), (box.bottom, box.top)
                end = max(turned(a, b, angle)[0] for a in xs for b in ys)
            text = "-" if code == 2 else text
            yield _Letter(text, start, end, baseline, size, font, angle, spaced, drawn)
        spaced = False


def _style(handle: Any, n: int) -> tuple[float, Font, int]:
    matrix, buffer = raw.FS_MATRIX(), ctypes.create_string_buffer(200)
    raw.FPDFText_GetMatrix(handle, n, matrix)
    raw.FPDFText_GetFontInfo(handle, n, buffer, len(buffer), None)
    name = _SUBSET.sub("", buffer.value.decode("latin-1"))
    size = raw.FPDFText_GetFontSize(handle, n)
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a))) + 180 * (size < 0)
    if abs(angle - 90 * round(angle / 90)) < 8:  # A scan's text layer is a little askew.
        angle = 90 * round(angle / 90)
    size = abs(size) * math.hypot(matrix.c, matrix.d)
    bold = bool(_BOLD.search(name)) or raw.FPDFText_GetFontWeight(handle, n) >= 700
    # A bitmap font does not know its size.
    return size if size > 1.5 else 10, Font(name, bold), angle % 360


def _once(letters: Iterator[_Letter]) -> list[_Letter]:
    """Text is drawn twice over for a shadow, for bold, or at the edge of a printer's band."""
    seen: dict[tuple[str, int, int], _Letter] = {}
    kept = []
    for letter in letters:
        x, y = int(letter.left // 2), int(letter.y // 2)
        near = (seen.get((letter.text, x + a, y + b)) for a in (0, -1, 1) for b in (0, -1, 1))
        if not any(
            other.drawn != letter.drawn
            and abs(other.left - letter.left) < min(0.4 * letter.width, 0.12 * letter.size)
            and abs(other.y - letter.y) < 0.12 * letter.size
            for other in near
            if other
        ):
            seen[letter.text, x, y] = letter
            kept.append(letter)
    return kept


def _restore_ligatures(letters: list[_Letter]) -> None:
    """Some fonts name only one letter of "fi". It shows in being far too wide for that letter."""
    alike: dict[tuple[str, Font], list[_Letter]] = defaultdict(list)
    for before, letter, after in zip(letters, letters[1:], letters[2:], strict=False):
        alone = min(letter.left - before.left, after.left - letter.left, key=abs)
        if letter.text in _LIGATURES and abs(alone) > 0.1 * letter.size:
            alike[letter.text, letter.font].append(letter)
    for (text, _), found in alike.items():
        usual = median_low(letter.width / letter.size for letter in found)
        for letter in found:
            if letter.width / letter.size > max(1.55 * usual, usual + 0.2):
                letter.text = _LIGATURES[text]


def _lines(letters: list[_Letter]) -> Iterator[list[_Letter]]:
    start = 0
    for n, (a, b) in enumerate(pairwise(letters), 1):
        if a.angle != b.angle or abs(a.y - b.y) > 0.6 * max(a.size, b.size):
            yield letters[start:n]
            start = n
    if letters:
        yield letters[start:]


def _in_order(line: list[_Letter]) -> list[_Letter]:
    """Letters drawn out of turn are put in their places, unless they would then collide."""
    if all(b.left > a.left - 0.15 * a.size for a, b in pairwise(line)) or _is_leftward(line):
        return line
    ordered = sorted(line, key=lambda letter: letter.left)
    pairs = [(a, b) for a, b in pairwise(ordered) if a.drawn != b.drawn]
    if sum(b.left < a.left + a.width / 2 for a, b in pairs) > 1:
        return line
    for a, b in pairwise(ordered):
        b.spaced = b.left - a.right > 0.12 * b.size
    return ordered


def _is_leftward(letters: list[_Letter]) -> bool:
    return any(unicodedata.bidirectional(letter.text[0]) in ("R", "AL") for letter in letters)


def _divided(line: list[_Letter]) -> Iterator[list[_Letter]]:
    start = 0
    for n, (a, b) in enumerate(pairwise(line), 1):
        size = max(a.size, b.size)
        gap = b.left - a.right
        # PDFium also puts a space where the baseline moves, and between digits set loosely.
        close = gap < 0.08 * size and (abs(a.y - b.y) > 0.1 * size or (a.text + b.text).isdigit())
        if (b.spaced and not close) or gap > 0.3 * size or b.right < a.left - size:
            yield line[start:n]
            start = n
    yield line[start:]


def _word(letters: list[_Letter]) -> Word:
    size = max(letter.size for letter in letters)
    main = min((c for c in letters if c.size > 0.9 * size), key=lambda letter: letter.y)
    text = ""
    for high, group in groupby(letters, lambda letter: letter.y - main.y > 0.2 * size):
        piece = "".join(letter.text for letter in group)
        text += _raised(piece, text) if high else piece
    left, right = min(c.left for c in letters), max(c.right for c in letters)
    font = next((c for c in letters if c.text.isalnum()), main).font
    return Word(_tidied(text, not font.name), left, right, main.y, size, font, main.angle)


def _raised(text: str, before: str) -> str:
    """A power reads as 10^6. After a year, a decimal or a large figure it is a footnote's mark."""
    if re.fullmatch(r"[a-z](,[a-z])*", text):
        return text.translate(_MARKS)
    return raised(text, before if re.search(r"(?<![\d.,])(10|\d)$", before[-4:]) else "")


def _tidied(text: str, nameless: bool) -> str:
    if text.isascii() and text.isprintable():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # In any font, a control code among small letters is where TeX keeps a ligature.
    if nameless or re.search(r"[a-z]", text):
        text = text.translate(_TEX)
    text = re.sub(r"[ﬀ-ﬆ]", lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = re.sub(r"([´¨ˆ˜ˇ])([^\W\d])", lambda m: m[2].replace("ı", "i") + _ACCENTS[m[1]], text)
    text = re.sub(r"(?<=[^\W\d])[\ue000-\uf8ff]|[\ue000-\uefff](?=[a-z])", "\ufffd", text)
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", unicodedata.normalize("NFC", text))
