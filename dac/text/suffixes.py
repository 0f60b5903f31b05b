"""Which reader takes which kind of source.

A reader is a module or package in dac/evidence/readers with a line `SUFFIXES = ".a .b"`. The line
is read as text, since importing every reader's library would slow each start by seconds.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from dac.text.formats import TEXT_FORMATS

_DECLARATION = re.compile(r'^SUFFIXES = "([^"]+)"', re.M)


def _declared() -> Iterator[tuple[str, str]]:
    folder = Path(__file__).parents[1] / "evidence" / "readers"
    for file in sorted([*folder.glob("*.py"), *folder.glob("*/__init__.py")]):
        if declaration := _DECLARATION.search(file.read_text("utf-8")):
            reader = file.stem if file.parent == folder else file.parent.name
            yield from ((suffix, reader) for suffix in declaration[1].split())


# Whatever can be a draft in text can be a source too.
READERS = dict.fromkeys(TEXT_FORMATS, "text") | dict(_declared())
PICTURES = frozenset(suffix for suffix, reader in READERS.items() if reader == "picture")
# A picture that a draft points at is nearly always an illustration.
SOURCE_SUFFIXES = frozenset(READERS) - PICTURES
