"""The straight lines drawn on a PDF page."""

from collections.abc import Iterator
from ctypes import c_float, c_int
from itertools import islice, pairwise
from typing import Any

from pypdfium2 import PdfMatrix, raw

from dac.evidence.readers.pdf.page import Point, Stroke

_THIN = 3  # In points. A filled shape that is thicker is shading.
_MOST = 20_000  # Shapes on a page, or corners of a shape. More make a map or a chart.


def page_strokes(page: Any) -> list[Stroke]:
    objects = (raw.FPDFPage_GetObject(page, n) for n in range(raw.FPDFPage_CountObjects(page)))
    paths = islice(_paths(objects, PdfMatrix(), 0), _MOST)
    return [stroke for path, matrix in paths for stroke in _strokes(path, matrix)]


def _paths(objects: Iterator[Any], outer: Any, depth: int) -> Iterator[tuple[Any, Any]]:
    for item in objects:
        kind = raw.FPDFPageObj_GetType(item)
        if kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_FORM):
            raw.FPDFPageObj_GetMatrix(item, own := raw.FS_MATRIX())
            matrix = PdfMatrix.from_raw(own).multiply(outer)
            if kind == raw.FPDF_PAGEOBJ_PATH:
                yield item, matrix
            elif depth < 8:
                count = raw.FPDFFormObj_CountObjects(item)
                inner = (raw.FPDFFormObj_GetObject(item, n) for n in range(count))
                yield from _paths(inner, matrix, depth + 1)


def _strokes(path: Any, matrix: Any) -> Iterator[Stroke]:
    raw.FPDFPath_GetDrawMode(path, c_int(), stroked := c_int())
    for points in _outlines(path, matrix):
        if stroked.value:
            yield from pairwise(points)
            continue
        xs, ys = zip(*points, strict=True)
        left, right, low, high = min(xs), max(xs), min(ys), max(ys)
        if high - low < min(_THIN, right - left):
            yield (left, (low + high) / 2), (right, (low + high) / 2)
        elif right - left < _THIN:
            yield ((left + right) / 2, low), ((left + right) / 2, high)


def _outlines(path: Any, matrix: Any) -> list[list[Point]]:
    outlines: list[list[Point]] = []
    x, y = c_float(), c_float()
    for n in range(min(raw.FPDFPath_CountSegments(path), _MOST)):
        segment = raw.FPDFPath_GetPathSegment(path, n)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        outlines[-1].append(matrix.on_point(x.value, y.value))
    return outlines
