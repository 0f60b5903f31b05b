"""Finding a sentence that a decision recorded as dac 0.1.0 read it.

That release read raised numbers and citation fields as text, and divided sentences elsewhere
around citations. This puts its readings together again from the present text, so a match is as
exact as any other: a sentence that was edited still lapses.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, product
from typing import NamedTuple

from dac.drafts import typed_citations
from dac.drafts.draft import Draft
from dac.findings import Span
from dac.review.records import Anchor, mark, storable
from dac.review.sentences import Sentence
from dac.text import formats
from dac.text.prose import Block, Link, raised

_NEW_KINDS = ("number", "reference")
_MARKUP = re.compile(r"</?\w+>|\\[A-Za-z]+|[{}*]")
_MOST_SPELLINGS = 64
_MOST_JOINED = 30


class Reading(NamedTuple):
    """Sentences `first` to `last` read as one. If not `whole`, it is only a last citation."""

    first: int
    last: int
    whole: bool = True


class FirstReading:
    def __init__(self, draft: Draft, sentences: Sequence[Sentence]) -> None:
        self._draft = draft
        self._sentences = sentences
        self._spellings = [self._spelt(sentence) for sentence in sentences]
        self._tails = [(s.number, tail) for s in sentences for _, tail in _cuts(s.text)]
        self._by_mark: dict[str, set[Reading]] = defaultdict(set)
        for n, tail in self._tails:
            self._by_mark[mark(tail)].add(Reading(n, n, whole=False))
        for n in range(len(sentences)):
            for text, reading in self._readings(n):
                self._by_mark[mark(text)].add(reading)

    def find(self, anchor: Anchor, rival: Sentence | None) -> Sequence[Sentence]:
        """`rival` is a look-alike that stands where the sentence stood."""
        copies = sorted(r for r in self._by_mark.get(mark(anchor.sentence), ()) if r.whole)
        twins = anchor.twins
        if twins:
            copies = copies[twins.index : twins.index + 1] if twins.count == len(copies) else []
        moved = rival and not any(r.first <= rival.number <= r.last for r in copies)
        if twins or moved or len(copies) > 1:
            copies = [reading for reading in copies if self._is_between(anchor, reading)]
        if len(copies) != 1 or not self._follows(anchor.leans_on, copies[0].first):
            return ()
        found = self._sentences[copies[0].first : copies[0].last + 1]
        return found if self._cites_the_same(anchor, found) else ()

    def host(self, anchor: Anchor) -> Sentence | None:
        """The one sentence whose last citation holds what was then a sentence of its own."""
        hosts = {n for n, tail in self._tails if f" {anchor.sentence} " in f" {tail} "}
        return self._sentences[hosts.pop()] if len(hosts) == 1 else None

    def _is_between(self, anchor: Anchor, reading: Reading) -> bool:
        after = self._by_mark.get(anchor.after, ())
        ends = not anchor.after and reading.last == len(self._sentences) - 1
        followed = ends or any(r.first == reading.last + r.whole for r in after)
        led = self._follows([anchor.before], reading.first) if anchor.before else not reading.first
        return followed and led

    def _follows(self, marks: Sequence[str], n: int) -> bool:
        """Whether these are the marks of what comes just before sentence `n`."""
        starts = {n}
        for earlier in reversed(marks):
            readings = self._by_mark.get(earlier, ())
            starts = {r.first + (not r.whole) for r in readings if r.last + 1 in starts}
        return bool(starts)

    def _cites_the_same(self, anchor: Anchor, found: Sequence[Sentence]) -> bool:
        """What it did not know for a citation is in the sentence's text, which has matched."""
        then = {target.rstrip(".,;:") for target in anchor.cites}
        links = [link for s in found for _, link in self._links(s) if link.kind not in _NEW_KINDS]
        now = {link.target.rstrip(".,;:") for link in links}
        return then <= now and all(target in anchor.sentence for target in now - then)

    def _readings(self, n: int) -> Iterator[tuple[str, Reading]]:
        texts = self._spellings[n]
        if n and self._sentences[n - 1].block == self._sentences[n].block:
            # A citation after a full stop was taken for the start of the next sentence.
            tails = (tail for _, tail in _cuts(self._sentences[n - 1].text))
            texts = [*texts, *(f"{tail} {text}" for tail in tails for text in texts)]
        for last in range(n, min(n + _MOST_JOINED, len(self._sentences))):
            for text in texts:
                yield text, Reading(n, last)
                yield from ((head, Reading(n, last)) for head, _ in _cuts(text))
            sentence, following = self._sentences[last], self._sentences[last + 1 : last + 2]
            # No sentence ended at a stop with a citation right after it.
            open_ended = [text for text in texts if text[-1:] not in ".!?"]
            if not (open_ended and following and following[0].block == sentence.block):
                return
            pairs = product(open_ended, self._spellings[last + 1])
            texts = [" ".join(pair) for pair in islice(pairs, _MOST_SPELLINGS)]

    def _links(self, sentence: Sentence) -> list[tuple[Span, Link]]:
        start, end = sentence.place
        links = self._draft.markup.blocks[sentence.block].links
        return [(at, link) for at, link in links if start < at.end <= end]

    def _spelt(self, sentence: Sentence) -> list[str]:
        """Each way in which it may have read, with the citations that now read as nothing."""
        block = self._draft.markup.blocks[sentence.block]
        text, (at, end) = block.prose.text, sentence.place
        marks = [(s.end, k) for s, k in self._links(sentence) if s.start == s.end]
        marks = [(n, link) for n, link in marks if link.kind in (*_NEW_KINDS, "key")]
        parts: list[Sequence[str]] = []
        for n, group in groupby(sorted(marks, key=lambda m: m[0]), key=lambda m: m[0]):
            links = [link for _, link in group]
            shown, written = _extent(block, Span(at, end), max(n, at), links)
            forms = _forms(written.of(self._draft.text), text[: shown.start][-1:])
            known = all(link.kind == "key" for link in links)
            parts += [[text[at : shown.start]], [shown.of(text)] * known + forms]
            at = shown.end
        spellings = islice(product(*parts, [text[at:end]]), _MOST_SPELLINGS)
        texts = [*map("".join, spellings), *self._unexpanded(sentence)]
        return [storable(" ".join(text.split())) for text in texts]

    def _unexpanded(self, sentence: Sentence) -> list[str]:
        """A LaTeX macro with parameters read as its arguments, and in maths as it is typed."""
        calls = [call for call in self._draft.markup.expanded if sentence.span.overlaps(call)]
        if not calls:
            return []
        written = sentence.span.of(self._draft.text)
        printing = {n: m for n, m in self._draft.markup.macros.items() if isinstance(m, str)}
        blocks = formats.parse(written, self._draft.path, dict(printing)).blocks
        return [read.prose.text for read in blocks if read.prose][:1]


