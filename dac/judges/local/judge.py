"""The local judge: measure, decide, try a fix, and word the ruling, for each source apart."""

import asyncio
from dataclasses import replace

from dac.evidence.index import Hit
from dac.findings import Verdict
from dac.judges.exact import quotations
from dac.judges.exact.alignment import align
from dac.judges.judge import NOTHING_FOUND, Ruling, Search, Statement
from dac.judges.local import fixes, policy
from dac.judges.local.fixes import Proposal
from dac.judges.local.measure import Measurement, measure
from dac.judges.local.premise import Premise, deciding_units, premises, tables_on
from dac.judges.local.signals import Signals
from dac.judges.local.wording import word
from dac.judges.tables.lookup import TableEvidence
from dac.models.manifest import Manifest
from dac.models.scorer import Scorer
from dac.text import figures
from dac.text.words import terms

_TRIALS = 2  # Fixes to try, at a call each.
_RIVAL = 0.8  # A further source gets a call if it matches the claim this well, beside the first.
_CLOSE = 0.6  # And one that could only disagree with a pass must also hold this share of it.


class LocalJudge:
    concurrency = 1

    def __init__(self, scorer: Scorer, manifest: Manifest, identity: str | None) -> None:
        self.identity = identity
        self._scorer = scorer
        self._manifest = manifest

    async def weigh(self, statement: Statement, search: Search) -> Ruling:
        return (await self.weigh_and_show(statement, search))[0]

    async def weigh_and_show(
        self, statement: Statement, search: Search
    ) -> tuple[Ruling, list[Premise]]:
        """The ruling, and what the model was given for it."""
        tables = await asyncio.to_thread(tables_on, statement, search)
        if settled := tables.ruling or _undisputed(statement, search, tables):
            return replace(settled, judge="local"), []
        await search.give_way(await asyncio.to_thread(_is_suspect, statement, search, tables))
        first, *others = await premises(statement, search, tables, self._scorer)
        rulings, shown = [await self._rule(first, search)], [first]
        for premise in others:
            passed = any(ruling.verdict is Verdict.SUPPORTED for ruling in rulings)
            if _is_rival(premise, first, passed):
                rulings.append(await self._rule(premise, search))
                shown.append(premise)
        return replace(_side_by_side(statement, rulings), judge="local"), shown

    def retry(self) -> None:
        self._scorer.retry()

    async def close(self) -> None:
        await self._scorer.close()

    async def _rule(self, premise: Premise, search: Search) -> Ruling:
        if verbatim := _verbatim(premise.statement.text, premise.hit):
            return verbatim
        measured = await measure(premise, self._scorer)
        signals, mends = await self.try_fixes(measured, search)
        outcome = policy.decide(signals, self._manifest)
        if not (premise.hit.runs or premise.tables.facts):  # There is nothing to quote.
            return Ruling(Verdict.UNSUPPORTED, NOTHING_FOUND, framing=outcome.framing)
        if outcome.verdict is not Verdict.CONTRADICTED and not policy.holds(
            signals, self._manifest
        ):
            mends = []
        deciding = await deciding_units(measured.premise, self._scorer)
        return word(replace(measured, deciding=deciding), signals, outcome, mends)

    async def try_fixes(
        self, measured: Measurement, search: Search
    ) -> tuple[Signals, list[Proposal]]:
        """If a small edit makes the claim right, the passage is about the same thing.

        Failing that, it gives a plain edit after which the claim is at least no longer red.
        """
        partial: list[Proposal] = []
        signals, premise, least = measured.signals, measured.premise, self._manifest.thresholds
        suspect = policy.chances(signals, self._manifest)["wrong"] >= least.doubtful
        worthwhile = [edits for edits in fixes.proposals(measured) if suspect or edits[0].plain]
        for n, edits in enumerate(worthwhile[:_TRIALS]):
            if n and not edits[0].plain:
                break
            text = premise.statement.text
            for edit in sorted(edits, key=lambda edit: edit.fix.span, reverse=True):
                text = edit.fix.apply(text)
            statement = replace(premise.statement, text=text)
            tables = premise.tables
            if tables.facts:
                rows = {passage for fact in tables.facts for passage in fact.passages}
                tables = await asyncio.to_thread(tables_on, statement, search)
                if not premise.on_cells:  # Cells that the prose outranked stay out.
                    tables = tables.only([f for f in tables.facts if rows.intersection(f.passages)])
            trial = await measure(
                replace(premise, statement=statement, tables=tables), self._scorer
            )
            chance = policy.chances(trial.signals, self._manifest)
            signals = replace(signals, mended=policy.logit(chance["right"]))
            if policy.holds(signals, self._manifest):
                return signals, edits
            if edits[0].plain and chance["wrong"] < least.contradicted:
                partial = partial or edits
        return signals, partial


def _undisputed(statement: Statement, search: Search, tables: TableEvidence) -> Ruling | None:
    """The one source that speaks to the claim has its very words."""
    alone = len(search.hits) == 1 and not tables.facts
    return _verbatim(statement.text, search.hits[0]) if alone else None


def _is_suspect(statement: Statement, search: Search, tables: TableEvidence) -> bool:
    return any(not check.agrees for check in tables.checks) or any(
        any(quotations.misquotes(statement.text, hit))
        or any(swap.plain for swap in align(statement.text, replace(hit, runs=hit.runs[:1])).swaps)
        for hit in search.hits[:1]
    )


def _is_rival(premise: Premise, first: Premise, passed: bool) -> bool:
    """A source with another figure matches the claim less for that very reason."""
    if premise.match >= max(_RIVAL * first.match, _CLOSE * passed):
        return True
    replaced = any(swap.plain for swap in premise.alignment.swaps)
    figured = (term for term in terms(premise.statement.text) if term[0].isdigit())
    with_figure = premise.match + premise.hit.share(set(figured))
    return replaced and with_figure >= _RIVAL * max(first.match, 1)


def _verbatim(claim: str, hit: Hit) -> Ruling | None:
    """Signs count too: -5 is not 5, nor $5 €5."""
    for n in hit.units:
        unit = hit.source.content.units[n]
        if unit.reading.rstrip(".").casefold() == claim.rstrip(".").casefold():
            passages = hit.source.passages([n])
            return Ruling(Verdict.SUPPORTED, f"{passages[0].where}, says the same.", passages, 0.99)
    return None


def _side_by_side(statement: Statement, rulings: list[Ruling]) -> Ruling:
    def order(ruling: Ruling) -> tuple[int, bool, bool, bool]:
        """That a source refutes the figure matters more than that another year or name fits it."""
        fixed = ruling.fix.apply(statement.text) if ruling.fix else statement.text
        year = figures.years(fixed) != figures.years(statement.text)
        figure = ruling.fix is not None and bool(figures.find(ruling.fix.text))
        return ruling.verdict.rank, year, not figure, ruling.fix is None

    worst = min(rulings, key=order)
    backing = next((ruling for ruling in rulings if ruling.verdict is Verdict.SUPPORTED), None)
    if backing is None:
        return worst
    if worst.verdict is not Verdict.CONTRADICTED:
        return backing
    return replace(
        worst,
        verdict=Verdict.DOUBTFUL,
        message=f"The sources disagree. {worst.message} {backing.message}",
        passages=(*worst.passages[:1], *backing.passages[:1]),
        fix=None,
        parts=(),
    )
