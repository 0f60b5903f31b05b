"""A photograph or scan of a page, read by OCR."""

import io
from pathlib import Path

from PIL import Image, ImageOps, ImageSequence

from dac.errors import DacError
from dac.evidence import ocr
from dac.evidence.readers.pdf import scans
from dac.evidence.readers.pdf.document import Document
from dac.evidence.source import Content

SUFFIXES = ".png .jpg .jpeg .tif .tiff .webp"


def read(data: bytes, path: Path) -> Content:
    if not ocr.is_installed():
        raise DacError(f"{path.name} is a picture. {ocr.REMEDY}", ocr.NEEDS_OCR)
    with Image.open(io.BytesIO(data)) as file:
        length = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
        scans.refuse_too_many(length, path)
        document = Document(length)
        for number, frame in zip(range(1, length + 1), ImageSequence.Iterator(file), strict=False):
            upright = ImageOps.exif_transpose(frame).convert("RGBA")
            paper = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
            document.add(*scans.read_picture(paper, number), [])
    if not (content := document.content()).units:
        raise DacError(f"No text was found in the picture {path.name}.", "no-text")
    return content
