"""The local judge, with the chat model for the claims that it leaves unsure."""

from dataclasses import replace

from dac.evidence import long_tables
from dac.evidence.index import Hit, Run
from dac.findings import Verdict
from dac.judges.judge import Judge, Ruling, Search, Statement
from dac.judges.local.judge import LocalJudge
from dac.judges.local.premise import Premise


class SecondOpinion:
    concurrency = 1
    identity: str | None = None  # Each judge keeps its own answers.

    def __init__(self, local: LocalJudge, chat: Judge) -> None:
        self._local = local
        self._chat = chat

    async def weigh(self, statement: Statement, search: Search) -> Ruling:
        first, shown = await self._local.weigh_and_show(statement, search)
        if not first.unsure:
            return first
        hits = [premise.hit for premise in shown if premise.hit.runs] + _rows(shown[0], search)
        second = await self._chat.weigh(statement, replace(search, hits=hits))
        limited = first.signals.get("ocr") or first.signals.get("unsure_cell")
        if limited and second.verdict is not Verdict.UNSUPPORTED:
            return first  # The doubt is about the reading of the source, which both judges share.
        if second.verdict is Verdict.UNSUPPORTED:
            second = replace(second, nearest=first.nearest or next(iter(first.passages), None))
        message = f"{second.message} (The chat model ruled, as the local one was unsure.)"
        focus = None if second.verdict is Verdict.SUPPORTED else second.focus or first.focus
        return replace(second, message=message, focus=focus, signals=first.signals)

    def retry(self) -> None:
        self._local.retry()
        self._chat.retry()

    async def close(self) -> None:
        await self._local.close()
        await self._chat.close()


def _rows(premise: Premise, search: Search) -> list[Hit]:
    """The table rows behind the facts that the local model was given."""
    quoted = {(p.path, p.span) for fact in premise.tables.facts for p in fact.passages}
    hits = []
    for source in (source for source in search.sources if quoted):
        if long := long_tables.of(source):
            own = (long.row_at(span.start) for path, span in quoted if path == source.path)
            source = long.excerpt(sorted(own))
        units = source.content.units
        rows = [Run((n,), 1) for n in source.table_of if (source.path, units[n].span) in quoted]
        hits += [Hit(source, tuple(rows), {})] if rows else []
    return hits
