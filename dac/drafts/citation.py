"""A citation that is typed as text, as it is found in a block."""

import re
from dataclasses import dataclass

from dac.findings import Span


@dataclass(frozen=True)
class Cited:
    """One work: a number in the reference list, authors and a year, or a URL."""

    target: str
    page: int | None = None


@dataclass(frozen=True)
class Citation:
    span: Span
    works: tuple[Cited, ...] = ()  # A pin such as "(p. 4)" names none.
    reading: str = ""  # What stands for it, where the sentence would not read without it.
    sure: bool = True  # If not, it counts only in a sentence that has another citation.


def starts_sentence(before: str) -> bool:
    """Whether a sentence starts after this."""
    return bool(re.search(r"(?:^|(?<!\bal)[.!?][\"”’)]?(?:\[[\d, –-]+\]|[⁰¹²³⁴-⁹]+)? )$", before))
