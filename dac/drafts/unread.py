"""Account for all of a draft that is in no sentence, and say which skipped text holds figures."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from dac.drafts import framing
from dac.drafts.draft import Draft
from dac.findings import Skipped, Span

# No reader takes the numbers in these for something that the draft states.
_UNSTATED = ("citation", "comment", "struck", "table label", "calculation")
# These are mostly settings, so only a number with words before it counts as a figure.
_SETTINGS = ("markup", "front matter", "image", "not typeset")
_IN_WORDS = re.compile(r"[A-Za-z]{2,} [a-z]{2,} \\?[$€£]?\d[\d,.]*(?:\\?%| \w+)?")


def rest(draft: Draft) -> Iterator[Skipped]:
    """Each stretch with a letter or digit that is neither a claim nor a skipped sentence."""
    markup, text = draft.markup, draft.text
    known = [
        *markup.unread,
        *((span, "comment") for span in markup.comments),
        *((span, "front matter") for span in filter(None, [markup.front_matter])),
        *(
            (block.prose.origin(Span(0, len(block.prose))), block.kind)
            for block in markup.blocks
            if block.kind in ("code", "maths") and block.prose
        ),
    ]
    # What no parser speaks for is markup, so nothing can fall between the two.
    reasons = ["markup"] * len(text)
    read = [(item.span, "") for items in (draft.claims, draft.skipped) for item in items]
    for (start, end), reason in [*read, *known]:
        reasons[start:end] = [reason] * (end - start)
    at = 0
    for reason, run in groupby(reasons):
        span = Span(at, at := at + len(list(run)))
        stretch = span.of(text)
        if reason and any(map(str.isalnum, stretch)):
            start = span.end - len(stretch.lstrip())
            yield Skipped(draft.path, Span(start, start + len(stretch.strip())), reason)


def described(draft: Draft, skipped: Iterable[Skipped]) -> list[Skipped]:
    """In order, each with its line and whether it holds figures."""
    found = []
    for item in sorted(skipped, key=lambda item: item.span):
        text = item.span.of(draft.text)
        if item.reason in _SETTINGS:
            text = ". ".join(_IN_WORDS.findall(text))
        figures = item.reason not in _UNSTATED and framing.holds_figure(text)
        found.append(
            replace(item, line=draft.lines.locate(item.span.start)[0] + 1, figures=figures)
        )
    return found
