"""The works that a citation from Zotero, Mendeley, EndNote or Word itself stands for."""

import json
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from lxml import etree

CITATION = re.compile(
    r"\s*(?:ADDIN\s+(?:ZOTERO_(?:ITEM|CITATION)|CSL_CITATION|EN\.CITE(?!\.DATA))|CITATION\s)"
    r"|MENDELEY_CITATION"
)
_OWN = {"b": "http://schemas.openxmlformats.org/officeDocument/2006/bibliography"}


class Work(NamedTuple):
    description: str  # Such as "Moss, Lee 2019. The pier. doi:10.1000/182".
    page: int | None = None


def own_sources(document: Any) -> dict[str, str]:
    """The list of Word's References tab, by tag."""
    found = {}
    for relation in document.part.rels.values():
        if relation.reltype == RELATIONSHIP_TYPE.CUSTOM_XML and not relation.is_external:
            with suppress(etree.XMLSyntaxError):
                root: Any = parse_xml(relation.target_part.blob)
                for source in root.iterfind("b:Source", _OWN):
                    path = "b:Author/b:Author//b:Last | b:Author/b:Author/b:Corporate"
                    names = [name.text or "" for name in source.xpath(path, namespaces=_OWN)]
                    tag, *rest = (
                        source.findtext(f"b:{name}", "", _OWN)
                        for name in ("Tag", "Year", "Title", "DOI", "URL")
                    )
                    found[tag] = _described(names, *rest)
    return found


def works(code: str, data: str, own: dict[str, str]) -> list[Work]:
    """None if the field's data cannot be read. `data` is what EndNote stores beside the code."""
    try:
        if code.startswith("MENDELEY_CITATION"):
            found = _csl(b64decode(code.partition("_v3_")[2] + "==").decode())
        elif "EN.CITE" in code[:40]:
            found = _endnote(code if "<EndNote>" in code else b64decode(data).decode())
        elif code.lstrip().startswith("CITATION"):
            tags = re.findall(r"(?:CITATION|\\m)\s+(\S+)", code)
            found = (Work(own.get(tag, "")) for tag in tags)
        else:
            found = _csl(code)
        return [work for work in found if work.description]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, SyntaxError):
        return []


def _csl(code: str) -> Iterator[Work]:
    for item in json.JSONDecoder(strict=False).raw_decode(code, code.index("{"))[0][
        "citationItems"
    ]:
        data = item.get("itemData", {})
        people = data.get("author") or data.get("editor") or []
        names = [person.get("family") or person.get("literal", "") for person in people]
        year = re.search(r"\d{4}", str(data.get("issued")))
        details = (str(data.get(key) or "") for key in ("title", "DOI", "URL"))
        page = item.get("locator") if item.get("label", "page") == "page" else None
        yield Work(_described(names, year[0] if year else "", *details), _page(page))


def _endnote(code: str) -> Iterator[Work]:
    xml = code[code.index("<EndNote>") : code.rindex("</EndNote>")] + "</EndNote>"
    root: Any = parse_xml(xml)
    for cite in root.iterfind("Cite"):
        people = cite.findall("record/contributors/authors/author") or cite.findall("Author")
        names = ["".join(person.itertext()).split(",")[0] for person in people]
        paths = (
            "Year",
            "record/titles/title",
            "record/electronic-resource-num",
            ".//related-urls/url",
        )
        details = (cite.xpath(f"string({path})") for path in paths)
        yield Work(_described(names, *details), _page(cite.findtext("Pages")))


def _described(names: Iterable[str], year: str, title: str, doi: str, address: str) -> str:
    number = re.search(r"10\.\d{4,9}/\S+", doi)
    who = f"{', '.join([name for name in names if name][:6])} {year}".strip()
    parts = who, title.strip().rstrip("."), f"doi:{number[0]}" if number else address
    return " ".join(". ".join(filter(None, parts)).split())


def _page(locator: object) -> int | None:
    number = re.match(r"\D{0,5}([0-9]{1,5})\b", str(locator or ""))
    return int(number[1]) if number else None
