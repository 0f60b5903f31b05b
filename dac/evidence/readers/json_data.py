"""JSON, located by the path to a value. A list of flat records is a table."""

import json
import re
from pathlib import Path
from typing import Any

from dac.errors import DacError
from dac.evidence.readers.grid import Looks
from dac.evidence.readers.units import Writer
from dac.evidence.source import Content
from dac.findings import Place
from dac.text.files import decode_source

SUFFIXES = ".json"
PROSE = False

_LONG = 80  # A longer value is prose.
_COLUMNS = 100


def read(data: bytes, path: Path) -> Content:
    try:
        # Numbers stay as they are written: 7.50 is not 7.5, and a long one is not rounded.
        value = json.loads(
            decode_source(data, path.name), parse_int=str, parse_float=str, parse_constant=str
        )
    except json.JSONDecodeError as error:
        message = f"{path.name} is not valid JSON at line {error.lineno}: {error.msg}. Correct it."
        raise DacError(message, "corrupt") from error
    writer = Writer()
    _write(writer, value, "$", "")
    return writer.finish()


def _write(writer: Writer, value: Any, where: str, about: str) -> None:
    """`about` is what the keys and names further out say of the value."""
    if isinstance(value, dict):
        name = next((value[k] for k in ("name", "title") if isinstance(value.get(k), str)), "")
        for key, item in value.items():
            words = [about, "" if item is name else _shown(name)[:_LONG], _words(key)]
            _write(writer, item, f"{where}.{_shown(key)[:_LONG]}", " ".join(words).strip()[-200:])
    elif isinstance(value, list) and (keys := _columns(value)):
        rows = [list(map(_words, keys)), *([_shown(row.get(k)) for k in keys] for row in value)]
        writer.table(
            list(enumerate(rows, 1)),
            lambda n: Place(locator=f"{where}[{max(n - 2, 0)}]"),
            about,
            titled_rows=True,
            looks=Looks(header=1),
        )
    elif isinstance(value, list):
        for n, item in enumerate(value):
            _write(writer, item, f"{where}[{n}]", about)
    elif text := _shown(value):
        about = " ".join(about.split())
        if about and len(text) <= _LONG:
            text = f"{about} is {text.removesuffix('.')}."
        writer.paragraph(text, Place(locator=where))


def _columns(items: list[Any]) -> list[str]:
    if len(items) < 2 or not all(isinstance(item, dict) for item in items):
        return []
    if any(isinstance(value, dict | list) for item in items for value in item.values()):
        return []
    keys = list(dict.fromkeys(key for item in items for key in item))
    return keys if 1 < len(keys) <= _COLUMNS else []


def _words(key: str) -> str:
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", _shown(key))


def _shown(value: Any) -> str:
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
    return re.sub(r"[\ud800-\udfff]", "\ufffd", text).strip()  # JSON can spell half a character.
