"""The local judge."""

from collections.abc import Sequence

from dac.cache import Cache
from dac.errors import DacError
from dac.evidence.index import Hit
from dac.findings import Stats, Verdict
from dac.judges.judge import NOTHING_FOUND, Ruling, Statement
from dac.judges.local.scorer import Scorer
from dac.settings import Settings
from dac.text.words import terms
from dac.worker import Listener


class LocalJudge:
    concurrency = 1
    divides = True

    def __init__(self, settings: Settings, cache: Cache, stats: Stats, listener: Listener) -> None:
        self._scorer = Scorer(settings, cache, stats, listener)

    async def weigh(self, statement: Statement, hits: Sequence[Hit]) -> Ruling:
        hit = hits[0]
        scores = await self._scorer.score(hit.reading, statement.text)
        if scores is None:
            raise DacError("This sentence is too long for the model. Split it.")
        passages = hit.source.passages(hit.units[:1])
        if scores.entailed >= 0.5:
            return Ruling(Verdict.SUPPORTED, f"{passages[0].where}, backs this.", passages)
        own = set(terms(statement.text))
        if scores.contradicted >= 0.9 and len(
            own & set(hit.source.terms[hit.units[0]])
        ) >= 0.4 * len(own):
            return Ruling(Verdict.CONTRADICTED, f"{passages[0].where}, says otherwise.", passages)
        return Ruling(Verdict.UNSUPPORTED, NOTHING_FOUND)

    def retry(self) -> None:
        self._scorer.retry()

    async def close(self) -> None:
        await self._scorer.close()
