"""Coded headers, such as PCTPOVALL_2020: what a codebook calls them, or what their pieces mean."""

import re
from collections.abc import Iterable, Mapping, Sequence
from weakref import WeakKeyDictionary

from dac.evidence.source import Source

_CODE = re.compile(r"[A-Za-z][\w.-]{1,39}")
_ENTRY = re.compile(r"^[-*\s]*[`*]*([A-Za-z][\w.-]{1,39})[`*]*(?::| [-–—=]|\t) *(\S.{3,200})", re.M)
_DEFINES = re.compile(r"(?i)defin|descr|label|meaning|explan")
_NAMES = re.compile(r"(?i)variable|column|field|attribute|header|code|name")
_PIECES = dict(
    pair.split(">")
    for pair in """pct>percent avg>average num>number tot>total pop>population hh>household
    med>median yr>year amt>amount qty>quantity cnt>count all>all est>estimate chg>change
    adj>adjusted ci>interval lb>lower ub>upper moe>margin""".split()
)
_LONGEST_CODEBOOK = 2000  # Rows.
_found: WeakKeyDictionary[Source, dict[str, str]] = WeakKeyDictionary()


def meanings(
    header: Sequence[str], sources: Sequence[Source], given: Mapping[str, str]
) -> tuple[str, ...]:
    """For each column, what the settings or a codebook among the sources call it, or ""."""
    names = [name.casefold() for name in header]
    found = dict.fromkeys(names, "")
    if any(map(_CODE.fullmatch, header)):
        for book in map(_codebook, sources):
            # One shared word is chance; a codebook lists several of a table's columns.
            if len(book.keys() & found.keys()) > 1:
                found |= {n: _entry(book, n) for n in names if not found[n] and " " not in n}
    found |= {code.casefold(): meaning for code, meaning in given.items()}
    return tuple(found[name] for name in names)


def _entry(book: dict[str, str], name: str) -> str:
    suffixed = (meaning for code, meaning in book.items() if code.startswith(f"{name}_"))
    return book.get(name) or next(suffixed, "")


def _codebook(source: Source) -> dict[str, str]:
    if source not in _found:
        entries = _ENTRY.findall(source.content.text[:200_000])
        for table in source.content.tables:
            if len(table.rows) > _LONGEST_CODEBOOK or len(table.header) < 2:
                continue
            code = next((c for c, name in enumerate(table.header) if _NAMES.search(name)), 0)
            defining = (c for c, name in enumerate(table.header) if _DEFINES.search(name))
            meaning = next(defining, 1 if len(table.header) < 4 else code)
            if meaning != code and not re.search(r"(?i)source|type|unit", table.header[meaning]):
                entries += [(row.cells[code], row.cells[meaning]) for row in table.rows]
        _found[source] = {
            code.strip("`").casefold(): re.split(r"(?<=\w{3})\. ", meaning)[0].rstrip(". ")
            for code, meaning in entries
            if re.search(r"[a-z]{3}", meaning)
        }
    return _found[source]


def is_coded(name: str) -> bool:
    return bool(_CODE.fullmatch(name) and re.search(r"_|[A-Z]{5}|^[a-z]{6,}\d*$", name))


def spell_out(code: str, said: Iterable[str]) -> str:
    """A code's pieces as words: common abbreviations, and the starts of the words `said`."""
    starts = {word[:n]: word for word in said for n in range(3, len(word) + 1)} | _PIECES
    parts = []
    for run in re.findall(r"[a-z]+|\d+", code.lower()):
        if "_" in code and run in code:  # Its writer has divided it into words already.
            parts.append(_PIECES.get(run, run))
            continue
        # best[n] spells the first n letters, and leaves as few of them unexplained as it can.
        best: list[tuple[float, list[str]]] = [(0, [])]
        for end in range(1, len(run) + 1):
            options = []
            for start in range(end):
                piece, (cost, before) = run[start:end], best[start]
                cost += 0.1 if piece in starts else len(piece) + 0.5
                options.append((cost, [*before, starts.get(piece, piece)]))
            best.append(min(options))
        parts += (
            best[-1][1] if best[-1][0] <= (len(run) / 2 if code.isupper() else 0) + 0.5 else [run]
        )
    return " ".join(parts)
