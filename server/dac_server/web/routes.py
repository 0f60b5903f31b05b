"""The review page's requests. They are the page's own, and no promise to other programs."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route

from dac.errors import DacError
from dac.evidence.source import Source
from dac.findings import Span
from dac.text.files import DRAFT_LIMIT, refuse_past
from dac_server.web import pdf_pages, sources, view
from dac_server.web.desk import Decide, Desk, Edit, Undo
from dac_server.web.watched import Watched

M = TypeVar("M", bound=BaseModel)

_STATIC = Path(__file__).with_name("static")
# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_STATUS = {"missing": 404, "stale": 409, "exists": 409, "too-large": 413}


class Query(BaseModel):
    draft: str
    after: int = -1
    source: str = ""
    page: int = 0
    at: int = 0
    marks: str = ""  # Starts and ends, with commas between.
    words: str = ""
    name: str = ""


def application(desk: Desk, token: str, reviewer: str) -> Starlette:
    api = _Api(desk, reviewer)
    routes = [
        Route("/api/drafts", api.drafts),
        Route("/api/draft", api.draft),
        Route("/api/source", api.source),
        Route("/api/picture", api.picture),
        Route("/api/search", api.search),
        Route("/api/{change}", api.change, methods=["POST"]),
        Route("/", _static),
        Route("/{name}", _static),
    ]
    handlers = dict.fromkeys([DacError, ValidationError, ClientDisconnect], _refuse)
    return Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=handlers)


class _Api:
    def __init__(self, desk: Desk, reviewer: str) -> None:
        self._desk = desk
        self._reviewer = reviewer

    async def drafts(self, _: Request) -> Response:
        return _json({"drafts": await self._desk.names(), "reviewer": self._reviewer})

    async def draft(self, request: Request) -> Response:
        query, draft = await self._asked(request)
        await draft.after(query.after)
        return _json(await self._page(draft))

    async def source(self, request: Request) -> Response:
        query, source = await self._source(request)
        ends = [int(n) for n in query.marks.split(",") if n.isdecimal() and len(n) < 12]
        marks = list(map(Span, ends[::2], ends[1::2]))
        if query.page and sources.is_pdf(source):
            return _json(await sources.page(self._desk.checker.library, source, query.page, marks))
        return _json(await asyncio.to_thread(sources.stretch, source, query.at, marks))

    async def picture(self, request: Request) -> Response:
        query, source = await self._source(request)
        if not sources.is_pdf(source):
            raise DacError(f"{source.path.name} has no pages.", "missing")
        data = await self._desk.checker.library.run(pdf_pages.picture, source.path, query.page)
        return Response(data, media_type="image/png")

    async def search(self, request: Request) -> Response:
        query, draft = await self._asked(request)
        opened = await self._desk.checker.library.open(draft.state.ready()[0].evidence.sources)
        hits = await asyncio.to_thread(opened.index.search, query.words[:500])
        found = (p for hit in hits for unit in hit.units[:4] for p in hit.source.passages([unit]))
        return _json([view.passage(passage) for passage in found])

    async def change(self, request: Request) -> Response:
        """Make one change. The answer has its result, and the draft as it then is."""
        query, draft = await self._asked(request)
        desk = self._desk

        async def given(act: Callable[[Watched, M], Awaitable[Any]], model: type[M]) -> Any:
            body = bytearray()
            async for chunk in request.stream():
                body += chunk
                refuse_past(DRAFT_LIMIT, len(body), "The request")
            return await act(draft, model.model_validate_json(body))

        changes: dict[str, Callable[[], Awaitable[Any]]] = {
            "decide": lambda: given(desk.decide, Decide),
            "undo": lambda: given(desk.undo, Undo),
            "edit": lambda: given(desk.edit, Edit),
            "evidence": lambda: desk.add_source(draft, query.name, request.stream()),
            "reattach": lambda: desk.reattach(draft),
            "retry": lambda: desk.retry(draft),
        }
        if request.path_params["change"] not in changes:
            raise DacError("There is no such request.", "missing")
        async with draft.turn:
            result = await changes[request.path_params["change"]]()
            await draft.look()
        return _json({**(result or {}), "draft": await self._page(draft)})

    async def _asked(self, request: Request) -> tuple[Query, Watched]:
        query = Query.model_validate(dict(request.query_params))
        return query, await self._desk.draft(query.draft)

    async def _source(self, request: Request) -> tuple[Query, Source]:
        query, draft = await self._asked(request)
        return query, await self._desk.source(draft.state, query.source)

    async def _page(self, draft: Watched) -> dict[str, Any]:
        return await asyncio.to_thread(view.page, draft.state, draft.opened, self._desk.activity)


def _static(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    for path in _STATIC.iterdir():
        if path.name == name and path.suffix in _TYPES:
            return Response(path.read_bytes(), media_type=_TYPES[path.suffix])
    raise DacError("There is no such page.", "missing")


def _json(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, DacError):
        return _json({"error": str(error)}, _STATUS.get(error.code, 400))
    return _json({"error": "The request is malformed. Reload the page."}, 400)
