"""The home page's requests about drafts: listing, uploading, assigning and fetching."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from typing import Any

from pydantic import BaseModel, Field
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from dac.errors import DacError
from dac.paths import composed
from dac.review.records import now
from dac_server.desk import uploads
from dac_server.desk.access import Access
from dac_server.desk.board import Board
from dac_server.desk.reviewing import changeable
from dac_server.desk.uploads import MOST_FILES, UPLOAD_LIMIT, Upload
from dac_server.web import view
from dac_server.web.replies import reply


class _Assignment(BaseModel):
    person: int = Field(ge=0, lt=2**62)
    given: bool = True


class Home:
    def __init__(self, board: Board, access: Access) -> None:
        self._board, self._access, self._accounts = board, access, access.accounts

    def routes(self) -> list[Route]:
        route, large = self._access.route, UPLOAD_LIMIT
        return [
            route("/api/board", self._list, "reviewer"),
            route("/api/versions", self._versions, "reviewer", of_draft=True),
            route("/api/upload", self._upload, "editor", "upload", most_bytes=large),
            route("/api/renew", self._renew, "editor", "upload", of_draft=True, most_bytes=large),
            route("/api/assign", self._assign, "editor", "change", of_draft=True),
            route("/api/fetch", self._fetch, "editor", "upload", of_draft=True),
        ]

    async def _list(self, request: Request) -> Response:
        person, given = self._access.person(request), self._accounts.assignments()
        editor, people = person.is_at_least("editor"), {p.id: p for p in self._accounts.people()}
        names = [n for n in self._board.entries if editor or person.id in given.get(n, ())]
        drafts = [
            {
                "name": name,
                "uploaded": entry.versions is not None,
                "assigned": [{"id": id, "name": people[id].name} for id in given.get(name, ())],
                "present": entry.present,
                **summary._asdict(),
            }
            for name, (entry, summary) in (await self._board.summaries(names)).items()
        ]
        colleagues = [{"id": p.id, "name": p.name} for p in people.values() if not p.revoked]
        return reply(
            {
                "drafts": drafts,
                "role": person.role,
                "people": colleagues if editor else [],
                "problems": self._board.problems if editor else [],
                "fetch": bool(self._accounts.setting("fetch")),
            }
        )

    async def _versions(self, request: Request) -> Response:
        versions = self._board.entry(_named(request)).versions

        def listed() -> list[dict[str, Any]]:
            if versions is None:
                return []
            return [
                version.model_dump(mode="json") | {"files": versions.files(version.number)}
                for version in versions.all()
            ]

        return reply({"versions": await asyncio.to_thread(listed)})

    async def _upload(self, request: Request) -> Response:
        async with _files(request) as (draft, sources), self._board.listing:
            if draft is None:
                raise DacError("Choose which of the files is the draft.")
            by, folder = self._access.person(request).name, self._board.folder
            versions = await asyncio.to_thread(uploads.create, folder, draft, sources, by)
            # A draft of this name may have been here before.
            self._accounts.forget(view.name(versions.draft))
            name = self._board.add(versions)
        return await self._taken(name, sources)

    async def _renew(self, request: Request) -> Response:
        versions = changeable(self._board.entry(name := _named(request)))
        async with _files(request) as (draft, sources):
            watched, by = await self._board.draft(name), self._access.person(request).name
            async with watched.turn:
                await asyncio.to_thread(uploads.renew, versions, draft, sources, by)
                watched.opened = now()
        return await self._taken(name, sources)

    async def _taken(self, name: str, sources: Sequence[Upload]) -> Response:
        """Starts the check, and tells of the files that play no part in it."""
        draft = await self._board.draft(name)
        await draft.catch_up()
        plan, used = draft.state.plan, set()
        if plan:
            paths = [*plan.inputs, *plan.evidence.sources, *plan.evidence.bibliographies]
            used = {path.name.casefold() for path in paths}
        unused = [s.name for s in sources if composed(s.name).casefold() not in used]
        return reply({"name": name, "unused": unused})

    async def _assign(self, request: Request) -> Response:
        asked = _Assignment.model_validate_json(await request.body())
        request.state.admit()
        self._board.entry(name := _named(request))
        self._accounts.assign(name, self._accounts.person(asked.person), asked.given)
        return reply({})

    async def _fetch(self, request: Request) -> Response:
        from dac.fetch.fetcher import Fetcher

        if not self._accounts.setting("fetch"):
            raise DacError("The desk's owner has not turned on fetching from the web.", "forbidden")
        entry = self._board.entry(_named(request))
        versions, told = changeable(entry), []
        fetcher = await asyncio.to_thread(Fetcher, entry.request)
        async with aclosing(fetcher.run()) as results:
            async for result in results:
                told.append(f"{result.state}: {result.address} {result.message}".strip())
                await asyncio.to_thread(uploads.refuse_if_full, versions, 0)
                if not self._accounts.setting("fetch"):
                    break
        return reply({"results": told})


def _named(request: Request) -> str:
    return request.query_params.get("draft", "")


@asynccontextmanager
async def _files(request: Request) -> AsyncIterator[tuple[Upload | None, list[Upload]]]:
    async with request.form(max_files=MOST_FILES, max_fields=0) as form:
        request.state.admit()
        drafts, sources = (
            [Upload(f.filename or "", f.file) for f in form.getlist(n) if isinstance(f, UploadFile)]
            for n in ("draft", "sources")
        )
        if len(drafts) > 1 or not (drafts or sources):
            raise DacError("Send one draft, with its sources.")
        yield next(iter(drafts), None), sources
