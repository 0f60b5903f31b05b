"""Plain text, whose only markup is the way its lines are laid out."""

import re

from dac.findings import Span
from dac.text.lines import Lines
from dac.text.prose import Block, Look, Markup

_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*(?:\r\n?|\n)(?=[\w#\"'])(.*?)(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?=[\r\n]|\Z)", re.S
)
_BULLET = re.compile(r"\s*(?:[-*•◦▪‣⁃–]|#{1,6}|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})\)|\d{1,2}\.)\s+")
_COMMENT = re.compile(r"\s*(?:<!--.*-->|[#%]\s*dac:.*)\s*$")
_RULE = re.compile(r"\s*[-=_*~]{3,}\s*$")
_SHORT = 0.6  # A line this much shorter than the one after it was ended on purpose.
_UNWRAPPED = 130  # Nobody wraps lines this long.


def front_matter(text: str) -> tuple[Span | None, int]:
    """The YAML at the top, and where the body starts."""
    match = _FRONT_MATTER.match(text)
    return (Span(*match.span(1)), match.end()) if match else (None, 0)


def parse(text: str) -> Markup:
    matter, body = front_matter(text)
    markup = Markup(front_matter=matter)
    previous = ""
    for span in Lines(text):
        line = span.of(text)
        if comment := _COMMENT.match(line):
            markup.comments.append(span)
        if previous and _RULE.match(line) and _is_title(markup.blocks[-1], previous, line.strip()):
            markup.blocks[-1].kind = "heading"
            markup.blocks[-1].level = 1 if "=" in line else 2
        if span.start < body or comment or not line.strip() or _RULE.match(line):
            previous = ""
            continue
        bullet = _BULLET.match(line)
        if bullet or not previous or breaks(previous, line.strip()):
            level = bullet[0].count("#") if bullet else 0
            markup.blocks.append(Block("heading" if level else "paragraph", level=level))
            if bullet and not level:
                label, indent = bullet[0].strip(), len(bullet[0]) - len(bullet[0].lstrip())
                markup.blocks[-1].look = Look(label if label[1:] else "•", 1 + min(indent // 2, 5))
        prose = markup.blocks[-1].prose
        prose.put(" ", Span(span.start - 1, span.start))
        prose.copy(text, Span(span.start + (bullet.end() if bullet else 0), span.end))
        previous = "" if markup.blocks[-1].kind == "heading" else line.strip()
    return markup


def _is_title(block: Block, line: str, rule: str) -> bool:
    """A line by itself, underlined. Under a sentence, a rule only divides the page."""
    alone = len(block.prose) <= len(line) + 1
    return alone and not line.endswith((".", ",", ";")) and len(line) <= max(2 * len(rule), 60)


def breaks(line: str, following: str) -> bool:
    """Whether a line end is the writer's own, and not where the text happened to wrap."""
    if "\t" in line and "\t" in following:
        return True
    if following[0].islower() or line.endswith((",", "-")):
        return False
    turn = re.match(r"[A-Z][\w .#'-]{0,30}: ", following) and re.match(r"[\w .#'-]{1,31}: ", line)
    return bool(turn) or len(line) > _UNWRAPPED or len(line) < _SHORT * len(following)
