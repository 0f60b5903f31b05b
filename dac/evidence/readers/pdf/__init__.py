"""PDF, located by page."""

import re
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from dac.errors import DacError
from dac.evidence import ocr
from dac.evidence.readers.pdf import scans
from dac.evidence.readers.pdf.document import Document
from dac.evidence.readers.pdf.page import Page
from dac.evidence.readers.pdf.rules import page_strokes
from dac.evidence.readers.pdf.words import page_words
from dac.evidence.source import Content, Origin

SUFFIXES = ".pdf"

_ILLEGIBLE = "OCR found no words there either. If there are any, scan it again."
_STAMP = 100  # A scan may carry this many characters of real text: a stamp or a page number.
# What programs put in the metadata when nobody has.
_NO_TITLE = re.compile(r"\.\w{2,4}$|^Microsoft |^untitled|^\S*$|^PowerPoint ", re.I)
_NO_AUTHOR = re.compile(r"@|^\S*$")


def read(data: bytes, path: Path) -> Content:
    with _open(data, path) as file:
        length, stated = len(file), file.get_metadata_dict()
        document, scanned = _pages(file, path)
    content = document.content()
    remedy = _ILLEGIBLE if ocr.is_installed() else ocr.REMEDY
    if not content.units:
        raise DacError(f"{path.name} has no text layer. {remedy}", ocr.NEEDS_OCR)
    if not _NO_TITLE.search(title := stated["Title"].strip()):
        content.title = title
    if not _NO_AUTHOR.search(authors := stated["Author"].strip()):
        content.authors = authors
    if scanned:
        more = f" and {len(scanned) - 10} more" if len(scanned) > 10 else ""
        listed = f"page{'s' * (len(scanned) > 1)} {', '.join(map(str, scanned[:10]))}{more}"
        message = f"{path.name} has no text layer on {listed}. {remedy}"
        # Where OCR finds no word there is a photograph or a blank, and so there is on a cover.
        if ocr.is_installed() or (length > 4 and set(scanned) <= {1, length}):
            content.warnings.append(message)
        else:
            content.errors.append((ocr.NEEDS_OCR, message))
    return content


def _pages(file: Any, path: Path) -> tuple[Document, list[int]]:
    """Also the numbers of the pages that could not be read."""
    document, unread = Document(len(file)), []
    if ocr.is_installed() and len(file) > ocr.MOST_PAGES:
        scans.refuse_too_many(sum(map(_is_surely_a_scan, file)), path)
    for number, page in enumerate(file, 1):
        words, strokes = page_words(page), page_strokes(page)
        origin: Origin = "ocr" if words and _is_hidden(page) else "layout"
        sheet = Page(number, page.get_bbox(), page.get_rotation(), origin)
        if _is_unreadable(page, " ".join(word.text for word in words)):
            words, strokes = [], []
            if ocr.is_installed():
                picture = page.render(scale=scans.PIXELS / max(page.get_size())).to_pil()
                sheet, words = scans.read_picture(picture, number)
            unread += [number] * (not words)
        if words:
            document.add(sheet, words, strokes)
        page.close()
    return document, unread


def _open(data: bytes, path: Path) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            message = f"{path.name} is locked with a password. Save a copy without one."
            raise DacError(message, "locked") from error
        message = f"{path.name} is damaged, or is not a PDF. Download or save it again."
        raise DacError(message, "corrupt") from error


def _is_unreadable(page: Any, text: str) -> bool:
    """Whether the page is a picture, or its fonts do not say what their characters are."""
    if len(text) > _STAMP:
        return len(re.findall(r"[\ufffd\ue000-\uf8ff]", text)) > len(text) / 3
    if not text:
        return _pictured(page) > 0.5
    # A slide has a few words over a photograph, and a scan has its stamp on paper.
    return _pictured(page) > 0.8 and _is_paper(page)


def _is_surely_a_scan(page: Any) -> bool:
    return page.get_textpage().count_chars() <= _STAMP and _pictured(page) > 0.8


def _pictured(page: Any) -> float:
    """The share of the page that pictures cover."""
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return float(area / (page.get_width() * page.get_height()))


def _is_paper(page: Any) -> bool:
    pixels = page.render(scale=200 / max(page.get_size())).to_numpy()[..., :3].astype(int)
    return bool(((pixels.min(2) > 150) & (np.ptp(pixels, axis=2) < 50)).mean() > 0.75)


def _is_hidden(page: Any) -> bool:
    """Whether its text lies unseen over a scan, where another program's OCR has put it."""
    texts = islice(page.get_objects([raw.FPDF_PAGEOBJ_TEXT], max_depth=2), 9)
    modes = [raw.FPDFTextObj_GetTextRenderMode(text.raw) for text in texts]
    # Some publishers put unseen spaces on a typeset page too.
    return modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) * 2 > len(modes) and _pictured(page) > 0.5
