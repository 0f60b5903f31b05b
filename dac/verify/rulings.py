"""Rulings kept whole, so that an edit or a new start repeats no work for the other sentences."""

import asyncio
from collections.abc import Mapping

from pydantic import TypeAdapter, ValidationError

from dac.cache import Cache, code_digest, digest
from dac.evidence.index import Scope
from dac.evidence.library import OpenSources
from dac.findings import Passage, Stats, Verdict
from dac.judges.judge import NOTHING_FOUND, Judge, Ruling, Search, Statement
from dac.verify.agenda import Agenda

_RULING = TypeAdapter(Ruling)


class Rulings:
    """Any change to the evidence or to dac makes them all anew, from the judge's own cache."""

    def __init__(
        self,
        opened: OpenSources,
        judge: Judge,
        cache: Cache,
        stats: Stats,
        columns: Mapping[str, str],
        agenda: Agenda,
    ) -> None:
        self._opened = opened
        self._judge = judge
        self._cache = cache
        self._stats = stats
        self._columns = columns
        self._agenda = agenda
        self._basis = digest(code_digest(), judge.identity, opened.identity, columns)

    async def on(self, statement: Statement, scope: Scope | None) -> Ruling:
        if self._judge.identity is None:
            return await self._make(statement, scope)
        cited = None if scope is None else [(str(path), page) for path, page in scope.items()]
        key = digest("ruling", self._basis, statement.text, statement.context, cited)
        if ruling := self._kept(key):
            self._stats.cache_hits += 1
            return ruling
        ruling = await self._make(statement, scope)
        self._cache.set(key, _RULING.dump_python(ruling, mode="json"))
        return ruling

    async def _make(self, statement: Statement, scope: Scope | None) -> Ruling:
        sources = [s for path, s in self._opened.sources.items() if scope is None or path in scope]
        if not sources:
            return Ruling(Verdict.UNSUPPORTED, NOTHING_FOUND)
        search = self._opened.index.search
        hits = await asyncio.to_thread(search, statement.text, statement.context, scope)
        found = Search(sources, hits, self._columns, self._agenda.give_way)
        return await self._judge.weigh(statement, found)

    def _kept(self, key: str) -> Ruling | None:
        try:
            ruling = _RULING.validate_python(self._cache.get(key))
        except ValidationError:
            return None
        quoted = filter(None, [*ruling.passages, ruling.nearest])
        return ruling if all(map(self._real, quoted)) else None

    def _real(self, passage: Passage) -> bool:
        """A newer PDF library, say, may extract other text from the same file."""
        source = self._opened.sources.get(passage.path)
        return source is not None and passage.span.of(source.content.text) == passage.quote
