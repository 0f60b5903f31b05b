"""The review page's requests."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from dataclasses import asdict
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
from dac_server.web import pdf_pages, search, sources, view
from dac_server.web.address import Address
from dac_server.web.changes import Decide, Edit, Remove, Undo
from dac_server.web.drafts import Drafts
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
    cells: str = ""
    decision: str = ""
    words: str = ""
    name: str = ""


def application(drafts: Drafts, address: Address, reviewer: str) -> Starlette:
    api = _Api(drafts, address, reviewer)
    routes = [
        Route("/api/drafts", api.drafts),
        Route("/api/draft", api.draft),
        Route("/api/source", api.source),
        Route("/api/picture", api.picture),
        Route("/api/search", api.search),
        Route("/api/attached", api.attached),
        Route("/api/{change}", api.change, methods=["POST"]),
        Route("/", _static),
        Route("/{name}", _static),
    ]
    handlers = dict.fromkeys([DacError, ValidationError, ClientDisconnect], _refuse)
    return Starlette(
        routes=[Mount(f"/{address.token}", routes=routes)], exception_handlers=handlers
    )


class _Api:
    def __init__(self, drafts: Drafts, address: Address, reviewer: str) -> None:
        self._drafts = drafts
        self._address = address
        self._reviewer = reviewer

    async def drafts(self, _: Request) -> Response:
        names, resume = await self._drafts.names(), asdict(self._address)
        return _json({"drafts": names, "reviewer": self._reviewer, "resume": resume})

    async def draft(self, request: Request) -> Response:
        query, draft = await self._asked(request)
        draft.selected = query.at
        await draft.after(query.after)
        return _json(await self._page(draft))

    async def source(self, request: Request) -> Response:
        query, source = await self._source(request)
        ends = [int(n) for n in query.marks.split(",") if n.isdecimal() and len(n) < 12]
        marks = list(map(Span, ends[::2], ends[1::2]))
        if query.page and sources.is_pdf(source):
            return _json(
                await sources.page(self._drafts.checker.library, source, query.page, marks)
            )
        cells = query.cells.split(",")[:100]
        return _json(await asyncio.to_thread(sources.stretch, source, query.at, marks, cells))

    async def picture(self, request: Request) -> Response:
        query, source = await self._source(request)
        if not sources.is_pdf(source):
            raise DacError(f"{source.path.name} has no pages.", "missing")
        data = await self._drafts.checker.library.run(pdf_pages.picture, source.path, query.page)
        return Response(data, media_type="image/png")

    async def search(self, request: Request) -> Response:
        query, draft = await self._asked(request)
        opened = await self._drafts.checker.library.open(draft.state.ready()[0].evidence.sources)
        words, every = query.words[:500], opened.sources.values()
        return _json(await asyncio.to_thread(search.search, words, every, opened.index))

    async def attached(self, request: Request) -> Response:
        """Where a decision's passage number `at` now is."""
        query, draft = await self._asked(request)
        review = await self._drafts.checker.review(draft.state.ready()[0])
        for quotation in review.decision(query.decision).attached[query.at :][:1]:
            homes = review.sources_of(query.decision, quotation.source)
            return _json(view.passage(await asyncio.to_thread(sources.find, homes, quotation)))
        raise DacError("That decision has no such passage.", "missing")

    async def change(self, request: Request) -> Response:
        """Make one change. The answer has its result, and the draft as it then is."""
        query, draft = await self._asked(request)
        drafts = self._drafts

        async def given(act: Callable[[Watched, M], Awaitable[Any]], model: type[M]) -> Any:
            body = bytearray()
            async for chunk in request.stream():
                body += chunk
                refuse_past(DRAFT_LIMIT, len(body), "The request")
            return await act(draft, model.model_validate_json(body))

        changes: dict[str, Callable[[], Awaitable[Any]]] = {
            "decide": lambda: given(drafts.decide, Decide),
            "undo": lambda: given(drafts.undo, Undo),
            "edit": lambda: given(drafts.edit, Edit),
            "evidence": lambda: drafts.add_source(draft, query.name, request.stream()),
            "remove": lambda: given(drafts.remove_source, Remove),
            "reattach": lambda: drafts.reattach(draft),
            "retry": lambda: drafts.retry(draft),
        }
        if request.path_params["change"] not in changes:
            raise DacError("There is no such request.", "missing")
        async with draft.turn:
            result = await changes[request.path_params["change"]]()
            await draft.catch_up()
        return _json({**(result or {}), "draft": await self._page(draft)})

    async def _asked(self, request: Request) -> tuple[Query, Watched]:
        query = Query.model_validate(dict(request.query_params))
        return query, await self._drafts.draft(query.draft)

    async def _source(self, request: Request) -> tuple[Query, Source]:
        query, draft = await self._asked(request)
        return query, await self._drafts.source(draft.state, query.source)

    async def _page(self, draft: Watched) -> dict[str, Any]:
        state, drafts = draft.state, self._drafts
        page = await asyncio.to_thread(
            view.page, state, draft.opened, drafts.activity, drafts.added
        )
        draft.sent = state
        return page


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
