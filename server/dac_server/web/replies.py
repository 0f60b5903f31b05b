"""What both web servers answer with."""

import json
from pathlib import Path

from pydantic import ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from dac.errors import DacError

# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_STATUS = {
    "stranger": 401,
    "forbidden": 403,
    "missing": 404,
    "stale": 409,
    "exists": 409,
    "too-large": 413,
    "too-often": 429,
}


def reply(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


def static(folder: Path, request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    for path in folder.iterdir():
        if path.name == name and path.suffix in _TYPES:
            return Response(path.read_bytes(), media_type=_TYPES[path.suffix])
    raise DacError("There is no such page.", "missing")


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, DacError):
        return reply({"error": str(error)}, _STATUS.get(error.code, 400))
    return reply({"error": "The request is malformed. Reload the page."}, 400)


REFUSALS = dict.fromkeys([DacError, ValidationError, ClientDisconnect], _refuse)
