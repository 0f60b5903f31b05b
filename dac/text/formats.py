"""Which parser reads which kind of text file."""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

from dac.errors import DacError
from dac.text.prose import Macro, Markup

TEXT_FORMATS = {
    **dict.fromkeys([".md", ".markdown", ".qmd", ".rmd", ".mdx"], "markdown"),
    **dict.fromkeys([".txt", ".text"], "plain"),
    ".tex": "latex",
}


def parse(text: str, path: Path, macros: dict[str, Macro] | None = None) -> Markup:
    """With `macros`, those of the other files, it is a part of a LaTeX document by any name."""
    suffix = path.suffix.lower() if macros is None else ".tex"
    options: Any = {".tex": {"macros": macros}, ".mdx": {"jsx": True}}.get(suffix, {})
    # Imported on demand: most runs meet one format only.
    parser = import_module(f"dac.text.{TEXT_FORMATS.get(suffix, 'plain')}")
    # An editor's buffer may hold half a character, which no parser takes.
    text = re.sub(r"[\ud800-\udfff]", "\ufffd", text)
    try:
        markup: Markup = parser.parse(text, **options)
    except RecursionError:
        message = f"{path.name} is nested too deeply to read. Look for brackets that never close."
        raise DacError(message, "too-deep") from None
    return markup
