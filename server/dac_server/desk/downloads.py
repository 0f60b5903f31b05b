"""The files that leave the desk: the Word copy, the audit record and earlier versions."""

import asyncio
from typing import Literal
from urllib.parse import quote

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from dac.errors import DacError
from dac.reports import html, word
from dac_server.desk.board import Board
from dac_server.web.watched import State

# Never a type that a browser would show, as an uploaded page could then act for its reader.
_TYPE = "application/octet-stream"


class _Asked(BaseModel):
    draft: str
    kind: Literal["word", "audit", "version"]
    number: int = 0
    file: str = ""


async def download(board: Board, request: Request) -> Response:
    asked = _Asked.model_validate(dict(request.query_params))
    if asked.kind == "version":
        versions = board.entry(asked.draft).versions
        if not versions or not 0 < asked.number < 10**9:
            raise DacError("There is no such version.", "missing")
        if asked.file not in await asyncio.to_thread(versions.files, asked.number):
            raise DacError("That version has no such file.", "missing")
        path = versions.folder(asked.number) / asked.file
        return FileResponse(path, media_type=_TYPE, headers=_named(path.name))
    draft = await board.draft(asked.draft)
    async with draft.turn:
        await draft.catch_up()
        name, content = await asyncio.to_thread(_render, draft.state, asked.kind)
    return Response(content, media_type=_TYPE, headers=_named(name))


def _render(state: State, kind: str) -> tuple[str, bytes]:
    plan, review = state.ready()
    if state.report is None:
        raise DacError(state.error or "The draft is still being checked. Wait for it.", "stale")
    report, path = review.annotate(state.report), plan.path
    if kind == "audit":
        page = html.render([report], {plan.path: plan}, signed_in=True)
        return f"{path.stem}.audit.html", page.encode(errors="replace")
    if path.suffix.lower() != ".docx":
        raise DacError("Only a Word draft has a Word copy. Download the audit record.")
    return f"{path.stem}.checked.docx", word.render(report, plan.files[0].text)


def _named(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name, errors='replace')}"}
