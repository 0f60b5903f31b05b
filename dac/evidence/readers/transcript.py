"""Transcripts and subtitles (WebVTT and SubRip), located by time and speaker."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from dac.errors import DacError
from dac.evidence.readers import labels
from dac.evidence.readers.units import Writer
from dac.evidence.source import Content
from dac.findings import Place
from dac.text.files import decode_source

SUFFIXES = ".vtt .srt"
PROSE = False

_TIMING = re.compile(r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,3}))? *-->")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?\s([^<>]{1,200})>")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]{0,100}>|\{\\[^{}]{0,100}\}")
_STOPS = tuple('.?!…"”)]-—')


class _Line(NamedTuple):
    voice: str
    words: str


class _Cue(NamedTuple):
    seconds: float
    lines: list[_Line]


@dataclass
class _Said:
    speaker: str
    seconds: float
    words: str


def read(data: bytes, path: Path) -> Content:
    text = decode_source(data, path.name)
    if "-->" not in text:
        message = f"{path.name} has no timed lines. If it is plain text, rename it to end in .txt."
        raise DacError(message, "corrupt")
    writer = Writer()
    for speaker, turn in groupby(_speech(text), lambda said: said.speaker):
        _write_turn(writer, speaker, list(turn))
    return writer.finish()


def _write_turn(writer: Writer, speaker: str, turn: list[_Said]) -> None:
    """One paragraph, since captions break in the middle of sentences."""
    starts = [0, *accumulate(len(said.words) + 1 for said in turn)]

    def locate(offset: int) -> Place:
        seconds = turn[bisect_right(starts, offset) - 1].seconds
        minutes, rest = divmod(int(seconds), 60)
        time = f"{minutes // 60:02}:{minutes % 60:02}:{rest:02}"
        return Place(locator=f"{speaker} at {time}" if speaker else time, seconds=seconds)

    if speaker:
        writer.write(f"{speaker}:", " ")
    writer.paragraph(" ".join(said.words for said in turn), locate, speaker)


def _speech(text: str) -> Iterator[_Said]:
    cues = list(_unrolled(_cues(text)))
    # Meeting programs put a name, which may be anything that its owner typed, before every cue.
    leads = [labels.label(cue.lines[0].words, any_name=True) for cue in cues]
    always = sum(map(bool, leads)) >= 0.8 * len(cues)
    named = [
        cue.lines[0].voice or (lead and lead.name) for cue, lead in zip(cues, leads, strict=True)
    ]
    repeats = sum(bool(a) and a == b for a, b in pairwise(named)) * 10 > len(cues)
    speaker, last = "", "."
    for cue in cues:
        for n, (voice, words) in enumerate(cue.lines):
            found = labels.label(words, any_name=always and len(cues) > 2 and not n)
            if voice:
                speaker = voice
            elif found and _is_turn(found, words, last, opens_cue=always and not n):
                speaker, words = found.name, words[found.end :]
            elif words.startswith((">>", "- ")):  # Somebody else, who is not named.
                speaker, words = "", words.lstrip(">- ")
            elif last.endswith(_STOPS) and ((repeats and not n) or labels.looks_labelled(words)):
                speaker = ""
            if words:
                yield _Said(speaker, cue.seconds, last := words)


def _is_turn(found: labels.Label, line: str, before: str, *, opens_cue: bool) -> bool:
    """A line may also break before the last words ahead of a colon in a sentence."""
    if found.form != "colon":
        return found.form == "letter" and line[1] == ":"
    return opens_cue or before.endswith(_STOPS) or not found.name.islower()


def _unrolled(cues: Iterable[_Cue]) -> Iterator[_Cue]:
    """Captions that roll up show the last lines of one cue again at the top of the next."""
    cues = list(cues)
    overlaps = [0, *(_overlap(a.lines, b.lines) for a, b in pairwise(cues))][: len(cues)]
    rolling = sum(0 < n < len(cue.lines) for n, cue in zip(overlaps, cues, strict=True))
    for overlap, cue in zip(overlaps, cues, strict=True):
        if lines := cue.lines[overlap if rolling * 5 >= len(cues) else 0 :]:
            yield _Cue(cue.seconds, lines)


def _overlap(before: list[_Line], lines: list[_Line]) -> int:
    return next((n for n in range(min(len(lines), 4), 0, -1) if before[-n:] == lines[:n]), 0)


def _cues(text: str) -> Iterator[_Cue]:
    cue, ended, gap = None, False, False
    lines = re.split(r"\r\n?|\n", text)
    for line, following in pairwise([*lines, ""]):
        if timing := _TIMING.match(line.strip()):
            if cue and cue.lines:
                yield cue
            hours, minutes, whole, fraction = timing.groups("0")
            seconds = int(hours) * 3600 + int(minutes) * 60 + float(f"{whole}.{fraction}")
            cue, ended, gap = _Cue(seconds, []), False, False
        elif cue is None or ended:
            continue
        elif not line:  # Some programs leave an empty line between the time and the words.
            ended, gap = bool(cue.lines), True
        elif _TIMING.match(following.strip()) and (gap or line.strip().isdigit()):
            continue  # The name of the next cue.
        elif gap and re.match(r"(?:NOTE|STYLE|REGION)\b", line):
            ended = True
        else:
            cue.lines.extend(_voiced(line))
    if cue and cue.lines:
        yield cue


def _voiced(line: str) -> Iterator[_Line]:
    parts = ["", *_VOICE.split(line)]
    for voice, words in zip(parts[::2], parts[1::2], strict=True):
        plain = _Line(*(" ".join(html.unescape(_TAG.sub("", p)).split()) for p in (voice, words)))
        if any(plain):
            yield plain
