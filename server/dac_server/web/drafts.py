"""The drafts that a review server serves, and what a reviewer can do to them."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

from dac.drafts.draft import Draft
from dac.errors import DacError
from dac.evidence.library import Stamp, stamp
from dac.evidence.source import Source
from dac.findings import Fix, Passage, Span
from dac.project import shown
from dac.review import Choice, Shown, reattach, strays
from dac.settings import Settings
from dac.verify.checker import Checker
from dac.verify.discovery import drafts_in
from dac.verify.plan import Request
from dac.worker import Activity
from dac_server.web import sources, spots, view, writes
from dac_server.web.changes import MOST_PICKS, Decide, Edit, Picks, Remove, Undo
from dac_server.web.watched import State, Watched


class Drafts:
    def __init__(self, request: Request, settings: Settings) -> None:
        self.checker = Checker(settings, self._hear)
        self.activity: Activity | None = None
        self.added: dict[Path, Stamp] = {}  # The sources that were dropped on the page.
        self._request = request
        self._listed: dict[str, Request] = {}
        self._watched: dict[str, Watched] = {}

    def read(self) -> Iterator[Watched]:
        """Those that a page has open."""
        return (draft for draft in self._watched.values() if draft.readers)

    async def names(self) -> list[str]:
        found = [self._request]
        if self._request.path.is_dir():
            found = (await asyncio.to_thread(drafts_in, self._request))[0]
        self._listed = {view.name(request.path): request for request in found}
        return list(self._listed)

    async def draft(self, name: str) -> Watched:
        if name not in self._watched:
            if name not in self._listed and name not in await self.names():
                raise DacError(f"{name} is not among the drafts under review.", "missing")
            if name not in self._watched:
                self._watched[name] = Watched(self._listed[name], self.checker)
        return self._watched[name]

    async def source(self, state: State, name: str) -> Source:
        for path in state.ready()[0].evidence.sources:
            if view.name(path) == name:
                return await self.checker.library.source(path)
        raise DacError(f"{name} is not among this draft's sources.", "missing")

    async def decide(self, draft: Watched, asked: Decide) -> dict[str, Any]:
        sent = draft.sent
        await draft.catch_up()
        state = draft.state
        plan = state.ready()[0]
        if asked.revision != state.revision:
            raise DacError("The draft or its evidence has just changed. Look again.", "stale")
        rows = {row.key: row for row in await asyncio.to_thread(view.rows, state)}
        attached = await self._attached(state, asked.attach or [])
        choices = []
        for key in asked.sentences:
            if (row := rows.get(key)) is None:
                raise DacError("There is no such sentence.", "missing")
            if row.pending and asked.action != "note":
                raise DacError("This claim is still being checked. Wait for its verdict.", "stale")
            where, screen = (row.file.path, row.sentence.span), None
            if named := asked.shown.get(key):
                screen = Shown(frozenset(named.decisions), named.verdict)
            elif sent.revision == state.revision and sent.review:
                screen = Shown(frozenset(d.id for d in sent.review.standing(*where).live))
            choices.append(
                Choice(*where, asked.action, asked.reason, row.findings, attached, screen)
            )
        review = await self.checker.review(plan)
        return {"ids": await asyncio.to_thread(review.record, choices, asked.reviewer)}

    async def undo(self, draft: Watched, asked: Undo) -> dict[str, Any]:
        review = await self.checker.review(draft.state.ready()[0])
        return {"undone": await asyncio.to_thread(review.undo, asked.ids, asked.reviewer)}

    async def edit(self, draft: Watched, asked: Edit) -> dict[str, Any]:
        await draft.catch_up()
        file, span = _file(draft.state, asked.file), Span(asked.start, asked.end)
        sentences = [sentence.span for sentence in draft.state.ready()[1].sentences(file.path)]
        if asked.digest != view.text_digest(file.text):
            if asked.spot is None:
                raise writes.changed(file.path)
            if (shift := spots.shift(asked.spot, file.text, sentences)) is None:
                raise DacError("That sentence has changed meanwhile, so it was left.", "stale")
            span = span.shifted(shift)
        back, text = await asyncio.to_thread(writes.edit, file, Fix(span, asked.text))
        spot = spots.after(Fix(span, back.span.of(text)), text, sentences)
        place = {"file": asked.file, "digest": view.text_digest(text), **back.span._asdict()}
        return {"back": {**place, "text": back.text, "spot": spot.model_dump()}}

    async def add_source(
        self, draft: Watched, name: str, chunks: AsyncIterator[bytes]
    ) -> dict[str, Any]:
        path = await writes.add_source(draft.state.ready()[0], name, chunks)
        await draft.catch_up()
        if path not in draft.state.ready()[0].evidence.sources:
            raise DacError(
                f"{shown(path)} was saved, but is not read as a source: it is excluded, "
                "a draft, or a report by dac."
            )
        self.added[path] = stamp(path)
        return {"source": view.name(path)}

    async def remove_source(self, draft: Watched, asked: Remove) -> None:
        """Only a copy that the page made, so the original is still wherever it came from."""
        own = draft.state.ready()[0].evidence.sources
        path = next((p for p in own if p in self.added and view.name(p) == asked.source), None)
        if path is None:
            raise DacError(f"{asked.source} was not added on this page, so it was kept.", "missing")
        writes.remove_source(path, self.added[path])
        del self.added[path]

    async def reattach(self, draft: Watched) -> None:
        plan = draft.state.ready()[0]
        for file in plan.files:
            for old in await asyncio.to_thread(strays, file, plan.surroundings):
                await asyncio.to_thread(reattach, old, file)
        draft.restart()

    async def retry(self, draft: Watched) -> None:
        self.checker.retry()
        draft.restart()

    def release(self) -> None:
        for draft in self._watched.values():
            draft.release()

    async def aclose(self) -> None:
        running = [draft.task for draft in self._watched.values() if draft.task]
        for draft in self._watched.values():
            draft.stop()
        await asyncio.gather(*running, return_exceptions=True)
        await self.checker.aclose()

    async def _attached(self, state: State, asked: Picks | list[Picks]) -> dict[Passage, str]:
        every, attached = asked if isinstance(asked, list) else [asked], dict[Passage, str]()
        if sum(len(picks.units) for picks in every) > MOST_PICKS:
            raise DacError(f"A decision takes at most {MOST_PICKS} passages.")
        for picks in every:
            source = await self.source(state, picks.source)
            if source.sha256 != picks.sha256:
                message = f"{source.path.name} has changed. Clear its passages, and pick again."
                raise DacError(message, "stale")
            attached |= sources.picked(source, picks.units)
        return attached

    def _hear(self, activity: Activity) -> None:
        self.activity = activity
        for draft in self._watched.values():
            if draft.state.report is None:
                draft.update()


def _file(state: State, name: str) -> Draft:
    for file in state.ready()[0].files:
        if view.name(file.path) == name:
            return file
    raise DacError(f"{name} is not a part of this draft.", "missing")
