"""PowerPoint, located by slide: its text, tables, the data of its charts, and its notes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pptx
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel

from dac.evidence.readers.cell_formats import displayed, unrounded
from dac.evidence.readers.office import package, title_and_authors
from dac.evidence.readers.units import Writer
from dac.evidence.readers.workbook import EMPTY, Sheet, Shown
from dac.evidence.source import Content
from dac.findings import Place
from dac.text.prose import raised

SUFFIXES = ".pptx"

_FURNITURE = ("sldNum", "ftr", "dt", "hdr", "sldImg")
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def read(data: bytes, path: Path) -> Content:
    writer, pictured = Writer(), []
    for number, slide in enumerate(pptx.Presentation(package(data, path.name)).slides, 1):
        before, tree = len(writer.content.units), slide.shapes._spTree
        place, writer.headings = Place(locator=f"slide {number}"), ()
        shapes = sorted(_shapes(tree), key=lambda shape: _role(shape) not in ("title", "ctrTitle"))
        for shape in shapes:
            _write_shape(writer, shape, slide.part, place)
            if _role(shape) in ("title", "ctrTitle") and (title := " ".join(_paragraphs(shape))):
                writer.headings = (title[:200],)
        bare = len(writer.content.units) == before and tree.find(".//{*}pic") is not None
        if bare or tree.find(".//{*}oleObj") is not None:
            pictured.append(str(number))
        for shape in _shapes(slide.notes_slide.shapes._spTree) if slide.has_notes_slide else []:
            _write_shape(writer, shape, slide.part, Place(locator=f"notes to slide {number}"))
    if pictured:
        writer.content.warnings.append(
            f"Pictures or embedded files in {path.name} were not read, on "
            f"slide{'s' * (len(pictured) > 1)} {', '.join(pictured)}. Save it as PDF to use them."
        )
    writer.content.title, writer.content.authors = title_and_authors(data)
    return writer.finish()


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _shapes(group: Any) -> Iterator[Any]:
    for shape in group:
        if _name(shape) == "grpSp":
            yield from _shapes(shape)
        elif _name(shape) == "AlternateContent":  # The same shape twice, for old and new programs.
            yield from _shapes(shape[0])
        elif _name(shape) in ("sp", "graphicFrame") and _role(shape) not in _FURNITURE:
            yield from [shape] if shape.find("*/{*}cNvPr[@hidden='1']") is None else []


def _role(shape: Any) -> str:
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else str(placeholder.get("type", ""))


def _write_shape(writer: Writer, shape: Any, part: Any, place: Place) -> None:
    if (table := shape.find(".//{*}tbl")) is not None:
        _write_sheet(writer, _table(table), place)
    elif (chart := shape.find(".//{*}chart")) is not None:
        root = _related(part, chart.get(f"{_RELATION}id"))
        _write_sheet(writer, _chart(root), place)
    else:
        if (diagram := shape.find(".//{*}relIds")) is not None:  # SmartArt.
            shape = _related(part, diagram.get(f"{_RELATION}dm"))
        for paragraph in _paragraphs(shape):
            writer.paragraph(paragraph, place)


def _related(part: Any, key: str) -> Any:
    return ElementTree.fromstring(part.related_part(key).blob)


def _write_sheet(writer: Writer, sheet: Sheet, place: Place) -> None:
    title = ", ".join(filter(None, [*writer.headings, sheet.name]))
    writer.table(list(sheet.rows.items()), lambda _: place, title, looks=sheet.looks)


def _paragraphs(element: Any) -> Iterator[str]:
    for paragraph in element.iterfind(".//{*}p"):
        text = ""
        for run in paragraph:
            look = run.find("{*}rPr")
            look = {} if look is None else look.attrib
            words = (
                " "
                if _name(run) == "br"
                else "".join(t.text or "" for t in run.iterfind(".//{*}t"))
            )
            if look.get("strike", "noStrike") == "noStrike":
                text += (
                    raised(words, text) if re.match("[1-9]", look.get("baseline", "")) else words
                )
        if text.strip():
            yield " ".join(text.split())


def _table(table: Any) -> Sheet:
    sheet, merges = Sheet(""), []
    for number, row in enumerate(table.iterfind("{*}tr"), 1):
        cells = row.findall("{*}tc")
        hidden = [cell.get("hMerge") or cell.get("vMerge") for cell in cells]
        texts = (
            "" if h in ("1", "true") else " ".join(_paragraphs(c))
            for c, h in zip(cells, hidden, strict=True)
        )
        sheet.add(number, list(map(Shown, texts)))
        for n, cell in enumerate(cells):
            merges.append((number, n, int(cell.get("rowSpan", 1)), int(cell.get("gridSpan", 1))))
    for merge in merges:
        sheet.merge(*merge)
    return sheet


def _chart(root: Any) -> Sheet:
    """A column for each series, from the copy of its data that the chart keeps."""
    titles = root.iterfind(".//{*}title")
    sheet = Sheet(", ".join(text for title in titles for text in _paragraphs(title)))
    names: list[Shown] = [EMPTY]
    rows: dict[tuple[int, str], dict[int, Shown]] = {}
    for column, series in enumerate(root.iterfind(".//{*}ser"), 1):
        names.append(Shown(series.findtext("{*}tx//{*}v") or "Value"))
        labels = _points(series.find("{*}cat")) or _points(series.find("{*}xVal"))
        for n, value in (_points(series.find("{*}val")) or _points(series.find("{*}yVal"))).items():
            rows.setdefault((n, labels.get(n, Shown(str(n + 1))).text), {})[column] = value
    sheet.add(1, names if rows else [])
    sheet.looks.header = 1
    for number, ((_, label), values) in enumerate(rows.items(), 2):
        sheet.add(number, [Shown(label), *(values.get(n, EMPTY) for n in range(1, len(names)))])
    return sheet


def _points(data: Any) -> dict[int, Shown]:
    if data is None:
        return {}
    if levels := data.findall(".//{*}lvl"):  # Innermost first. An outer label holds until the next.
        inner, *outer = map(_points, levels)
        named, held = {}, [""] * len(outer)
        for n, label in sorted(inner.items()):
            held = [
                level[n].text if n in level else old for level, old in zip(outer, held, strict=True)
            ]
            named[n] = Shown(" ".join([*reversed(held), label.text]))
        return named
    code, points = data.findtext(".//{*}formatCode"), {}
    for point in data.findall(".//{*}pt"):
        text, own = point.findtext("{*}v") or "", point.get("formatCode", code)
        value: object = text
        if own and re.fullmatch(r"-?[\d.]+(?:[eE][+-]?\d+)?", text):
            value = from_excel(float(text)) if is_date_format(own) else float(text)
        points[int(point.get("idx"))] = Shown(
            displayed(value, own or ""), unrounded(value, own or "")
        )
    return points
