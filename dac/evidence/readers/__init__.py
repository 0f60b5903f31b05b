"""One small reader a format, which runs in the worker.

Each has `SUFFIXES` (see dac.text.suffixes) and `read(data, path) -> Content`. Speakers and
reference lists are then looked for in what it gives, unless it sets `PROSE = False`.
"""

from importlib import import_module
from pathlib import Path

from dac.errors import DacError, cause
from dac.evidence.readers.listings import without_listings
from dac.evidence.readers.misnamed import refuse_misnamed
from dac.evidence.readers.speakers import with_speakers
from dac.evidence.source import Content
from dac.text.suffixes import READERS

_READERS = {"": "text"} | READERS


def read(data: bytes, path: Path) -> Content:
    if path.suffix.lower() not in _READERS:
        message = f"{path.name} is not a kind of source that dac reads. Save it as PDF or text."
        raise DacError(message, "unknown-kind")
    name = _READERS[path.suffix.lower()]
    refuse_misnamed(data, path, name)
    reader = import_module(f"dac.evidence.readers.{name}")
    try:
        content: Content = reader.read(data, path) if data else Content("")
        if getattr(reader, "PROSE", True):
            content = with_speakers(without_listings(content))
    except DacError:
        raise
    except (OverflowError, MemoryError) as error:
        message = f"{path.name} is too large to read ({cause(error)}). Split it into parts."
        raise DacError(message, "too-large") from error
    except Exception as error:  # A damaged file can make a parser raise nearly anything.
        message = f"{path.name} cannot be read ({cause(error)}). Save a new copy of it."
        raise DacError(message, "corrupt") from error
    if not content.units:
        for code, message in content.errors:
            raise DacError(message, code)
        raise DacError(f"{path.name} holds no text. Replace it, or unlink it.", "empty-source")
    return content
