"""The ways in which writers point at a file."""

import re
from urllib.parse import unquote

from dac.findings import Span
from dac.text.prose import Link

SOURCE_SUFFIXES = frozenset(
    """.txt .text .md .markdown .qmd .rmd .mdx .pdf .docx .html .htm .eml .json .tex .vtt .srt
    .xlsx .xlsm .csv .tsv""".split()
)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:|//|www\.", re.I)
_PAGE = re.compile(r"(?:#page=|\b(?:pp?\.?|pages?)[\s~]*)(\d{1,5})\b", re.I)
_SUFFIX = re.compile(rf"(?<=[\w)])\.(?:{'|'.join(s[1:] for s in SOURCE_SUFFIXES)})\b(?!\.\w)", re.I)


def page_in(text: str) -> int | None:
    match = _PAGE.search(text)
    return int(match[1]) if match else None


def link_to(address: str, span: Span) -> Link | None:
    """The link for a URL or a path, unless it leads to no document."""
    address = re.sub(r"^file:(//)?", "", address)
    if _SCHEME.match(address):
        web = address.lower().startswith(("http", "//", "www."))
        return Link("web", address, span) if web else None
    path, _, fragment = address.partition("#")
    path = unquote(path.partition("?")[0])
    return Link("path", path, span, page_in(f"#{fragment}")) if path else None


def files_named(note: str, span: Span) -> list[Link]:
    """The files that a footnote or comment names in passing: "See Annual report.pdf, p. 4"."""
    links = []
    start = 0
    for match in _SUFFIX.finditer(note):
        before = note[max(start, match.start() - 250) : match.end()]
        start = match.end()
        if _SCHEME.match(before.split()[-1].lstrip("(<")):
            links.append(Link("web", before.split()[-1], span))
        else:
            after = _SUFFIX.split(note[start : start + 30])[0]
            links.append(Link("name", before.strip(), span, page_in(after)))
    return links
