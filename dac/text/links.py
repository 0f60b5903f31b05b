"""The ways in which writers point at a file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote

from dac.findings import Span
from dac.text.prose import Block, Link
from dac.text.suffixes import SOURCE_SUFFIXES as SOURCE_SUFFIXES

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:", re.I)
_FILE = re.compile(  # A drive, a network share, or any other path.
    r"file:(?:/*(?=[A-Z]:)|//localhost(?=/)|(?P<share>//(?![/\\])|[/\\]{4,})|//)?", re.I
)
_WEB = re.compile(
    r"https?:|//(?=[\w-]+\.[a-z])|www\.|[\w.-]{1,100}\.(?:com|org|net|gov|edu|io|int|uk|eu)/", re.I
)
_PAGE = re.compile(r"(?:#page=|\b(?:pp?\.?|pages?)[\s~]{0,9})([0-9]{1,5})\b", re.I)
_NAMED = re.compile(
    rf"(?P<web>\b(?:https?://|www\.)\S+)"
    rf"|(?<=[\w)\]])\.(?:{'|'.join(sorted(s[1:] for s in SOURCE_SUFFIXES))})\b(?!\.\w)",
    re.I,
)


def page_in(text: str) -> int | None:
    match = _PAGE.search(text)
    return int(match[1]) if match else None


def link_to(address: str, span: Span) -> Link | None:
    """The link for a URL or a path, unless it leads to no document."""
    address = address.strip()
    if file := _FILE.match(address):
        address = "//" * bool(file["share"]) + address[file.end() :]
    elif _WEB.match(address):
        return Link("web", address, span)
    path, _, fragment = address.partition("#")
    path = path.partition("?")[0]
    if not path or _SCHEME.match(path):
        return None
    return Link("path", unquote(path), span, page_in(f"#{fragment}"))


def trimmed(address: str) -> str:
    """Without the punctuation of the sentence around it."""
    while True:
        unopened = any(
            address.endswith(b) and address.count(b) > address.count(a) for a, b in ("()", "[]")
        )
        if not (unopened or address.endswith(tuple(".,;:!?'’>"))):
            return address
        address = address[:-1]


def files_named(note: str, span: Span) -> list[Link]:
    """The files that a footnote or comment names in passing: "See Annual report.pdf, p. 4"."""
    links = []
    matches = list(_NAMED.finditer(note))
    for n, match in enumerate(matches):
        before = note[max(matches[n - 1].end() if n else 0, match.end() - 250) : match.end()]
        if _WEB.match(address := match["web"] or before.split()[-1].lstrip("(<")):
            links.append(Link("web", trimmed(address), span))
            continue
        after = note[match.end() : matches[n + 1].start() if n + 1 < len(matches) else None]
        page = page_in(after[:30]) or (page_in(before) if len(matches) == 1 else None)
        links.append(Link("name", " ".join(before.split()), span, page))
    return links


def cited_in_note(note: Sequence[Block]) -> list[Link]:
    """What a footnote cites, in links or in words. The caller gives each its place."""
    text = " ".join(block.prose.text for block in note)
    links = [replace(link, span=Span(0, 0)) for block in note for _, link in block.links]
    if len(links) == 1:
        links = [replace(links[0], page=links[0].page or page_in(text))]
    local = any(link.kind not in ("web", "author") for link in links)
    return list(dict.fromkeys(links if local else links + files_named(text, Span(0, 0))))
