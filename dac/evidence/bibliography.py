"""From citation keys to the files that a bibliography names for them."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from dac.errors import DacError, cause
from dac.evidence.library import Stamp, stamp
from dac.text.files import SOURCE_LIMIT, read_text
from dac.text.links import SOURCE_SUFFIXES


def read(path: Path) -> dict[str, list[str]]:
    """Each key, in lower case, with its files as the bibliography spells them."""
    return _read(path, stamp(path))


@lru_cache(maxsize=16)
def _read(path: Path, _: Stamp) -> dict[str, list[str]]:
    text = read_text(path, SOURCE_LIMIT)
    fields = _csl(text, path) if path.suffix.lower() == ".json" else _bibtex(text)
    return {key.lower(): list(files(field)) for key, field in fields.items()}


def _bibtex(text: str) -> dict[str, str]:
    from bibtexparser.entrypoint import parse_string

    return {
        entry.key: ";".join(
            str(field.value)
            for field in entry.fields
            if field.key.lower() in ("file", "pdf", "local-url")
        )
        for entry in parse_string(text).entries
    }


def _csl(text: str, path: Path) -> dict[str, str]:
    try:
        return {
            str(item.get("citation-key") or item["id"]): str(item.get("file", ""))
            for item in json.loads(text)
        }
    except (ValueError, KeyError, AttributeError, TypeError, RecursionError) as error:
        message = f"{path.name} is not CSL JSON ({cause(error)}). Export the bibliography again."
        raise DacError(message, "bad-bibliography") from error


def files(field: str) -> Iterator[str]:
    """The paths in `path`, or in Zotero's and JabRef's `title:path:type`, between semicolons."""
    for attachment in re.split(r"(?<!\\);", field):
        attachment = attachment.strip()
        if attachment.startswith("file://"):
            attachment = unquote(attachment.removeprefix("file://"))
        parts = re.split(r"(?<!\\):(?![\\/][^:])|(?<!\\)(?<!\b[A-Za-z]):", attachment)
        path = parts[1] if len(parts) > 2 or (len(parts) == 2 and not parts[0]) else ":".join(parts)
        path = re.sub(r"\\([:;_&%#$\\])", r"\1", path.replace("$\\backslash$", "/"))
        path = re.sub(r"[\\/]+", "/", path).replace("{", "").replace("}", "")
        if Path(path).suffix.lower() in SOURCE_SUFFIXES:
            yield path
