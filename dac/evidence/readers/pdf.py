"""PDF, located by page."""

from pathlib import Path

import pypdfium2

from dac.errors import DacError
from dac.evidence.readers.units import Writer
from dac.evidence.source import Content
from dac.findings import Place


def read(data: bytes, path: Path) -> Content:
    writer = Writer()
    for number, page in enumerate(pypdfium2.PdfDocument(data), 1):
        text = page.get_textpage().get_text_range().replace("\ufffe", "")
        writer.paragraph(" ".join(text.split()), Place(locator=f"page {number}", page=number))
    if not writer.content.units:
        raise DacError(f"{path.name} has no text layer. Run OCR on it first.", "no-text-layer")
    return writer.finish()
