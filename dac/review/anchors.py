"""Finding a decision's sentence again. In doubt a decision lapses: it never takes a look-alike."""

import os
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, islice
from typing import Literal, NamedTuple

from rapidfuzz import fuzz, process

from dac.drafts.draft import Draft
from dac.findings import Span
from dac.review.first_reading import FirstReading
from dac.review.records import READING, Anchor, Twins, mark, storable
from dac.review.sentences import Sentence, sentences
from dac.text import printed
from dac.text.words import words

_SIDES: tuple[Literal["before", "after", "heading"], ...] = ("before", "after", "heading")
_SIMILAR = 60  # Out of 100.
_COMPARED = 100  # The most wordings among which look-alikes are sought.
_KEPT = 5  # The most look-alikes, or sentences leant on, that an anchor remembers.

CHANGED = "The sentence has changed."
GONE = "The sentence is no longer in the draft."
ONLY_CITATION = "It was made on the citation alone, which is now a part of this sentence."
AMBIGUOUS = "The sentence occurs more than once, and the copies cannot be told apart."


class Found(NamedTuple):
    """With `lapsed`, `sentence` is only where to show the decision: what its sentence became."""

    sentence: Sentence | None
    lapsed: str | None = None


class Anchors:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.sentences = sentences(draft)
        self._texts = [sentence.text for sentence in self.sentences]
        self._copies: dict[str, list[Sentence]] = defaultdict(list)
        self._between: dict[tuple[str, str], list[Sentence]] = defaultdict(list)
        for sentence in self.sentences:
            self._copies[sentence.text].append(sentence)
            self._between[sentence.before, sentence.after].append(sentence)

    def at(self, span: Span) -> Sentence | None:
        """The innermost sentence that holds a stretch, or else the first that it touches."""
        reached = bisect_right(self.sentences, span.start, key=lambda s: s.span.start)
        earlier = (self.sentences[n] for n in reversed(range(reached)))
        holder = next((s for s in earlier if s.span.contains(span)), None)
        return holder or next((s for s in self.sentences if s.span.overlaps(span)), None)

    def anchor(self, sentence: Sentence) -> Anchor:
        copies = self._copies[sentence.text]
        apart = tuple(
            side
            for side in _SIDES
            if self._sides[sentence.text, side, getattr(sentence, side)] == 1
        )
        index = bisect_left(copies, sentence.number, key=lambda copy: copy.number)
        similar = [text for text in self._like(sentence.text) if text != sentence.text]
        said = storable(printed.words(self._draft.markup.blocks[sentence.block], sentence.place))
        return Anchor(
            sentence=sentence.text,
            printed=said if said != sentence.text else "",
            cites=sentence.cites,
            leans_on=self._before(sentence, self._reach(sentence)),
            heading=sentence.heading,
            before=sentence.before,
            after=sentence.after,
            similar=tuple(map(mark, similar[:_KEPT])),
            twins=Twins(count=len(copies), index=index, apart=apart) if len(copies) > 1 else None,
            reading=READING,
        )

    def find_all(self, anchor: Anchor, signs_off: bool) -> list[Found]:
        """What an earlier release took for one sentence may be several now."""
        found = self.find(anchor)
        if not found.lapsed or anchor.reading != 1:
            return [found]
        if held := self._first_reading.find(anchor, self._edited_in_place(anchor)):
            return [Found(sentence) for sentence in held]
        if host := self._first_reading.host(anchor):
            # An error in a citation is one in its sentence, but a right one vouches for no more.
            return [Found(host, ONLY_CITATION if signs_off else None)]
        return [found]

    def find(self, anchor: Anchor) -> Found:
        copies = self._copies.get(anchor.sentence, [])
        same = _pick(anchor, copies)
        edited = self._edited_in_place(anchor)
        if same and edited and _shared(anchor, edited) > _shared(anchor, same):
            return Found(edited, CHANGED)  # The old words live on, but somewhere else.
        if same is None:
            if edited is None and copies and len(copies) >= _count(anchor):
                return Found(max(copies, key=lambda copy: _shared(anchor, copy)), AMBIGUOUS)
            heir = edited or self._heir(anchor)
            return Found(heir, CHANGED if heir else AMBIGUOUS if copies else GONE)
        if same.cites != anchor.cites and not self._relinked(anchor.cites, same.cites):
            return Found(same, "What the sentence cites has changed.")
        if self._before(same, len(anchor.leans_on)) != anchor.leans_on:
            return Found(same, "The text that the sentence refers back to has changed.")
        return Found(same)

    def _relinked(self, old: tuple[str, ...], new: tuple[str, ...]) -> bool:
        """Whether the links differ only as they must once the draft has moved or been renamed."""

        def same(was: str, now: str) -> bool:
            if now in (was, self._renamed(was)):
                return True
            short, long = sorted(
                ("/" + re.sub(r"^(?:\.\.?/)+", "", t) for t in (was, now)), key=len
            )
            if not long.endswith(short) or re.match(r"[/\\]|\w+:", was) or "://" in now:
                return False
            return not os.path.lexists(self._draft.path.parent / was.replace("\0", ""))

        return len(old) == len(new) and all(any(same(was, now) for now in new) for was in old)

    def _renamed(self, target: str) -> str:
        """When a draft is renamed, so is its evidence folder, and with it every link into that."""
        path, old = self._draft.path, re.match(r"(?:\./)?([^/]+\.evidence)/", target)
        if not old or os.path.lexists(path.parent / old[1]):
            return target
        return f"{target[: old.start(1)]}{path.stem}.evidence{target[old.end(1) :]}"

    @cached_property
    def _first_reading(self) -> FirstReading:
        return FirstReading(self._draft, self.sentences)

    def _reach(self, sentence: Sentence) -> int:
        """How many sentences back the one is that names the subject."""
        reach = 0
        while reach < min(_KEPT, sentence.number) and self.sentences[sentence.number - reach].leans:
            reach += 1
        return reach

    def _before(self, sentence: Sentence, count: int) -> tuple[str, ...]:
        return tuple(map(mark, self._texts[max(sentence.number - count, 0) : sentence.number]))

    @cached_property
    def _sides(self) -> Counter[tuple[str, str, str]]:
        return Counter((s.text, side, getattr(s, side)) for s in self.sentences for side in _SIDES)

    @cached_property
    def _with_word(self) -> dict[str, list[str]]:
        texts = defaultdict(list)
        for text in self._copies:
            for word in dict.fromkeys(words(text)):
                texts[word].append(text)
        return dict(texts)

    def _like(self, text: str) -> list[str]:
        """Most alike first. In a long draft, of those that share its rarest words.

        One that is missed can only be taken for an edit, which makes a decision lapse.
        """
        among: Iterable[str] = self._copies
        if len(self._copies) > _COMPARED:
            sharing = [self._with_word.get(word, []) for word in dict.fromkeys(words(text))]
            sharing.sort(key=len)
            among = chain.from_iterable(sharing)
        choices = list(dict.fromkeys(islice(among, _COMPARED)))
        found = process.extract(text, choices, scorer=fuzz.ratio, score_cutoff=_SIMILAR, limit=None)
        return [like for like, _, _ in found]

    def _edited_in_place(self, anchor: Anchor) -> Sentence | None:
        """A new look-alike that stands between the sentence's old neighbours."""
        for sentence in self._between.get((anchor.before, anchor.after), []):
            alike = fuzz.ratio(sentence.text, anchor.sentence) >= _SIMILAR
            if alike and _is_new(anchor, sentence):
                return sentence
        return None

    def _heir(self, anchor: Anchor) -> Sentence | None:
        """What the sentence most likely became."""
        slot = self._between.get((anchor.before, anchor.after), [])
        if len(slot) == 1 and slot[0].text != anchor.sentence:
            return slot[0]
        like = (s for text in self._like(anchor.sentence) for s in self._copies[text][:_COMPARED])
        new = (sentence for sentence in like if _is_new(anchor, sentence))
        return max(new, key=lambda sentence: _shared(anchor, sentence), default=None)


