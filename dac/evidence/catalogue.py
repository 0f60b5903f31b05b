"""Which source is a cited work, by the source's file name, title, authors and opening."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from dac.drafts import addresses, typed_citations
from dac.drafts.pins import YEAR
from dac.evidence.source import Source
from dac.evidence.works import Work
from dac.text.words import fold, terms

_HEAD = 1000  # Characters in which a title and its authors stand.
_OPENING = 4000  # Characters in which its date and DOI do.


@dataclass(frozen=True)
class _Card:
    path: Path
    name: str  # This and the next two are as `_plain` gives them.
    title: str
    head: str
    authors: frozenset[str]  # Those that its name or its own data give.
    byline: frozenset[str]
    years: frozenset[str]
    addresses: frozenset[str]


class Catalogue:
    def __init__(self, sources: Iterable[Source]) -> None:
        self._cards = [_card(source) for source in sources]
        self._found: dict[Work, tuple[Path, ...]] = {}

    def find(self, work: Work) -> tuple[Path, ...]:
        """The sources that fit best. More than one means that the citation is ambiguous."""
        if work not in self._found:
            wanted = _Wanted(work)
            fits = [(wanted.fit(card), card.path) for card in self._cards]
            best = max((fit for fit, _ in fits), default=0)
            self._found[work] = tuple(path for fit, path in fits if fit == best > 0)
        return self._found[work]


class _Wanted:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._text = _plain(work.text)
        self._title = _plain(work.title) if terms(work.title) else ""
        self._names = set(work.names)
        self._addresses = {_unversioned(addresses.key(address)) for address in work.addresses}
        initials = "".join(name[0] for name in work.names)
        self._initials = initials if len(initials) > 2 else ""  # Of a body, such as WHO.

    def fit(self, card: _Card) -> int:
        """0 if nothing speaks for this source, and higher the more does."""
        work = self._work
        if work.number:
            return bool(
                re.fullmatch(rf"(?:ref\W?)?0*{work.number}|\[{work.number}\].*", card.path.stem)
            )
        named = (
            re.search(rf"(?<![\w-]){re.escape(fold(card.path.name))}\b", fold(work.text))
            if card.name in self._text
            else None
        )
        if named or self._addresses & card.addresses:
            return 9
        own = bool(self._names) and (self._names <= card.authors or self._initials in card.authors)
        # A file is mostly named after the first author alone.
        first = bool(work.names) and f" {work.names[0]} " in card.name
        by = own or (bool(self._names) and self._names <= card.authors | card.byline)
        years = set(re.findall(rf" ({YEAR})(?= )", card.name))
        dated = first and work.year in years
        titled = self._has_title(card, by or dated)
        if not titled and work.year and years and work.year not in years:
            return 0
        in_year = not work.year or work.year in card.years or (own and not card.years)
        return 4 * titled + 2 * dated + ((by and (in_year or dated)) or (own and first))

    def _has_title(self, card: _Card, by_author: bool) -> bool:
        """A short title proves nothing without its author."""
        ours = self._title and any(
            self._title in text for text in (card.name, card.title, card.head)
        )
        if ours and (by_author or self._title.count(" ") > 4):
            return True
        return any(text.count(" ") > 3 and text in self._text for text in (card.title, card.name))


def _card(source: Source) -> _Card:
    content, stem = source.content, source.path.stem
    opening = "\n".join(unit.reading[:_OPENING] for unit in content.units[:80])[:_OPENING]
    first = content.units[0].reading if content.units else ""
    name = _plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", stem))
    # In a file's name, the slash of a DOI has become something else.
    ids = re.sub(r"^(10\.\d{4,9})[_@-]", r"\1/", re.sub(r"^(?=\d{4}\.\d{4})", "arXiv:", stem))
    keys = (addresses.key(address) for address in addresses.find(f"{ids} {opening}"))
    own = [key for key in keys if key.startswith(("doi:", "arxiv:"))]
    return _Card(
        source.path,
        name,
        _plain(content.title or (first if len(first) < 200 and first[-1:] != "." else "")),
        _plain(opening[:_HEAD]),
        frozenset([*name.split(), *_plain(f"{stem} {content.authors}").split()]),
        _byline(opening[:_HEAD]),
        frozenset(re.findall(rf"\b{YEAR}\b", f"{name} {opening}")),
        frozenset(map(_unversioned, own[:2] if len(own) < 4 else [])),  # More make a reading list.
    )


def _byline(head: str) -> frozenset[str]:
    """The names that stand as authors' do: several capitalised words, and no verb after them."""
    for citation in reversed(typed_citations.find(head)):
        head = f"{head[: citation.span.start]} {head[citation.span.end :]}"
    word = r"[A-ZÀ-ÞĀ-Ž](?:\.|[^\W\d_]*+(?:['’-][^\W\d_]+)*+)"
    runs = re.findall(
        rf"\b({word}(?:,? (?:(?:van|von|de[lnr]?|d[aiu]|of|for) )*{word})+)"
        r"( (?!and\b|et\b)[a-z])?",
        head,
    )
    # A long run has merely swallowed the first word of the text.
    names = (run for run, verb in runs if not verb or run.count(" ") > 4)
    return frozenset(_plain(" ".join(names)).split())


def _plain(text: str) -> str:
    """Its words and numbers, folded, with a space on both sides of each."""
    return " ".join(["", *re.findall(r"\d+|[^\W\d_]+", fold(text)), ""])


def _unversioned(key: str) -> str:
    return re.sub(r"v\d+$", "", key) if key.startswith("arxiv:") else key
