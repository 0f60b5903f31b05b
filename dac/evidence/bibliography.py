"""What a bibliography says of each key: its files, authors, year, title and address."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from dac.errors import DacError, cause
from dac.evidence.library import Stamp, stamp
from dac.text.files import SOURCE_LIMIT, read_text
from dac.text.latex_syntax import printed
from dac.text.links import SOURCE_SUFFIXES

# One that is not escaped, and ends neither a drive letter nor the scheme of a URL.
_COLON = re.compile(r"(?<!\\)(?!(?<=^[A-Za-z]):[\\/]|(?<=[:/][A-Za-z]):[\\/]|://):")
_LETTER = r"(?:[A-Za-z]|\\[ij]\b ?)"
# A backslash may also part the folders of a Windows path, so a named accent needs braces.
_ACCENT = re.compile(
    rf"\\[\"'`^](?:\{{{_LETTER}\}}|{_LETTER})|\\[~=.cvuHkrd]\{{{_LETTER}\}}"
    rf"|\{{\\(?:[~=.]|[cvuHkrd] ){_LETTER}\}}|\{{\\(?:ss|aa|ae|oe|AA|AE|OE|[oOlLi])\}}"
)
_ADDRESS_FIELDS = ("url", "doi", "howpublished", "journal", "note")


@dataclass(frozen=True)
class Entry:
    files: tuple[str, ...] = ()  # As the bibliography spells them.
    author: str = ""  # The first one's surname.
    authors: str = ""
    year: str = ""
    title: str = ""
    address: str = ""  # Its URL, DOI and arXiv id.


def read(path: Path) -> dict[str, Entry]:
    """By key, in lower case."""
    return _read(path, stamp(path))


def items(latex: str) -> Iterator[tuple[str, str]]:
    """The key and the text of each `\\bibitem`."""
    for item in re.split(r"\\bibitem\b", latex)[1:]:
        if match := re.match(r"\s*(?:\[[^]]*\])?\s*\{([^{}]+)\}", item):
            body = item[match.end() :][:2000].partition(r"\end{thebibliography}")[0]
            body = re.sub(r"\\doi\b", " doi:", body.replace("``", "“").replace("''", "”"))
            yield match[1].strip(), _plain(re.sub(r"\\(?:newblock|url|href)\b", " ", body))


@lru_cache(maxsize=16)
def _read(path: Path, _: Stamp) -> dict[str, Entry]:
    text = read_text(path, SOURCE_LIMIT)
    if path.suffix.lower() in (".json", ".csljson"):
        entries = _csl(text, path)
    elif path.suffix.lower() in (".bib", ".bibtex", ".biblatex"):
        entries = _bibtex(text)
    else:
        entries = {}  # Its keys may still have files named after them.
    library = re.search(r"jabref-meta: fileDirectory:([^;\r\n]{1,500});", text)
    homes = ["", f"{library[1]}/"] if library else [""]
    return {
        key.lower(): replace(entry, files=tuple(h + name for name in entry.files for h in homes))
        for key, entry in entries.items()
    }


def _bibtex(text: str) -> dict[str, Entry]:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    # It logs each broken entry. One that is cited gets a warning of ours.
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    library = parse_string(text)
    repeated = [block.ignore_error_block for block in library.failed_blocks]
    entries: dict[str, Entry] = {}
    for block in [*library.entries, *repeated]:
        if isinstance(block, model.Entry) and not entries.get(block.key, Entry()).files:
            fields = [(f.key.lower(), str(f.value).strip('"')) for f in block.fields]
            entries[block.key] = _bibtex_entry(fields)
    return entries


def _bibtex_entry(fields: list[tuple[str, str]]) -> Entry:
    named = ";".join(value for name, value in fields if name in ("file", "pdf", "local-url"))
    get = defaultdict(str, fields)
    authors = " ".join((get["author"] or get["editor"]).split())
    first = authors.split(" and ")[0]
    # "Moss, Ana", "Ana Moss", or a body in braces.
    surname = _plain(first.partition(",")[0])
    if "," not in first and not re.fullmatch(r"\{[^\\].*\}?", first):
        surname = surname.rpartition(" ")[2]
    year = re.search(r"\d{4}", get["year"] or get["date"])
    eprint = "arxiv" in (get["archiveprefix"] or get["eprinttype"] or "arxiv").lower()
    places = [f"arXiv:{get['eprint']}" * eprint, *(get[name] for name in _ADDRESS_FIELDS)]
    address = re.sub(r"\\url|[\\{}]", "", " ".join(places))
    title = _plain(get["title"])
    return Entry(
        tuple(files(named)), surname, _plain(authors), year[0] if year else "", title, address
    )


def _csl(text: str, path: Path) -> dict[str, Entry]:
    try:
        return {
            str(item.get("citation-key") or item["id"]): _csl_entry(item)
            for item in json.loads(text)
        }
    except (ValueError, KeyError, AttributeError, TypeError, RecursionError) as error:
        message = f"{path.name} is not CSL JSON ({cause(error)}). Export the bibliography again."
        raise DacError(message, "bad-bibliography") from error


def _csl_entry(item: dict[str, Any]) -> Entry:
    people = item.get("author") or item.get("editor")
    listed = [p for p in people if isinstance(p, dict)] if isinstance(people, list) else []
    names = [str(person.get("family") or person.get("literal") or "") for person in listed]
    year = re.search(r"\d{4}", str(item.get("issued", "")))
    return Entry(
        tuple(files(str(item.get("file", "")))),
        "".join(names[:1]),
        ", ".join(names),
        year[0] if year else "",
        str(item.get("title", "")),
        f"{item.get('URL', '')} {item.get('DOI', '')}",
    )


def _plain(latex: str) -> str:
    text = re.sub(r"\\[A-Za-z]+|[\\{}]", "", _accented(latex))
    return " ".join(re.sub(r"(?<!/)~", " ", text).split())


def _accented(latex: str) -> str:
    return _ACCENT.sub(lambda match: printed(match[0]) or match[0], latex)


def files(field: str) -> Iterator[str]:
    """The paths in `path`, or in Zotero's and JabRef's `title:path:type`, between semicolons."""
    for attachment in re.split(r"(?<!\\);", _accented(field)):
        for part in reversed(_COLON.split(attachment.replace("$\\backslash$:", "\\:"))):
            path = re.sub(r"\\([:;_&%#$\\])|[{}]", r"\1", part).strip().replace("\\", "/")
            if re.match(r"https?://", path) or Path(path).suffix.lower() not in SOURCE_SUFFIXES:
                continue
            yield unquote(path[7:]) if path.startswith("file://") else path
            break
