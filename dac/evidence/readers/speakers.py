"""Who says what, in a document of any format that turns out to be a transcript."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from dac.evidence.readers import labels
from dac.evidence.readers.labels import Label
from dac.evidence.readers.paragraphs import row_spans, starts_line, with_units
from dac.evidence.source import Content, Unit
from dac.findings import Span

_LINE = re.compile(r"[^\r\n]+")
_ADDRESS = re.compile(r"\bI\b(?!\.)|\?|\b(?i:my|me|you|your|thanks?|yes|yeah|okay)\b")
_WE = re.compile(r"\b(?:we|our|us|i)\b", re.I)
_CUE_TIMES = re.compile(r"[\[(]?\d{1,2}:\d\d?[\d:.,]*(?: ?-+> ?[\d:.,]+)?[\])]?")


@dataclass
class _Piece:
    """A unit, or a part of one that has a label inside it."""

    number: int
    unit: Unit
    opens: bool  # Whether it starts a line.
    label: Label | None = None


def with_speakers(content: Content) -> Content:
    """The same content unless it is a transcript, where labels become speakers."""
    if any(unit.speaker for unit in content.units):
        return content
    pieces = _labelled(content)
    inline = [p.label.name for p in pieces if p.label and p.label.form != "line"]
    alone = [p.label.name for p in pieces if p.label and p.label.form == "line"]
    if len(inline) < 2 and len(alone) < 2:
        return content
    words = " ".join(p.unit.reading[p.label.end if p.label else 0 :] for p in pieces)
    common = set(re.findall(r"\b[a-z]+\b", words))
    for own_line in sorted((False, True), key=lambda own: -len(alone if own else inline)):
        chosen = _of_form(pieces, own_line)
        if _is_dialogue(chosen, common, own_line):
            replacements = [[unit] for unit in content.units]
            for number, said in groupby(_said(chosen, common), lambda pair: pair[0]):
                replacements[number] = [unit for _, unit in said if unit]
            return with_units(content, replacements)
    return content


def _labelled(content: Content) -> list[_Piece]:
    text, rows = content.text, row_spans(content)
    prose = [(n, unit) for n, unit in enumerate(content.units) if unit.span not in rows]
    lines = (_plain(line[0]) for _, unit in prose for line in _LINE.finditer(text, *unit.span))
    counts = Counter(found.name for line in lines if (found := _label(line)))
    recurring = {name for name, count in counts.items() if count > 1}
    pieces: list[_Piece] = []
    for n, unit in prose:
        for part in (
            p for line in _cut(text, unit, recurring) for p in _parted(text, line, recurring)
        ):
            opens = starts_line(text, pieces[-1].unit if pieces else None, part)
            pieces.append(_Piece(n, part, opens))
    for piece, following in pairwise([*pieces, None]):
        assert piece
        found = labels.label(piece.unit.reading)
        if not found and piece.opens and following and following.opens:
            found = labels.name_alone(piece.unit.reading)
        if found and (piece.opens or (found.form == "colon" and found.name in recurring)):
            piece.label = found
    return pieces


def _plain(line: str) -> str:
    return " ".join(line[:300].replace("*", "").split())


def _label(line: str) -> Label | None:
    return labels.label(line) or labels.name_alone(line)


def _cut(text: str, unit: Unit, recurring: set[str]) -> Iterator[Unit]:
    """Part a sentence that has run on into the next turn, as one with no full stop does."""
    at = 0
    for before, line in pairwise(_LINE.finditer(text, *unit.span)):
        above, words = _plain(before[0]), _plain(line[0])
        found, name = _label(words), labels.name_alone(above)
        starts = found and (
            found.name in recurring
            or (found.form != "line" and (above.endswith(tuple(".?!…-—")) or labels.label(above)))
        )
        at += len(above) // 2
        if (starts or (name and name.name in recurring)) and words:
            cut = unit.reading.find(f" {words[:30]}", at)
            if cut > 0:
                yield replace(
                    unit, span=Span(unit.span.start, before.end()), reading=unit.reading[:cut]
                )
                rest = Span(line.start(), unit.span.end)
                unit, at = replace(unit, span=rest, reading=unit.reading[cut + 1 :]), 0
    yield unit


def _parted(text: str, unit: Unit, recurring: set[str]) -> Iterator[Unit]:
    """Part at a known name inside a line, as where a PDF runs an interruption on."""
    whole, done, start = unit.reading, 0, unit.span.start
    for colon in re.finditer(r":(?: |$)", whole):
        words = whole[done : colon.start()].split(" ")
        endings = (" ".join(words[-count:]) for count in range(min(len(words), 5), 0, -1))
        name = next((ending for ending in endings if ending in recurring), "")
        cut = colon.start() - len(name)
        # "I asked Ana: why?" is one sentence.
        if not name or cut <= done or (whole[cut - 2].islower() and not name.isupper()):
            continue
        if labels.is_name(whole[done : colon.start()]) and whole[cut - 2] not in "-—":
            continue  # A longer name, which ends as the known one does.
        if (found := text.find(f"{name}:", start + 1, unit.span.end)) > 0:
            yield replace(unit, span=Span(start, found - 1), reading=whole[done : cut - 1])
            done, start = cut, found
    yield replace(unit, span=Span(start, unit.span.end), reading=whole[done:]) if done else unit


def _of_form(pieces: list[_Piece], own_line: bool) -> list[_Piece]:
    """With the labels of one form only, since a transcript keeps to one."""
    asks = any(p.label and p.label.name == "Q" for p in pieces)
    chosen: list[_Piece] = []
    for piece in pieces:
        found = piece.label
        if found and found.form == "letter":
            fits = asks and not own_line
        elif found and own_line:
            # The line under a name gives the speaker's job or firm.
            above = chosen[-1].label if chosen else None
            under = above and not labels.is_role(found.name)
            fits = found.form == "line" and not under and not labels.is_job(found.name)
        else:
            fits = bool(found and found.form != "line")
        chosen.append(piece if fits or not found else replace(piece, label=None))
    return chosen


def _is_person(name: str, common: set[str]) -> bool:
    """A field such as "Net sales" is made of words that the text also writes in lower case."""
    return labels.is_role(name) or not set(re.findall(r"[^\W\d]+", name.lower())) <= common


def _is_dialogue(pieces: list[_Piece], common: set[str], own_line: bool) -> bool:
    turns: list[tuple[Label, list[str]]] = []
    for piece in pieces:
        if piece.label:
            turns.append((piece.label, [piece.unit.reading[piece.label.end :]]))
        elif turns and len(turns[-1][1]) < 4:
            turns[-1][1].append(piece.unit.reading)
    names = [found.name.casefold() for found, _ in turns]
    counts = Counter(names)
    if len(counts) < 2:
        return False
    openings = [" ".join(words) for _, words in turns]
    addressed = sum(bool(_ADDRESS.search(words)) for words in openings)
    personal = sum(bool(_ADDRESS.search(words) or _WE.search(words)) for words in openings)
    people = sum(_is_person(name, common) for name in names)
    # Reports write "we" under headings too.
    spoken = addressed * 3 >= len(turns) or (not own_line and personal * 2 >= len(turns))
    if people * 3 < len(turns) * 2 or not (spoken or all(map(labels.is_role, names))):
        return False
    changes = [name for name, _ in groupby(names)]
    returning = sum(count for count in Counter(changes).values() if count > 1)
    if returning * 2 >= len(changes) and len(pieces) < 100 * len(turns):
        return True
    # Too short for anybody to speak twice: then labels must lead most lines.
    return not own_line and len(turns) * 2 >= sum(piece.opens for piece in pieces)


def _said(pieces: list[_Piece], common: set[str]) -> Iterator[tuple[int, Unit | None]]:
    counts = Counter(piece.label.name for piece in pieces if piece.label)
    names = {p.unit.reading for p in pieces if p.label and p.label.form == "line"}
    speaker, section, fresh = "", tuple[str, ...](), False
    for piece in pieces:
        unit, found = piece.unit, piece.label
        headings = tuple(heading for heading in unit.headings if heading not in names)
        reading = unit.reading
        if found and (counts[found.name] > 1 or _is_person(found.name, common)):
            speaker, reading = found.name, reading[found.end :]
        elif not fresh and (
            found or headings != section or (piece.opens and labels.looks_labelled(reading))
        ):
            speaker = ""  # It may be somebody else, and no name is better than a wrong one.
        section, fresh = headings, not reading or (fresh and bool(labels.name_alone(reading)))
        if reading and not _CUE_TIMES.fullmatch(reading):
            yield piece.number, replace(unit, reading=reading, speaker=speaker, headings=headings)
        else:
            yield piece.number, None
