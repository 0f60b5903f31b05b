"""Word documents, located by paragraph or note."""

from bisect import bisect_right
from pathlib import Path

from dac.evidence.readers.office import title_and_authors
from dac.evidence.readers.units import from_markup
from dac.evidence.source import Content
from dac.findings import Place
from dac.text import word

SUFFIXES = ".docx"


def read(data: bytes, path: Path) -> Content:
    file = word.parse(data, path.name)
    starts = [paragraph.span.start for paragraph in file.paragraphs]

    def locate(offset: int) -> Place:
        paragraph = file.paragraphs[bisect_right(starts, offset) - 1]
        return Place(locator=paragraph.locator, paragraph=paragraph.number)

    content = from_markup(file.text, file.markup, locate)
    content.warnings += [f"{path.name}: {note}" for note in file.markup.missed]
    content.title, content.authors = title_and_authors(data)
    return content
