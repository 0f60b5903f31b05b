"""Transcripts and subtitles (WebVTT and SubRip), located by time and speaker."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path

from dac.errors import DacError
from dac.evidence.readers.units import Writer
from dac.evidence.source import Content
from dac.findings import Place
from dac.text.files import decode

_TIMING = re.compile(r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,3}))? *-->")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})? ([^<>]{1,80})>")
_NAME = r"[^\W\d_a-z][\w.'’-]{0,30}(?:,? (?:[^\Wa-z][\w.'’-]{0,30}|de|van|von|der|al)){0,4}"
_LABEL = re.compile(rf"(?:>> ?|- ?)?(?:\[({_NAME})\]:|({_NAME})(?: \([^()]{{1,40}}\))?:)(?: +|$)")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]{0,100}>|\{\\[^{}]{0,100}\}")


@dataclass
class _Said:
    speaker: str
    seconds: float
    words: str


def read(data: bytes, path: Path) -> Content:
    text = decode(data, path.name)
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
    speaker, last = "", ""
    rolling = "<c>" in text  # Automatic captions show each line again above the next.
    for seconds, line in _captions(text):
        voice = _VOICE.search(line)
        words = " ".join(html.unescape(_TAG.sub("", line)).split())
        if voice:
            speaker = html.unescape(voice[1]).strip()
        elif label := _LABEL.match(words):
            speaker, words = label[1] or label[2], words[label.end() :]
        elif words.startswith((">>", "- ")):  # Somebody else, who is not named.
            speaker, words = "", words.lstrip(">- ")
        if words and not (rolling and words == last):
            yield _Said(speaker, seconds, last := words)


def _captions(text: str) -> Iterator[tuple[float, str]]:
    """Each line of each cue, with the time at which the cue starts."""
    seconds = None
    lines = re.split(r"\r\n?|\n", text)
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if timing := _TIMING.match(line.strip()):
            hours, minutes, whole, fraction = timing.groups("0")
            seconds = int(hours) * 3600 + int(minutes) * 60 + float(f"{whole}.{fraction}")
        elif not line or (line.strip().isdigit() and _TIMING.match(following.strip())):
            seconds = None
        elif seconds is not None:
            yield seconds, line
