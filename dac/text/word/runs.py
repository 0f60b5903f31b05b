"""What a run prints, and how it looks once its styles are applied."""

import re
from collections.abc import Iterator
from typing import Any

from docx.oxml.ns import qn

from dac.text.word import symbols

OBJECT = "\ufffc"  # Stands for an embedded object, such as an equation from MathType.

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_GONE = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), qn("w:rPr"), _FALLBACK}
_CHARACTERS = {qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:br"): " ", qn("w:cr"): " "}
_CHARACTERS |= {qn("w:noBreakHyphen"): "-", qn("w:object"): OBJECT}
_TEXT, _SIGN, _RUBY, _VALUE = qn("w:t"), qn("w:sym"), qn("w:ruby"), qn("w:val")
_CONTROL, _LOOK, _FONTS = qn("w:sdt"), qn("w:rPr"), qn("w:rFonts")
_UNSEEN = [qn("w:vanish"), qn("w:strike"), qn("w:dstrike")]
_STYLE, _ALIGNMENT = qn("w:rStyle"), qn("w:vertAlign")

Look = dict[str, str]  # The value of each property, by its tag. Fonts are by their attribute.


def child(element: Any, *path: str) -> Any:
    return element.find("/".join(map(qn, path)))


def value(element: Any, *path: str) -> str:
    """A property's value: empty if it is absent or switched off."""
    found = child(element, *path)
    return "" if found is None else _setting(found)


def _setting(element: Any) -> str:
    setting = element.get(_VALUE, "on")
    return "" if setting in ("0", "false", "off") else str(setting)


def is_gone(element: Any) -> bool:
    """Deleted, a second copy for older programs, or a content control's "Click here"."""
    if element.tag == _CONTROL:
        return bool(value(element, "w:sdtPr", "w:showingPlcHdr"))
    return element.tag in _GONE


def inside(element: Any, *tags: str) -> Iterator[Any]:
    """The outermost descendants of these kinds that a reader sees."""
    for part in element:
        if is_gone(part):
            continue
        if part.tag in tags:
            yield part
        else:
            yield from inside(part, *tags)


def piece(element: Any) -> str:
    """The text of one child of a run."""
    if element.tag == _TEXT:
        return element.text or ""
    if element.tag == _SIGN:
        code = element.get(qn("w:char"), "")
        number = int(code, 16) if re.fullmatch(r"[0-9A-Fa-f]{1,4}", code) else 0
        return symbols.sign(number, element.get(qn("w:font"), ""))
    if element.tag == _RUBY:
        return "".join(map(piece, element.iterfind(f"{qn('w:rubyBase')}//{_TEXT}")))
    return _CHARACTERS.get(element.tag, "")


def shown(element: Any, look: Look) -> str:
    """The same, as that run shows it."""
    if is_unseen(look):
        return ""
    text, font = piece(element), look.get(qn("w:ascii"), "")
    if element.tag != _TEXT:
        return text
    if symbols.is_symbolic(font):
        return re.sub(r"[!-~\uf020-\uf0ff]", lambda c: symbols.sign(ord(c[0]), font), text)
    # Text that was pasted or restyled keeps the Symbol font's codes, and loses the font.
    return re.sub(r"[\uf020-\uf0ff]", lambda c: symbols.sign(ord(c[0]), "Symbol"), text)


def is_unseen(look: Look) -> bool:
    return any(look.get(tag) for tag in _UNSEEN)


def is_raised(look: Look) -> bool:
    return look.get(_ALIGNMENT) == "superscript"


class Styles:
    def __init__(self, document: Any) -> None:
        styles = document.styles.element.iterfind(qn("w:style"))
        self._styles = {style.get(qn("w:styleId")): style for style in styles}
        self._looks: dict[str, Look] = {}

    def name(self, key: str) -> str:
        return value(self._styles[key], "w:name").lower() if key in self._styles else ""

    def setting(self, paragraph: Any, *path: str) -> str | None:
        """A property of a paragraph: its own, or else that of its styles."""
        for owner in paragraph, *self._chain(value(paragraph, "w:pPr", "w:pStyle")):
            if (found := child(owner, "w:pPr", *path)) is not None:
                return str(found.get(_VALUE, ""))
        return None

    def look(self, run: Any, paragraph_style: str = "") -> Look:
        own = _look(run)
        return self._of_style(paragraph_style) | self._of_style(own.get(_STYLE, "")) | own

    def _of_style(self, key: str) -> Look:
        if key not in self._looks:
            looks = map(_look, reversed(self._chain(key)))
            self._looks[key] = {tag: setting for look in looks for tag, setting in look.items()}
        return self._looks[key]

    def _chain(self, key: str) -> list[Any]:
        """A style, and those that it is based on."""
        chain: list[Any] = []
        while key in self._styles and len(chain) < 20:
            chain.append(self._styles[key])
            key = value(chain[-1], "w:basedOn")
        return chain


def _look(owner: Any) -> Look:
    look: Look = {}
    for setting in owner.iterfind(f"{_LOOK}/*"):
        look |= setting.attrib if setting.tag == _FONTS else {setting.tag: _setting(setting)}
    return look
