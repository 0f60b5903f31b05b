"""One claim before one source: the model reads the language, and code does the figures."""

from dataclasses import dataclass, replace

from dac.errors import DacError
from dac.evidence.index import Hit
from dac.findings import Fix, Span, Verdict
from dac.judges.exact import names, quotations
from dac.judges.exact.alignment import Alignment, Swap, align, name_swaps, word_swaps
from dac.judges.exact.rewrite import smallest
from dac.judges.judge import NOTHING_FOUND, Ruling, Statement
from dac.judges.local import guard
from dac.models.scorer import Scorer, Scores
from dac.text.words import words

# Words of evidence. Most claims are settled by the first, which takes a third of the time.
NARROW, WIDE = 60, 150
# The model's scores, chosen on the dev halves of the labelled sets (docs/accuracy.md).
SURE = 0.99  # Entailed: enough to stop at a narrow look, or to trust the widest.
SUPPORTED = 0.95
MENDED = 0.9  # Entailed, where code has vouched for the figures.
RED = 0.9
RED_ALONE = 0.98  # With no edit that mends the claim to vouch for it.
AMBER = 0.2
# The share of the claim's words that the passage must have.
RED_OVERLAP = 0.45
AMBER_OVERLAP = 0.3
_SWAPS = 3  # Edits to try, at a call each.


@dataclass(frozen=True)
class Reading:
    """The model's view of the claim against one choice of units."""

    hit: Hit
    alignment: Alignment
    scores: Scores

    @property
    def backs(self) -> bool:
        vouched = self.alignment.working or self.alignment.restatements
        return self.scores.entailed >= (MENDED if vouched else SUPPORTED)

    @property
    def undecided(self) -> bool:
        return not self.backs and self.scores.contradicted < AMBER


