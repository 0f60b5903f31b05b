"""A reviewer's search: what has the words, and apart from that what only comes near."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

from dac.evidence import long_tables
from dac.evidence.index import Index
from dac.evidence.source import Source
from dac.text.words import fold, spans, terms
from dac_server.web import view

MOST = 100
_RELATED = 8


def search(typed: str, sources: Iterable[Source], index: Index) -> list[dict[str, Any]]:
    """One match more than `MOST` shows that there are others."""
    phrase, wanted = fold(" ".join(typed.split())), set(terms(typed))
    if not phrase:
        return []
    # As typed, from the start of a word: "helicop" finds "helicopters", and "12" not "2012".
    opening = re.compile(
        r"(?<!\w)" * phrase[0].isalnum() + re.escape(phrase) + r"(?!\d)" * phrase[-1].isdigit()
    )

    def matches() -> Iterator[tuple[Source, int]]:
        for source in sources:
            if long := long_tables.of(source):
                source = long.excerpt(long.matching(typed))
            for n, unit in enumerate(source.content.units):
                if (wanted and wanted <= set(source.terms[n])) or opening.search(
                    fold(unit.reading)
                ):
                    yield source, n

    def told(source: Source, n: int, match: bool) -> dict[str, Any]:
        reading = source.content.units[n].reading
        typed_here = [m.span() for m in opening.finditer(fold(reading))]
        marks = typed_here if len(fold(reading)) == len(reading) else []
        marks += [span for span in spans(reading) if wanted.intersection(terms(span.of(reading)))]
        marked = {at for start, end in marks for at in range(start, end)}
        runs = groupby(range(len(reading)), marked.__contains__)
        pieces = [("".join(reading[at] for at in run), mark) for mark, run in runs]
        return view.passage(source.passages([n])[0]) | {"match": match, "pieces": pieces}

    found = [told(source, n, True) for source, n in islice(matches(), MOST + 1)]
    known = {(hit["source"], hit["start"]) for hit in found}
    near = (
        told(hit.source, n, False)
        for hit in (index.search(typed) if len(found) <= MOST else [])
        for n in hit.units
        if wanted.intersection(hit.source.terms[n])
    )
    return found + list(
        islice((h for h in near if (h["source"], h["start"]) not in known), _RELATED)
    )
