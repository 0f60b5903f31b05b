"""Plain text, Markdown and LaTeX, located by line."""

import re
from pathlib import Path

import yaml

from dac.evidence.readers.units import add_block, from_markup
from dac.evidence.source import Content
from dac.findings import Place
from dac.text import formats
from dac.text.files import decode_source
from dac.text.lines import Lines
from dac.text.prose import Block

_FRONT_MATTER = 20_000


def read(data: bytes, path: Path) -> Content:
    text = decode_source(data, path.name)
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
        fields = _fields(markup.front_matter.of(text))
        content.title = _named(fields.get("title"))
        content.authors = _named(fields.get("author") or fields.get("authors"))
    elif path.suffix.lower() == ".tex":
        content.title, content.authors = _argument(text, "title"), _argument(text, "author")
    return content


def _fields(front_matter: str) -> dict[str, object]:
    try:
        fields = yaml.load(front_matter[:_FRONT_MATTER], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):  # It is still read as text.
        return {}
    return fields if isinstance(fields, dict) else {}


def _named(value: object) -> str:
    """A name, or a list of names, each of which may be a record with a `name`."""
    items = value if isinstance(value, list) else [value]
    names = (item.get("name") if isinstance(item, dict) else item for item in items)
    return "; ".join(name for name in names if isinstance(name, str))[:1000]


def _argument(text: str, macro: str) -> str:
    braced = r"(?:[^{}]|\{[^{}]{0,300}\}){1,500}"
    if not (
        match := re.search(rf"^ *\\{macro}(?:\[[^\]\n]{{0,99}}\])?\{{({braced})\}}", text, re.M)
    ):
        return ""
    blocks = formats.parse(re.sub(r"\s*\\and\b", ";", match[1]), Path("a.tex")).blocks
    return " ".join(block.prose.text.strip() for block in blocks if block.kind != "note")