class Hearing:
    def __init__(self, scorer: Scorer, statement: Statement, hit: Hit) -> None:
        self._scorer = scorer
        self._statement = statement
        self._text = statement.text
        self._hit = hit

    async def rule(self) -> Ruling:
        """Its `confidence` is a raw score, yet to be calibrated."""
        for unit in self._hit.units[:3]:
            if _same_words(self._hit.source.reading([unit]), self._text):
                return self._ruling(Verdict.SUPPORTED, "says the same", (unit,), 1.0)
        narrow = wide = await self._read(self._hit.within(NARROW))
        # A long source with few of the claim's words has little more to say.
        short = self._hit.within(WIDE).units == self._hit.units
        remote = self._hit.coverage < 0.25 and narrow.scores.entailed < 0.5 and not short
        if narrow.scores.entailed < SURE and not remote:
            wide = await self._read(self._hit.within(WIDE))
        widest = await self._read(self._hit) if wide.undecided and self._more(wide) else wide
        if wide.scores.contradicted < AMBER and (ruling := self._dissent(narrow, widest)):
            return ruling
        wide = widest if widest.scores.entailed >= SURE else wide
        if wide.backs:
            return await self._backed(wide)
        return await self._disputed(narrow, wide)

    def _dissent(self, *readings: Reading) -> Ruling | None:
        """A plain contradiction in one look is not outvoted by another."""
        for reading in readings:
            if (against := reading.scores.contradicted) >= RED:
                like = guard.likeness(self._statement, reading.hit)
                if like.overlap >= RED_OVERLAP and not (like.stranger or like.other_period):
                    units = reading.hit.core(self._text)
                    return self._ruling(Verdict.DOUBTFUL, "may say otherwise", units, against)
        return None

    def _more(self, wide: Reading) -> bool:
        """Whether a still wider look is worth its time: the source has much of the claim."""
        return self._hit.coverage >= 0.5 and len(self._hit.units) > len(wide.hit.units)

    async def _read(self, hit: Hit) -> Reading:
        alignment = align(self._text, hit)
        scores = await self._scorer.score(alignment.premise, self._text)
        if scores is None:
            if len(hit.units) == 1:
                raise DacError(
                    "This sentence and its passage are too long for the model. Split it."
                )
            return await self._read(replace(hit, units=hit.units[: len(hit.units) // 2]))
        if scores.entailed < SUPPORTED and alignment.restatements:
            # Code has found that 0.5 g is 500 mg, so the model need not.
            restated = await self._scorer.score(alignment.premise, alignment.edited())
            scores = max(scores, restated or scores)
        return Reading(hit, alignment, scores)

    async def _backed(self, reading: Reading) -> Ruling:
        """The model is content, but it overlooks a digit or a word."""
        if ruling := await self._misquoted(reading):
            return ruling
        for swap in reading.alignment.swaps[:_SWAPS]:
            if swap.telling and (ruling := await self._mended(reading, swap)):
                return ruling
        units = reading.hit.units
        for figure in reading.alignment.unfounded:
            message = f"backs the rest, but does not give {figure.text}"
            return self._ruling(Verdict.DOUBTFUL, message, units[:2], 0.5, figure.span)
        for name in names.find(self._text, self._hit.source):
            if name.unheard_of(self._hit.source):
                message = f"backs the rest, but does not mention {name.text}"
                return self._ruling(Verdict.DOUBTFUL, message, units[:2], 0.5, name.span)
        working = "".join(f": {step}" for step in reading.alignment.working[:1])
        return self._ruling(
            Verdict.SUPPORTED,
            f"backs this{working}",
            reading.hit.core(self._text),
            reading.scores.entailed,
        )

    async def _disputed(self, narrow: Reading, wide: Reading) -> Ruling:
        like = guard.likeness(self._statement, narrow.hit)
        against = wide.scores.contradicted
        unsupported = Ruling(Verdict.UNSUPPORTED, NOTHING_FOUND, confidence=wide.scores.neutral)
        if like.overlap < AMBER_OVERLAP or like.stranger:
            return unsupported
        if ruling := await self._misquoted(wide):
            return ruling
        swaps = [swap for swap in wide.alignment.swaps if swap.telling or against >= AMBER]
        if against >= AMBER:
            swaps = [*swaps[:2], *name_swaps(self._text, narrow.hit)[:1]]
            swaps += word_swaps(self._text, narrow.hit)[:2] if like.overlap >= RED_OVERLAP else []
        for swap in swaps[:_SWAPS]:
            if ruling := await self._mended(wide, swap):
                return ruling
        if against < AMBER or like.thin or like.other_period:
            return unsupported
        witness = await self._witness(wide) if against >= RED else None
        units = (witness,) if witness is not None else wide.hit.core(self._text)
        twice = witness is not None or narrow.scores.contradicted >= RED
        if (
            against >= RED_ALONE
            and twice
            and narrow.scores.entailed < 0.5
            and self._same_subject(like, witness)
        ):
            return self._ruling(Verdict.CONTRADICTED, "says otherwise", units, against)
        return self._ruling(Verdict.DOUBTFUL, "may say otherwise", units, against)

    def _same_subject(self, like: guard.Likeness, witness: int | None) -> bool:
        # The model reads a table badly, and what code could work out has been ruled on already.
        tabular = (self._hit.units[0] if witness is None else witness) in self._hit.source.table_of
        others = like.other_name or like.other_measure
        if witness is not None:
            alone = guard.likeness(self._statement, replace(self._hit, units=(witness,)))
            others = others or alone.other_name or alone.other_measure
        return like.overlap >= RED_OVERLAP and not others and not tabular

    async def _mended(self, reading: Reading, swap: Swap) -> Ruling | None:
        """If one small edit makes the claim supported, the passage is about the same thing."""
        scores = await self._scorer.score(
            reading.alignment.premise, reading.alignment.edited(swap.fix)
        )
        if scores is None or scores.entailed < MENDED:
            return None
        fix = smallest(self._text, swap.fix)
        message = f"says {swap.given}, not {swap.claimed}"
        if swap.working:
            message = f"implies {swap.given}, not {swap.claimed}: {swap.working}"
        sure = swap.telling or (reading.scores.contradicted >= RED and not swap.rivalled)
        verdict = Verdict.CONTRADICTED if sure else Verdict.DOUBTFUL
        return self._ruling(verdict, message, (swap.unit,), scores.entailed, fix.span, fix)

    async def _misquoted(self, reading: Reading) -> Ruling | None:
        for fault in quotations.misquotes(self._text, self._hit):
            if fault.fix:
                message = f"has other words: “{fault.said}”"
                scores = await self._scorer.score(
                    reading.alignment.premise, fault.fix.apply(self._text)
                )
                if scores is None or scores.entailed < MENDED:
                    return self._ruling(Verdict.DOUBTFUL, message, fault.units, 0.9, fault.span)
                fix = smallest(self._text, fault.fix)
                return self._ruling(Verdict.CONTRADICTED, message, fault.units, 0.9, fix.span, fix)
            if reading.backs:
                message = "backs the sense, but does not have these words"
                return self._ruling(
                    Verdict.DOUBTFUL, message, reading.hit.units[:2], 0.5, fault.span
                )
        return None

    async def _witness(self, reading: Reading) -> int | None:
        """The one unit that says otherwise, if a single one does."""
        for unit in reading.hit.units[:3]:
            hit = replace(reading.hit, units=(unit,))
            like = guard.likeness(self._statement, hit)
            if like.overlap >= AMBER_OVERLAP and not like.other_period:
                scores = await self._scorer.score(hit.reading, self._text)
                if scores and scores.contradicted >= RED:
                    return unit
        return None

    def _ruling(
        self,
        verdict: Verdict,
        says: str,
        units: tuple[int, ...],
        score: float,
        focus: Span | None = None,
        fix: Fix | None = None,
    ) -> Ruling:
        passages = self._hit.source.passages(units)
        return Ruling(verdict, f"{passages[0].where}, {says}.", passages, score, focus, fix)


def _same_words(one: str, other: str) -> bool:
    # Signs count too: -5 is not 5, nor $5 €5.
    return words(one) == words(other) and one.rstrip(".").casefold() == other.rstrip(".").casefold()
