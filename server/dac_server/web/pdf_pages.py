"""A PDF's pages as pictures. Only for the readers' worker."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dac.errors import DacError

_PIXELS = 1900  # Along the longer side.


def picture(path: Path, number: int) -> bytes:
    with _page(path, number) as (_, page):
        file = io.BytesIO()
        page.render(scale=_PIXELS / max(page.get_size())).to_pil().save(
            file, "PNG", compress_level=1
        )
        return file.getvalue()


def measure(path: Path, number: int) -> tuple[int, tuple[float, float]]:
    """The number of pages, and this one's size."""
    with _page(path, number) as (count, page):
        return count, page.get_size()


@contextmanager
def _page(path: Path, number: int) -> Iterator[tuple[int, Any]]:
    import pypdfium2

    with pypdfium2.PdfDocument(path) as document:
        if not 1 <= number <= len(document):
            raise DacError(f"{path.name} has no page {number}.", "missing")
        yield len(document), document[number - 1]
