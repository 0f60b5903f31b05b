"""The review page's requests."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel
from starlette.applications import Starlette
from starlette.requests import Request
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
from dac_server.web.replies import REFUSALS, reply, static
from dac_server.web.watched import Watched

M = TypeVar("M", bound=BaseModel)

STATIC = Path(__file__).with_name("static")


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
    api = Api(drafts)

    async def opening(_: Request) -> Response:
        names = await drafts.names()
        return reply({"drafts": names, "reviewer": reviewer, "resume": asdict(address)})

    async def change(request: Request) -> Response:
        return await api.change(request, request.path_params["change"])

    routes = [
        Route("/api/drafts", opening),
        *(Route(f"/api/{name}", handler) for name, handler in api.readings().items()),
        Route("/api/{change}", change, methods=["POST"]),
        *(Route(path, partial(static, STATIC)) for path in ("/", "/{name}")),
    ]
    return Starlette(
        routes=[Mount(f"/{address.token}", routes=routes)], exception_handlers=REFUSALS
    )


class Api:
    """The requests about one draft. The desk overrides who decides, and what a change keeps."""

    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts

    def readings(self) -> dict[str, Callable[[Request], Awaitable[Response]]]:
        handlers = self.draft, self.source, self.picture, self.search, self.attached
        return {handler.__name__: handler for handler in handlers}

    async def draft(self, request: Request) -> Response:
        query, draft = await self._asked(request)
        draft.selected = query.at
        await draft.after(query.after)
        return reply(await self._page(request, draft))

    async def source(self, request: Request) -> Response:
        query, source = await self._source(request)
        ends = [int(n) for n in query.marks.split(",") if n.isdecimal() and len(n) < 12]
        marks = list(map(Span, ends[::2], ends[1::2]))
        if query.page and sources.is_pdf(source):
            return reply(
                await sources.page(self._drafts.checker.library, source, query.page, marks)
            )
        cells = query.cells.split(",")[:100]
        return reply(await asyncio.to_thread(sources.stretch, source, query.at, marks, cells))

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
        return reply(await asyncio.to_thread(search.search, words, every, opened.index))

    async def attached(self, request: Request) -> Response:
        """Where a decision's passage number `at` now is."""
        query, draft = await self._asked(request)
        review = await self._drafts.checker.review(draft.state.ready()[0])
        for quotation in review.decision(query.decision).attached[query.at :][:1]:
            homes = review.sources_of(query.decision, quotation.source)
            return reply(view.passage(await asyncio.to_thread(sources.find, homes, quotation)))
        raise DacError("That decision has no such passage.", "missing")

    async def change(self, request: Request, change: str) -> Response:
        """Make one change. The answer has its result, and the draft as it then is."""
        query, draft = await self._asked(request)
        async with draft.turn:
            result = await self.make(change, request, query, draft)
            await draft.catch_up()
        return reply({**(result or {}), "draft": await self._page(request, draft)})

    async def make(self, change: str, request: Request, query: Query, draft: Watched) -> Any:
        drafts = self._drafts

        async def given(act: Callable[[Watched, M], Awaitable[Any]], model: type[M]) -> Any:
            body = bytearray()
            async for chunk in request.stream():
                body += chunk
                refuse_past(DRAFT_LIMIT, len(body), "The request")
            asked = model.model_validate_json(body)
            if isinstance(asked, Decide | Undo):
                asked.reviewer = self.reviewer(request, asked.reviewer)
            return await act(draft, asked)

        changes: dict[str, Callable[[], Awaitable[Any]]] = {
            "decide": lambda: given(drafts.decide, Decide),
            "undo": lambda: given(drafts.undo, Undo),
            "edit": lambda: given(drafts.edit, Edit),
            "evidence": lambda: drafts.add_source(draft, query.name, request.stream()),
            "remove": lambda: given(drafts.remove_source, Remove),
            "reattach": lambda: drafts.reattach(draft),
            "retry": lambda: drafts.retry(draft),
        }
        if change not in changes:
            raise DacError("There is no such request.", "missing")
        return await changes[change]()

    def reviewer(self, request: Request, given: str) -> str:
        return given

    def describe(self, request: Request, draft: Watched) -> Callable[[], dict[str, Any]]:
        """The work of making the page's view, which is done in a thread."""
        drafts = self._drafts
        return partial(view.page, draft.state, draft.opened, drafts.activity, drafts.added)

    async def _asked(self, request: Request) -> tuple[Query, Watched]:
        query = Query.model_validate(dict(request.query_params))
        return query, await self._drafts.draft(query.draft)

    async def _source(self, request: Request) -> tuple[Query, Source]:
        query, draft = await self._asked(request)
        return query, await self._drafts.source(draft.state, query.source)

    async def _page(self, request: Request, draft: Watched) -> dict[str, Any]:
        state = draft.state
        page = await asyncio.to_thread(self.describe(request, draft))
        draft.sent = state
        return page
