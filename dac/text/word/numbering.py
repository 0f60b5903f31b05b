"""The bullets and numbers that Word puts before paragraphs."""

import re
from collections import defaultdict
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from dac.text.numbering import numeral
from dac.text.word.runs import child, value

_KINDS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


class Numbering:
    """Ask in the order of the document: each answer counts one more item."""

    def __init__(self, document: Any) -> None:
        parts = (r for r in document.part.rels.values() if r.reltype == RELATIONSHIP_TYPE.NUMBERING)
        found = [element for relation in parts for element in relation.target_part.element]
        self._lists = {e.get(qn("w:numId")): e for e in found if e.tag == qn("w:num")}
        self._shapes = {
            e.get(qn("w:abstractNumId")): e for e in found if e.tag == qn("w:abstractNum")
        }
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)  # Lists of a shape count on.
        self._begun: set[tuple[str, int]] = set()

    def label(self, key: str, depth: int) -> str:
        if (own := self._lists.get(key)) is None:
            return "•"
        shape = value(own, "w:abstractNumId") or "0"
        counts, level = self._counts[shape], self._level(own, shape, depth)
        restart = self._override(own, depth, "w:startOverride")
        if restart is not None and (key, depth) not in self._begun:
            counts[depth] = _whole(restart.get(qn("w:val"))) - 1
        self._begun.add((key, depth))
        counts[depth] = counts.get(depth, _start(level) - 1) + 1
        for deeper in [n for n in counts if n > depth]:
            del counts[deeper]
        if level is None or value(level, "w:numFmt") == "bullet":
            return "•" if level is None or value(level, "w:lvlText").strip() else ""

        def number(match: re.Match[str]) -> str:
            outer = self._level(own, shape, at := int(match[1]) - 1)
            kind = "" if outer is None else value(outer, "w:numFmt")
            return numeral(counts.get(at, _start(outer)), _KINDS.get(kind, "1"))

        return re.sub(r"%([1-9])", number, value(level, "w:lvlText")[:100]).strip()

    def _level(self, own: Any, shape: str, depth: int) -> Any:
        if (changed := self._override(own, depth, "w:lvl")) is not None:
            return changed
        found = self._shapes.get(shape)
        return None if found is None else found.find(f"{qn('w:lvl')}[@{qn('w:ilvl')}='{depth}']")

    def _override(self, own: Any, depth: int, tag: str) -> Any:
        found = own.find(f"{qn('w:lvlOverride')}[@{qn('w:ilvl')}='{depth}']")
        return None if found is None else child(found, tag)


def _start(level: Any) -> int:
    start = None if level is None else child(level, "w:start")
    return 1 if start is None else _whole(start.get(qn("w:val")))


def _whole(setting: str | None) -> int:
    return int(setting) if setting and re.fullmatch(r"[0-9]{1,5}", setting) else 1
