"""What a draft says about each work that it cites, wherever it says it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from dac.drafts import addresses, references
from dac.drafts.draft import Draft
from dac.drafts.pins import YEAR
from dac.evidence import bibliography
from dac.text.prose import Link
from dac.text.words import words

_DATED = re.compile(rf"(?<![\d/.])({YEAR})([a-z]?)(?![\w/])")
_NO_NAME = frozenset(
    "et al and the of for on colleagues coworkers workers co his her their ed eds".split()
)
_INITIALS = re.compile(r"(?<![\w.])(?:[A-Z]\.[ -]?)+(?=[,&( ]|[A-Z][a-z]+(?:[,.]| and | et ))")


@dataclass(frozen=True)
class Work:
    label: str  # What a message calls it.
    names: tuple[str, ...] = ()  # Folded words of its authors' names, without initials.
    year: str = ""
    title: str = ""
    text: str = ""  # All that is said of it.
    addresses: tuple[str, ...] = ()
    key: str = ""  # In a bibliography.
    number: str = ""  # If no list says what it stands for.
    links: tuple[tuple[Path, Link], ...] = ()  # Those that its entry in the reference list makes.


class Works:
    def __init__(self, files: Sequence[Draft]) -> None:
        self._files = files
        self._entries: dict[str, Work] = {}

    def add_bibliography(self, path: Path) -> None:
        for key, entry in bibliography.read(path).items():
            names = _names(entry.author)
            text = " ".join([entry.authors, entry.year, entry.title])
            urls = tuple(addresses.find(entry.address))
            work = Work(key, names, entry.year, entry.title, text, urls, key)
            self._entries.setdefault(key, work)

    def of(self, link: Link) -> Work:
        target = link.target
        if link.kind == "web":
            return Work(target, addresses=(addresses.url(target),))
        if link.kind == "number":
            listed = self._numbered.get(target, [])
            # Each chapter may have a list of its own.
            return listed[0] if len(listed) == 1 else Work(f"[{target}]", number=target)
        if link.kind in ("key", "author"):
            if entry := self._entries.get(target.lower()) or self._items.get(target.lower()):
                return replace(entry, label=target)
            spelt = re.match(rf"([^\W\d_]{{2,}})[\W_]?({YEAR})", target)
            return Work(target, _names(spelt[1]), spelt[2]) if spelt else Work(target)
        work = _described(target)
        if not (entry := self._entry_for(work)):
            return work
        urls = tuple(dict.fromkeys(work.addresses + entry.addresses))
        return replace(entry, label=work.label, addresses=urls)

    @cached_property
    def listed(self) -> list[tuple[str, Work]]:
        """The draft's own reference list, with each entry's number."""
        found = []
        for file in self._files:
            for entry in references.entries(file.markup.blocks):
                work = _described(entry.text, first_only=True)
                linked = [addresses.url(k.target) for k in entry.links if k.kind == "web"]
                links = tuple((file.path, link) for link in entry.links)
                urls = tuple(dict.fromkeys([*linked, *work.addresses]))
                label = f"[{entry.number}]"
                found.append(
                    (entry.number, replace(work, label=label, addresses=urls, links=links))
                )
        return found

    @cached_property
    def _numbered(self) -> dict[str, list[Work]]:
        numbered: dict[str, list[Work]] = {}
        for number, work in self.listed:
            numbered.setdefault(number, []).append(work)
        return numbered

    @cached_property
    def _items(self) -> dict[str, Work]:
        latex = (file.text for file in self._files if file.path.suffix.lower() == ".tex")
        items = (item for text in latex for item in bibliography.items(text))
        return {key.lower(): _described(text, first_only=True) for key, text in items}

    @cached_property
    def _by_year(self) -> dict[str, list[Work]]:
        years: dict[str, list[Work]] = {"": []}
        for work in [
            *(work for _, work in self.listed),
            *self._items.values(),
            *self._entries.values(),
        ]:
            for year in {"", work.year}:
                years.setdefault(year, []).append(work)
        return years

    def _entry_for(self, cited: Work) -> Work | None:
        """The one entry with its first author, its other authors and its year."""
        dated = _DATED.search(cited.text)
        alike = [
            entry
            for entry in self._by_year.get(cited.year, [])
            if cited.names and cited.names[0] in entry.names
            if set(cited.names) <= set(words(entry.text))
        ]
        if len(alike) > 1 and dated and dated[2]:
            alike = [entry for entry in alike if dated[0] in entry.text]
        if len(alike) > 1 and cited.title:
            alike = [entry for entry in alike if words(entry.title) == words(cited.title)]
        # One work may be both in the reference list and in a bibliography.
        same = len({tuple(words(entry.title)) for entry in alike}) == 1 and len(alike) <= 2
        keyed = [entry for entry in alike if entry.key]
        if len(alike) == 1 or (same and len(keyed) == 1):
            return (keyed or alike)[0]
        return None


def _names(text: str) -> tuple[str, ...]:
    """The initials in "Moss AB" are no name, but "WHO" alone is one."""
    text = re.sub(r"(?<=[a-z]) [A-Z]{1,3}\b", "", text)
    return tuple(w for w in words(text) if len(w) > 1 and w.isalpha() and w not in _NO_NAME)


def _described(text: str, first_only: bool = False) -> Work:
    """From "Moss and Reed 2019", or from a whole entry in any usual style."""
    rest = addresses.ADDRESS.sub("", text[:2000])
    dated = _DATED.search(rest)
    quoted = re.search(r"[“\"‘]([^“”\"]{8,300}?)[,.]?[”\"’](?!\w)", rest)
    parts = re.split(
        rf"(?<!\bal)[.?!](?: |$)|\(?\b{YEAR}[a-z]?\b\)?|[“\"]", _INITIALS.sub("", rest)
    )
    authors, *others = [part.strip(" ,:") for part in parts if words(part)] or [""]
    if first_only:
        authors = re.split(r",| and | & ", authors)[0]
    title = quoted[1] if quoted else "".join(others[:1])
    label = text if len(text) < 60 else " ".join([authors[:40], dated[0] if dated else ""]).strip()
    urls = tuple(addresses.find(text))
    return Work(label, _names(authors), dated[1] if dated else "", title, text, urls)
