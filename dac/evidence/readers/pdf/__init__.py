"""PDF, located by page."""

import re
from pathlib import Path
from typing import Any

import pypdfium2

from dac.errors import DacError
from dac.evidence.readers.pdf.document import Document
from dac.evidence.readers.pdf.page import Page
from dac.evidence.readers.pdf.rules import page_strokes
from dac.evidence.readers.pdf.words import page_words
from dac.evidence.source import Content

SUFFIXES = ".pdf"

_STAMP = 100  # A scan may carry this many characters of real text: a stamp or a page number.
# What programs put in the metadata when nobody has.
_NO_TITLE = re.compile(r"\.\w{2,4}$|^Microsoft |^untitled|^\S*$|^PowerPoint ", re.I)
_NO_AUTHOR = re.compile(r"@|^\S*$")


def read(data: bytes, path: Path) -> Content:
    scanned = []
    with _open(data, path) as file:
        length, stated = len(file), file.get_metadata_dict()
        document = Document(length)
        for number, page in enumerate(file, 1):
            words = page_words(page)
            if _is_unreadable(page, " ".join(word.text for word in words)):
                scanned.append(number)
            else:
                sheet = Page(number, page.get_bbox(), page.get_rotation())
                document.add(sheet, words, page_strokes(page))
            page.close()
    content = document.content()
    if not content.units:
        raise DacError(f"{path.name} has no text layer. Run OCR on it first.", "no-text-layer")
    if not _NO_TITLE.search(title := stated["Title"].strip()):
        content.title = title
    if not _NO_AUTHOR.search(authors := stated["Author"].strip()):
        content.authors = authors
    if scanned:
        more = f" and {len(scanned) - 10} more" if len(scanned) > 10 else ""
        listed = f"page{'s' * (len(scanned) > 1)} {', '.join(map(str, scanned[:10]))}{more}"
        message = f"{path.name} has no text layer on {listed}. Run OCR on it first."
        if length > 4 and set(scanned) <= {1, length}:  # Most likely its covers.
            content.warnings.append(message)
        else:
            content.errors.append(("no-text-layer", message))
    return content


def _open(data: bytes, path: Path) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            message = f"{path.name} is locked with a password. Save a copy without one."
            raise DacError(message, "locked") from error
        message = f"{path.name} is damaged, or is not a PDF. Download or save it again."
        raise DacError(message, "corrupt") from error


def _is_unreadable(page: Any, text: str) -> bool:
    """Whether the page is a picture, or its fonts do not say what their characters are."""
    if len(text) > _STAMP:
        return len(re.findall(r"[\ufffd\ue000-\uf8ff]", text)) > len(text) / 3
    images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    boxes = (image.get_bounds() for image in images)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > page.get_width() * page.get_height() / 2)
