"""The words in a picture of a page, by OCR."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from PIL.Image import Image

from dac.errors import DacError
from dac.evidence import ocr
from dac.evidence.readers.pdf.page import Page, Word, turned

PIXELS = 2000  # Along the longer side: about 180 dpi, and the most that the engine takes.
_POINTS = 800  # The longer side in points, whatever the paper was.


@cache
def _engine() -> Any:
    import rapidocr

    # Given the files in its own package, it downloads nothing.
    folder = Path(rapidocr.__file__).with_name("models")
    paths = {
        f"{part}.model_path": str(next(folder.glob(f"*_{part.lower()}_*.onnx")))
        for part in ("Det", "Rec", "Cls")
    }
    return rapidocr.RapidOCR(params=paths | {"Global.use_cls": False, "Global.log_level": "error"})


def refuse_too_many(pages: int, path: Path) -> None:
    if pages > ocr.MOST_PAGES:
        message = f"{path.name} has {pages} scanned pages, and OCR reads {ocr.MOST_PAGES} at most."
        raise DacError(f"{message} Split it into parts.", "too-large")


def read_picture(picture: Image, number: int) -> tuple[Page, list[Word]]:
    scale = _POINTS / max(picture.size)
    width, height = (side * scale for side in picture.size)
    page = Page(number, (0, 0, width, height), origin="ocr")
    found = _engine()(picture.convert("RGB"), return_word_box=True)
    if found.txts is None:
        return page, []

    def placed(corners: Any) -> Any:
        return np.array(corners, float) * (scale, -scale) + (0, height)

    lines = [placed(box) for box in found.boxes]
    slopes = [math.atan2(*(box[1] - box[0])[::-1]) for box in lines if _is_long(box)]
    skew = math.degrees(median(slopes or [0]))
    centre = np.array([width, height]) / 2

    def level(corners: Any) -> Any:
        return np.array([turned(x, y, skew) for x, y in corners - centre]) + centre

    heights = [float(np.linalg.norm(box[0] - box[3])) for box in lines]
    words = [
        word
        for box, tall, parts in zip(lines, heights, found.word_results, strict=True)
        for word in _words(
            level(box), _size(tall, median(heights)), [(t, level(placed(b))) for t, _, b in parts]
        )
    ]
    return page, words


def _is_long(box: Any) -> bool:
    return bool(np.linalg.norm(box[1] - box[0]) > 5 * np.linalg.norm(box[3] - box[0]))


def _size(height: float, usual: float) -> float:
    """A line's box varies with its letters, so only a clear difference is another size of type."""
    return 0.8 * (usual if 0.65 < height / usual < 1.45 else height)


def _words(line: Any, size: float, parts: list[tuple[str, Any]]) -> Iterator[Word]:
    baseline = float(line[:, 1].mean()) - 0.3 * size
    for text, box in parts:
        if text.strip():
            yield Word(text.strip(), float(box[:, 0].min()), float(box[:, 0].max()), baseline, size)
