"""What the files of Word, Excel and PowerPoint have in common."""

import io
import re
import zipfile
from xml.etree import ElementTree

from dac.text.files import office_file

_CORE = "docProps/core.xml"
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


def package(data: bytes, name: str) -> io.BytesIO:
    """The file, with the namespaces of Strict Open XML changed to those that libraries know."""
    with zipfile.ZipFile(office_file(data, name)) as archive:
        if not _STRICT.search(archive.read("_rels/.rels")):
            return io.BytesIO(data)
        usual = io.BytesIO()
        with zipfile.ZipFile(usual, "w") as copy:
            for member in archive.namelist():
                part = archive.read(member)
                if member.endswith((".xml", ".rels")):
                    part = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
                copy.writestr(member, part)
    return usual


def title_and_authors(data: bytes) -> tuple[str, str]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _CORE not in archive.namelist():
            return "", ""
        core = ElementTree.fromstring(archive.read(_CORE))
    return core.findtext("{*}title", "").strip(), core.findtext("{*}creator", "").strip()
