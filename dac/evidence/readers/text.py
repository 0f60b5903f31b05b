"""Plain text, Markdown and LaTeX, located by line."""

from pathlib import Path

from dac.evidence.readers.units import add_block, from_markup
from dac.evidence.source import Content
from dac.findings import Place
from dac.text import formats
from dac.text.files import decode
from dac.text.lines import Lines
from dac.text.prose import Block


def read(data: bytes, path: Path) -> Content:
    text = decode(data, path.name)
    lines = Lines(text)

    def locate(offset: int) -> Place:
        line = lines.locate(offset)[0] + 1
        return Place(locator=f"line {line}", line=line)

    markup = formats.parse(text, path)
    content = from_markup(text, markup, locate)
    if markup.front_matter:  # Its title, author and date are evidence too.
        block = Block()
        block.prose.copy(text, markup.front_matter)
        add_block(content, block, locate)
    return content
