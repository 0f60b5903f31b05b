"""Opening the packages that Word accepts and python-docx does not."""

import io
import posixpath
import re
import zipfile
from typing import Any

import docx
from docx.oxml import parse_xml
from lxml import etree

from dac.text.files import office_file

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


def open_document(data: bytes, name: str) -> tuple[Any, bool]:
    """The document, and whether it was saved as Strict Open XML."""
    file = office_file(data, name)
    with zipfile.ZipFile(file) as archive:
        names = set(archive.namelist())
        strict = "_rels/.rels" in names and bool(_STRICT.search(archive.read("_rels/.rels")))
        lists = (part for part in names if part.endswith(".rels"))
        mended = {part: xml for part in lists if (xml := _mended(part, archive.read(part), names))}
        if strict or mended:
            with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
                for part in sorted(names):
                    content = mended.get(part) or archive.read(part)
                    if strict and part.endswith((".xml", ".rels")):
                        content = _transitional(content)
                    copy.writestr(part, content)
    return docx.Document(file), strict


def _transitional(xml: bytes) -> bytes:
    """The two forms of the standard name the same elements in different namespaces."""
    return _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", xml)


def _mended(part: str, xml: bytes, names: set[str]) -> bytes | None:
    """The list with each target that is missing, such as a lost picture's NULL, made external."""
    relations, folder = parse_xml(xml), posixpath.dirname(posixpath.dirname(f"/{part}"))
    lost = [
        relation
        for relation in relations.iterfind("*")
        if relation.get("TargetMode") != "External"
        and posixpath.normpath(posixpath.join(folder, relation.get("Target", "")))[1:] not in names
    ]
    for relation in lost:
        if re.search(r"/(?:officeDocument|footnotes|endnotes)$", relation.get("Type", "")):
            raise ValueError(f"its part {relation.get('Target')} is missing")
        if re.search(r"/(?:styles|comments|numbering|core-properties)$", relation.get("Type", "")):
            relations.remove(relation)  # python-docx supplies these itself.
        else:
            relation.set("TargetMode", "External")
    return etree.tostring(relations) if lost else None
