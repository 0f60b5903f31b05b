"""The review page on the desk: decisions in the name of whoever is signed in, and nothing lost."""

import asyncio
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Container
from pathlib import Path
from typing import IO, Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from dac.errors import DacError, cause
from dac.text.files import DRAFT_LIMIT, MB, SOURCE_LIMIT
from dac.worker import Activity
from dac_server.desk import novelty, uploads
from dac_server.desk.access import Access
from dac_server.desk.board import Board, Entry
from dac_server.desk.versions import Versions
from dac_server.web import view
from dac_server.web.changes import Remove
from dac_server.web.routes import Api, Query
from dac_server.web.watched import State, Watched


def changeable(entry: Entry) -> Versions:
    """A link written into any other draft could reach the files of its whole project."""
    if entry.versions is None:
        message = "This draft was put in the desk's folder by hand, so it is changed there."
        raise DacError(message, "forbidden")
    return entry.versions


class Reviewing(Api):
    def __init__(self, board: Board, access: Access) -> None:
        super().__init__(board)
        self._board, self._access = board, access
        self._adders: dict[Path, int] = {}

    def routes(self) -> list[Route]:
        def route(name: str, *given: Any, **options: Any) -> Route:
            return self._access.route(f"/review/api/{name}", *given, of_draft=True, **options)

        return [
            *(route(name, handler, "reviewer") for name, handler in self.readings().items()),
            *(
                route(name, self._change, "reviewer", "change", most_bytes=DRAFT_LIMIT)
                for name in ("decide", "undo", "edit", "remove", "retry")
            ),
            route("evidence", self._evidence, "reviewer", "upload", most_bytes=SOURCE_LIMIT),
            route("reattach", self._change, "editor", "change"),
        ]

    async def draft(self, request: Request) -> Response:
        entry = self._board.entry(request.query_params.get("draft", ""))
        entry.visitors[self._access.person(request).name] = time.monotonic()
        return await super().draft(request)

    async def make(self, change: str, request: Request, query: Query, draft: Watched) -> Any:
        request.state.admit()
        if change not in ("edit", "evidence", "remove"):
            return await super().make(change, request, query, draft)
        versions, person = changeable(self._board.entry(query.draft)), self._access.person(request)
        try:
            if change == "evidence":
                await asyncio.to_thread(uploads.refuse_if_full, versions, request.state.file.tell())
                name = uploads.checked_name(query.name)
                added = await self._board.add_source(draft, name, _chunks(request.state.file))
                self._adders[self._board.folder / added["source"]] = person.id
                return added
            if change == "remove":
                return await self._remove(request, draft.state, versions)
            await asyncio.to_thread(uploads.refuse_if_full, versions, 0)
            await asyncio.to_thread(versions.record, "folder")
            result = await super().make(change, request, query, draft)
            await asyncio.to_thread(versions.record, "edit", person.name)
        except OSError as error:
            message = f"The draft's versions could not be kept: {cause(error)}."
            raise DacError(f"{message} Tell the desk's owner.", "unwritable") from error
        return result

    def reviewer(self, request: Request, given: str) -> str:
        return self._access.person(request).name

    def describe(self, request: Request, draft: Watched) -> Callable[[], dict[str, Any]]:
        state, entry = draft.state, self._board.entry(request.query_params["draft"])
        versions, activity = entry.versions, self._activity(state)
        removable = self._removable(request, state) if versions else ()

        def page() -> dict[str, Any]:
            review = state.review
            known = novelty.last_reviewed(versions, review) if versions and review else None
            page = view.page(state, draft.opened, activity, removable, known)
            for file in page.get("files", []):
                file["editable"] &= versions is not None
            return page

        return page

    async def _change(self, request: Request) -> Response:
        await request.body()  # Before the draft's turn, which a slow sender must not hold.
        return await self.change(request, request.url.path.rpartition("/")[2])

    async def _evidence(self, request: Request) -> Response:
        with tempfile.TemporaryFile() as request.state.file:
            async for chunk in request.stream():
                request.state.file.write(chunk)
            return await self.change(request, "evidence")

    async def _remove(self, request: Request, state: State, versions: Versions) -> None:
        name = Remove.model_validate_json(await request.body()).source
        if (path := self._board.folder / name) not in self._removable(request, state):
            raise DacError(f"{name} is not a source that you may remove.", "forbidden")
        await asyncio.to_thread(versions.keep, [path.relative_to(versions.home)])
        path.unlink()
        self._adders.pop(path, None)

    def _removable(self, request: Request, state: State) -> Container[Path]:
        person, sources = self._access.person(request), _sources(state)
        editor = person.is_at_least("editor")
        return {path for path in sources if editor or self._adders.get(path) == person.id}

    def _activity(self, state: State) -> Activity | None:
        """The name of another draft's source is not this reviewer's to see."""
        activity, own = self._board.activity, {f"Reading {path.name}" for path in _sources(state)}
        foreign = activity and activity.label.startswith("Reading") and activity.label not in own
        return None if foreign else activity


def _sources(state: State) -> list[Path]:
    return state.plan.evidence.sources if state.plan else []


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    file.seek(0)
    while chunk := await asyncio.to_thread(file.read, MB):
        yield chunk
