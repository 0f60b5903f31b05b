"""From citation keys to the files that a bibliography names for them."""

import json
import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from dac.errors import DacError, cause
from dac.evidence.library import Stamp, stamp
from dac.text.files import SOURCE_LIMIT, read_text
from dac.text.links import SOURCE_SUFFIXES

# One that is not escaped, and ends neither a drive letter nor the scheme of a URL.
_COLON = re.compile(r"(?<!\\)(?!(?<=^[A-Za-z]):[\\/]|(?<=[:/][A-Za-z]):[\\/]|://):")


def read(path: Path) -> dict[str, list[str]]:
    """Each key, in lower case, with its files as the bibliography spells them."""
    return _read(path, stamp(path))


@lru_cache(maxsize=16)
def _read(path: Path, _: Stamp) -> dict[str, list[str]]:
    text = read_text(path, SOURCE_LIMIT)
    if path.suffix.lower() in (".json", ".csljson"):
        fields = _csl(text, path)
    elif path.suffix.lower() in (".bib", ".bibtex", ".biblatex"):
        fields = _bibtex(text)
    else:
        fields = {}  # Its keys may still have files named after them.
    library = re.search(r"jabref-meta: fileDirectory:([^;\r\n]{1,500});", text)
    homes = ["", f"{library[1]}/"] if library else [""]
    return {
        key.lower(): [home + name for name in files(field) for home in homes]
        for key, field in fields.items()
    }


def _bibtex(text: str) -> dict[str, str]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry

    # It logs each broken entry. One that is cited gets a warning of ours.
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    library = parse_string(text)
    repeated = [block.ignore_error_block for block in library.failed_blocks]
    fields: dict[str, str] = {}
    for entry in (entry for entry in [*library.entries, *repeated] if isinstance(entry, Entry)):
        values = [f.value for f in entry.fields if f.key.lower() in ("file", "pdf", "local-url")]
        fields[entry.key] = fields.get(entry.key) or ";".join(str(v).strip('"') for v in values)
    return fields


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
        for part in reversed(_COLON.split(attachment.replace("$\\backslash$:", "\\:"))):
            path = re.sub(r"\\([:;_&%#$\\])|[{}]", r"\1", part).strip().replace("\\", "/")
            if re.match(r"https?://", path) or Path(path).suffix.lower() not in SOURCE_SUFFIXES:
                continue
            yield unquote(path[7:]) if path.startswith("file://") else path
            break