def _count(anchor: Anchor) -> int:
    return anchor.twins.count if anchor.twins else 1


def _is_new(anchor: Anchor, sentence: Sentence) -> bool:
    known = (mark(anchor.sentence), anchor.before, anchor.after, *anchor.similar)
    return mark(sentence.text) not in known


def _matching(anchor: Anchor, sentence: Sentence) -> set[str]:
    return {side for side in _SIDES if getattr(anchor, side) == getattr(sentence, side)}


def _shared(anchor: Anchor, sentence: Sentence) -> int:
    return len(_matching(anchor, sentence))


def _pick(anchor: Anchor, copies: list[Sentence]) -> Sentence | None:
    """Which of the sentences with the anchor's very words is its own."""
    twins = anchor.twins
    if twins is None and len(copies) == 1:
        return copies[0]
    if twins and twins.index < twins.count == len(copies):
        unmoved = copies[twins.index]
        if _shared(anchor, unmoved) == len(_SIDES):
            return unmoved
    best = max((_shared(anchor, copy) for copy in copies), default=0)
    leaders = [copy for copy in copies if _shared(anchor, copy) == best]
    if len(leaders) != 1:
        return None
    matching = _matching(anchor, leaders[0])
    # Once a copy has gone, the one that is left may have taken over a neighbour from it.
    if len(copies) < _count(anchor) and len(matching) < len(_SIDES):
        return None
    telling = twins.apart if twins else _SIDES
    return leaders[0] if matching.intersection(telling) else None
