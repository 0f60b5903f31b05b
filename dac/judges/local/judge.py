"""The local judge: hears each source apart, then sets their rulings side by side."""

from collections.abc import Sequence
from dataclasses import replace

from dac.cache import Cache
from dac.evidence.index import Hit
from dac.findings import Stats, Verdict
from dac.judges.judge import Ruling, Statement
from dac.judges.local.confidence import calibrate
from dac.judges.local.hearing import Hearing
from dac.judges.tables.cells import rule_by_table
from dac.models.scorer import Scorer
from dac.settings import Settings
from dac.worker import Listener

_RIVAL = 0.5  # A further source must hold this share of the claim's words to be heard.


class LocalJudge:
    concurrency = 1
    divides = True

    def __init__(self, settings: Settings, cache: Cache, stats: Stats, listener: Listener) -> None:
        self._scorer = Scorer(settings, cache, stats, listener)
        self.identity: str | None = self._scorer.model.identity

    async def weigh(self, statement: Statement, hits: Sequence[Hit]) -> Ruling:
        rulings = [
            rule_by_table(statement.text, hit) or await Hearing(self._scorer, statement, hit).rule()
            for hit in hits
            if hit is hits[0] or hit.coverage >= _RIVAL or hit.units[0] in hit.source.table_of
        ]
        return calibrate(_side_by_side(rulings))

    def retry(self) -> None:
        self._scorer.retry()

    async def close(self) -> None:
        await self._scorer.close()


def _side_by_side(rulings: list[Ruling]) -> Ruling:
    worst = min(rulings, key=lambda ruling: (ruling.verdict.rank, ruling.fix is None))
    backing = next((ruling for ruling in rulings if ruling.verdict is Verdict.SUPPORTED), None)
    if backing is None:
        return worst
    if worst.verdict is not Verdict.CONTRADICTED:
        return backing
    return replace(
        worst,
        verdict=Verdict.DOUBTFUL,
        message=f"The sources disagree. {worst.message} {backing.message}",
        passages=worst.passages + backing.passages,
        fix=None,
    )
