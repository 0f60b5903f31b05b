"""Which parser reads which kind of text file."""

import re
from importlib import import_module
from pathlib import Path

from dac.errors import DacError
from dac.text.prose import Markup

TEXT_FORMATS = {
    **dict.fromkeys([".md", ".markdown", ".qmd", ".rmd", ".mdx"], "markdown"),
    **dict.fromkeys([".txt", ".text"], "plain"),
    ".tex": "latex",
}


def parse(text: str, path: Path, macros: dict[str, str] | None = None) -> Markup:
    """`macros` are for LaTeX alone: those that the other files of the document define."""
    # Imported on demand: most runs meet one format only.
    parser = import_module(f"dac.text.{TEXT_FORMATS.get(path.suffix.lower(), 'plain')}")
    # An editor's buffer may hold half a character, which no parser takes.
    text = re.sub(r"[\ud800-\udfff]", "\ufffd", text)
    try:
        markup: Markup = parser.parse(text, macros) if macros else parser.parse(text)
    except RecursionError:
        message = f"{path.name} is nested too deeply to read. Look for brackets that never close."
        raise DacError(message, "too-deep") from None
    return markup