def _extent(block: Block, within: Span, at: int, links: Sequence[Link]) -> tuple[Span, Span]:
    """What stands for a citation in the prose, and all of the file that the prose omits there."""
    cited = Span(min(link.span.start for link in links), max(link.span.end for link in links))

    def origin(n: int) -> Span:
        return block.prose.origin(Span(n, n + 1))

    start = end = at
    while start > within.start and origin(start - 1).overlaps(cited):
        start -= 1
    while end < within.end and origin(end).overlaps(cited):
        end += 1
    before = origin(start - 1).end if start else cited.start
    after = origin(end).start if end < len(block.prose) else cited.end
    return Span(start, end), Span(min(before, cited.start), max(after, cited.end))


def _forms(written: str, before: str) -> list[str]:
    plain = _MARKUP.sub("", written).replace("~", " ")
    if not re.fullmatch(r"[\d\W]+", plain):
        bare = re.sub(r"\\[A-Za-z]+|[{}]", "", written)  # The <see> of \cite<see> is no tag.
        return list(dict.fromkeys([plain, written, bare]))
    whole = raised(plain, before)
    # Word may keep each number in a run of its own, and only a run of digits was raised.
    apart = re.sub(r"\d+", lambda m: raised(m[0], "" if m.start() else before), plain)
    return list(dict.fromkeys([whole if plain.isdigit() else plain, plain, whole, apart]))


def _cuts(text: str) -> Iterator[tuple[str, str]]:
    """The sentence on both sides of each stop that has only citations after it."""
    stops = [match.end() for match in re.finditer(r"[.!?][\"”’)]* ", text)]
    rest = list(text)
    for citation in typed_citations.find(text) if stops else ():
        if not citation.reading:
            rest[slice(*citation.span)] = " " * len(range(*citation.span))
    for stop in stops:
        if not any(letter.isalnum() for letter in rest[stop:]):
            yield text[: stop - 1], text[stop:]
