"""Files that are not what their names say, told by their first bytes."""

import io
import re
import zipfile
from pathlib import Path

from dac.errors import DacError
from dac.text.suffixes import READERS

_POINTERS = {
    rb"version https://git-lfs": "a Git LFS pointer, not the file itself. Run `git lfs pull`.",
    rb"(?:\.\./)*\.git/annex/objects/|/annex/objects/": (
        "a git-annex pointer, not the file itself. Run `git annex get`."
    ),
}
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# Each kind has its name and its suffix.
_STARTS = {
    rb"%PDF-\d": ("a PDF", ".pdf"),
    rb"\x89PNG": ("a PNG image", ".png"),
    rb"\xff\xd8\xff": ("a JPEG image", ".jpg"),
    rb"\{\\rtf1": ("an RTF document", ".rtf"),
    rb"\x1f\x8b\x08": ("a gzip archive", ".gz"),
    rb"(?s)<\?xml.{0,600}<Workbook": ("an Excel 2003 XML workbook", ".xml"),
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)": ("a web page", ".html"),
}
_MEMBERS = {
    "word/document": ("a Word file", ".docx"),
    "ppt/presentation": ("a PowerPoint file", ".pptx"),
    "xl/workbook.bin": ("a binary Excel workbook", ".xlsb"),
    "xl/workbook": ("an Excel workbook", ".xlsx"),
}
_OPEN_DOCUMENTS = {
    b"opendocument.spreadsheet": ("an OpenDocument spreadsheet", ".ods"),
    b"opendocument.text": ("an OpenDocument text", ".odt"),
    b"opendocument.presentation": ("an OpenDocument presentation", ".odp"),
}
_STREAMS = {
    "WordDocument": ("a Word 97 file", ".doc"),
    "PowerPoint Document": ("a PowerPoint 97 file", ".ppt"),
    "__substg1.0": ("an Outlook message", ".msg"),
    "Workbook": ("an Excel 97 workbook", ".xls"),
}
_UNKNOWN = ("", "")


def refuse_misnamed(data: bytes, path: Path, reader: str) -> None:
    for start, fault in _POINTERS.items():
        if len(data) < 1024 and re.match(start, data):
            raise DacError(f"{path.name} is {fault}", "corrupt")
    if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise DacError(f"{path.name} is locked with a password. Save a copy without one.", "locked")
    kind, suffix = _kind(data, path)
    if not kind or READERS.get(suffix) == reader or (suffix, reader) == (".html", "text"):
        return
    if suffix == ".html":
        remedy = "Download it again, or rename it to end in .html."
    elif suffix in READERS:
        remedy = f"Rename it to end in {suffix}."
    else:
        remedy = "Unpack it." if suffix in (".zip", ".gz") else "Save it in a form that dac reads."
    raise DacError(f"{path.name} is {kind}, despite its name. {remedy}", "corrupt")


def _kind(data: bytes, path: Path) -> tuple[str, str]:
    if data.startswith(_ZIP):
        return _zipped(data)
    if data.startswith(_OLD_OFFICE):
        found = [kind for name, kind in _STREAMS.items() if name.encode("utf-16-le") in data]
        # A workbook may hold a document, and the other way round.
        return next((k for k in found if k[1] == path.suffix.lower()), [*found, _UNKNOWN][0])
    head = data[:1000]
    plain = path.suffix.lower() in (".xls", ".xlsx") and b"\t" in head and b"\0" not in head
    text = ("text with tabs between its cells", ".tsv") if plain else _UNKNOWN
    return next((kind for start, kind in _STARTS.items() if re.match(start, head)), text)


def _zipped(data: bytes) -> tuple[str, str]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return _UNKNOWN  # Its reader says that it is damaged.
    for member, kind in _MEMBERS.items():
        if any(name.startswith(member) for name in names):
            return kind
    opened = (kind for mark, kind in _OPEN_DOCUMENTS.items() if mark in data[:200])
    office = {"[Content_Types].xml", "mimetype"} & set(names)
    return next(opened, _UNKNOWN if office or len(names) < 2 else ("a zip archive", ".zip"))
