"""Which parser reads which kind of text file."""

from importlib import import_module
from pathlib import Path

from dac.errors import DacError
from dac.text.prose import Markup

TEXT_FORMATS = {
    **dict.fromkeys([".md", ".markdown", ".qmd", ".rmd", ".mdx"], "markdown"),
    **dict.fromkeys([".txt", ".text"], "plain"),
    ".tex": "latex",
}


def parse(text: str, path: Path) -> Markup:
    # Imported on demand: most runs meet one format only.
    parser = import_module(f"dac.text.{TEXT_FORMATS.get(path.suffix.lower(), 'plain')}")
    try:
        markup: Markup = parser.parse(text)
    except RecursionError:
        message = f"{path.name} is nested too deeply to read. Look for brackets that never close."
        raise DacError(message, "too-deep") from None
    return markup
