"""The drafts that a review server serves, and what a reviewer can do to them."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from pydantic import BaseModel, Field

from dac.drafts.draft import Draft
from dac.errors import DacError
from dac.evidence import long_tables
from dac.evidence.source import Source
from dac.findings import Action, Fix, Passage, Span
from dac.project import shown
from dac.review import Choice, reattach, strays
from dac.settings import Settings
from dac.verify.checker import Checker
from dac.verify.discovery import drafts_in
from dac.verify.plan import Request
from dac.worker import Activity
from dac_server.web import view, writes
from dac_server.web.watched import State, Watched


class Attachment(BaseModel):
    source: str
    sha256: str
    units: list[int] = Field(min_length=1, max_length=20)


class Decide(BaseModel):
    revision: int
    sentences: list[str]
    action: Action
    reviewer: str
    reason: str = ""
    attach: Attachment | None = None


class Undo(BaseModel):
    ids: list[str]
    reviewer: str


class Edit(BaseModel):
    file: str
    digest: str
    start: int
    end: int
    text: str


class Desk:
    def __init__(self, request: Request, settings: Settings) -> None:
        self.checker = Checker(settings, self._hear)
        self.activity: Activity | None = None
        self._request = request
        self._listed: dict[str, Request] = {}
        self._watched: dict[str, Watched] = {}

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
            self._watched.setdefault(name, Watched(self._listed[name], self.checker))
        return self._watched[name]

    async def source(self, state: State, name: str) -> Source:
        for path in state.ready()[0].evidence.sources:
            if view.name(path) == name:
                return await self.checker.library.source(path)
        raise DacError(f"{name} is not among this draft's sources.", "missing")

    async def decide(self, draft: Watched, asked: Decide) -> dict[str, Any]:
        await draft.look()
        state = draft.state
        plan = state.ready()[0]
        if asked.revision != state.revision:
            raise DacError("The draft or its evidence has just changed. Look again.", "stale")
        rows = {row.key: row for row in await asyncio.to_thread(view.rows, state)}
        attached = await self._attached(state, asked.attach) if asked.attach else ()
        choices = []
        for key in asked.sentences:
            if (row := rows.get(key)) is None:
                raise DacError("There is no such sentence.", "missing")
            if row.pending and asked.action != "note":
                raise DacError("This claim is still being checked. Wait for its verdict.", "stale")
            where = row.file.path, row.sentence.span
            choices.append(Choice(*where, asked.action, asked.reason, row.findings, attached))
        review = await self.checker.review(plan)
        ids = await asyncio.to_thread(review.record, choices, asked.reviewer)
        return {"ids": ids}

    async def undo(self, draft: Watched, asked: Undo) -> None:
        review = await self.checker.review(draft.state.ready()[0])
        await asyncio.to_thread(review.undo, asked.ids, asked.reviewer)

    async def edit(self, draft: Watched, asked: Edit) -> dict[str, Any]:
        await draft.look()
        file = _file(draft.state, asked.file)
        if asked.digest != view.text_digest(file.text):
            raise writes.changed(file.path)
        fix = Fix(Span(asked.start, asked.end), asked.text)
        back, text = await asyncio.to_thread(writes.edit, file, fix)
        place = {"file": asked.file, "digest": view.text_digest(text), **back.span._asdict()}
        return {"back": {**place, "text": back.text}}

    async def add_source(
        self, draft: Watched, name: str, chunks: AsyncIterator[bytes]
    ) -> dict[str, Any]:
        path = await writes.add_source(draft.state.ready()[0], name, chunks)
        await draft.look()
        if path not in draft.state.ready()[0].evidence.sources:
            raise DacError(
                f"{shown(path)} was saved, but is not read as a source: it is excluded, "
                "a draft, or a report by dac."
            )
        return {"source": view.name(path)}

    async def reattach(self, draft: Watched) -> None:
        file = draft.state.ready()[0].files[0]
        for old in await asyncio.to_thread(strays, file):
            await asyncio.to_thread(reattach, old, file)
        await draft.look(afresh=True)

    async def retry(self, draft: Watched) -> None:
        self.checker.retry()
        await draft.look(afresh=True)

    def release(self) -> None:
        for draft in self._watched.values():
            draft.release()

    async def aclose(self) -> None:
        for draft in self._watched.values():
            await draft.pause()
        await self.checker.aclose()

    async def _attached(self, state: State, asked: Attachment) -> tuple[Passage, ...]:
        source = await self.source(state, asked.source)
        if source.sha256 != asked.sha256:
            raise writes.changed(source.path)
        long = long_tables.of(source)
        if not all(0 <= unit < len(long or source.content.units) for unit in asked.units):
            raise DacError(f"That passage is not in {source.path.name}.")
        if long:
            excerpt = long.excerpt(asked.units, around=False)
            return excerpt.passages(excerpt.table_of)
        return source.passages(asked.units)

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
