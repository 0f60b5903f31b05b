"""Small Word, Excel and PDF files, and what dac reads in a file."""

import io
import zipfile
from pathlib import Path

from dac.drafts.draft import read_draft
from dac.evidence import readers

_W = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
)
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"


def claims(text, name="draft.md"):
    """The claims of a draft, as a reader sees them."""
    return [claim.prose.text for claim in read_draft(Path(name), text).claims]


def cited(text, name="draft.md"):
    """For each claim, the target and page of its links."""
    draft = read_draft(Path(name), text)
    return [[(link.target, link.page) for link in claim.links] for claim in draft.claims]


def source(name, data):
    return readers.read(data if isinstance(data, bytes) else data.encode(), Path(name))


def readings(name, data):
    return [unit.reading for unit in source(name, data).units]


def located(name, data):
    return [(unit.place.locator, unit.reading) for unit in source(name, data).units]


def archive(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return buffer.getvalue()


def w_run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def w_paragraph(*parts):
    return f"<w:p>{''.join(p if p.startswith('<') else w_run(p) for p in parts)}</w:p>"


def w_table(*rows):
    cells = ("".join(f"<w:tc>{w_paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def word_file(*body, footnotes=(), comments=(), links=()):
    """Written as raw XML, and not by the library that reads it. Ids count from 1."""

    def numbered(tag, texts, more=""):
        items = (
            f'<w:{tag} w:id="{n}"{more}>{w_paragraph(text)}</w:{tag}>'
            for n, text in enumerate(texts, 1)
        )
        return f"<w:{tag}s {_W}>{''.join(items)}</w:{tag}s>"

    def relations(*targets):
        items = (
            f'<Relationship Id="{id}" Type="{_RELATION}/{kind}" Target="{target}"'
            + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
            for id, kind, target in targets
        )
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(items)}</Relationships>'

    kinds = {"document": "document.main", "footnotes": "footnotes", "comments": "comments"}
    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_TYPE}.{kind}+xml"/>'
        for name, kind in kinds.items()
    )
    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">{types}</Types>',
            "_rels/.rels": relations(("d", "officeDocument", "word/document.xml")),
            "word/_rels/document.xml.rels": relations(
                ("f", "footnotes", "footnotes.xml"),
                ("c", "comments", "comments.xml"),
                *((f"link{n}", "hyperlink", link) for n, link in enumerate(links, 1)),
            ),
            "word/document.xml": f"<w:document {_W}><w:body>{''.join(body)}</w:body></w:document>",
            "word/footnotes.xml": numbered("footnote", footnotes),
            "word/comments.xml": numbered("comment", comments, ' w:author="Desk"'),
        }
    )


def workbook(sheets, merged=()):
    """Rows by sheet name. A cell is a value, or a value and its number format."""
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for r, row in enumerate(rows, 1):
            for c, cell in enumerate(row, 1):
                value, code = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.cell(r, c, value).number_format = code
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def pdf_file(*pages, password=None):
    """A page is "scan", or lines: text to set under the last line, (x, y, text[, size]), or a
    rule as (x, y, x, y)."""
    from PIL import Image
    from reportlab.lib.utils import ImageReader
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(buffer := io.BytesIO(), pagesize=(600, 800), encrypt=password)
    for page in pages:
        x, y = 60, 712
        if page == "scan":
            canvas.drawImage(ImageReader(Image.new("L", (6, 8), 200)), 0, 0, 600, 800)
        for line in [] if page == "scan" else page:
            if isinstance(line, tuple) and not isinstance(line[2], str):
                canvas.line(*line)
                continue
            x, y, text, size = (x, y - 12, line, 10) if isinstance(line, str) else (*line, 10)[:4]
            canvas.setFont("Helvetica", size)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()
