"""The desk's routes, and what every request passes through."""

import sqlite3
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette_csrf.middleware import CSRFMiddleware

from dac.cache import digest
from dac.errors import cause
from dac.text.files import SOURCE_LIMIT
from dac_server.desk.access import Access
from dac_server.desk.accounts import DAY, Accounts
from dac_server.desk.board import Board
from dac_server.desk.downloads import download
from dac_server.desk.home import Home
from dac_server.desk.people import People
from dac_server.desk.reviewing import Reviewing
from dac_server.desk.sign_in import Provider, SignIn
from dac_server.desk.uploads import MOST_FILES, UPLOAD_LIMIT
from dac_server.web import routes as review
from dac_server.web.guard import WithHeaders
from dac_server.web.replies import REFUSALS, reply, static

STATIC = Path(__file__).with_name("static")
_COOKIE_SECONDS = 400 * DAY  # The most that browsers allow. The database ends a session sooner.


class _CrossSite(CSRFMiddleware):
    def _get_error_response(self, request: Request) -> Response:
        return reply({"error": "This request did not come from the desk's page. Reload it."}, 403)


def application(board: Board, accounts: Accounts, url: str, provider: Provider | None) -> Starlette:
    access, key, secure = Access(accounts), accounts.setting("key"), url.startswith("https:")
    sign_in = SignIn(access, url, provider)
    # Cookies know no ports, so each desk names its own.
    cookie = f"{'__Host-' * secure}dac-{digest(key)[:8]}"

    async def me(request: Request) -> Response:
        person = access.visitor(request)
        return reply(
            {
                "person": person and {"id": person.id, "name": person.name, "role": person.role},
                "token": request.cookies.get(f"{cookie}-page", ""),
                "company": sign_in.by_company,
                "notice": request.session.pop("notice") if "notice" in request.session else "",
                "limits": {"files": MOST_FILES, "upload": UPLOAD_LIMIT, "file": SOURCE_LIMIT},
            }
        )

    async def opening(request: Request) -> Response:
        token = request.cookies.get(f"{cookie}-page", "")
        return reply({"reviewer": access.person(request).name, "desk": {"token": token}})

    async def page(folder: Path, request: Request) -> Response:
        return static(folder, request)

    route = access.route
    routes = [
        route("/api/me", me, None),
        *sign_in.routes(),
        *People(access, url).routes(),
        *Home(board, access).routes(),
        route("/api/download", partial(download, board), "reviewer", of_draft=True),
        route("/review/api/drafts", opening, "reviewer"),
        *Reviewing(board, access).routes(),
        *(route(p, partial(page, review.STATIC), None) for p in ("/review/", "/review/{name}")),
        *(route(p, partial(page, STATIC), None) for p in ("/", "/{name}")),
    ]
    host = urlsplit(url).netloc.removesuffix(f":{urlsplit(url).port}")
    middleware = [
        Middleware(WithHeaders),
        Middleware(TrustedHostMiddleware, [host, "127.0.0.1", "localhost"], www_redirect=False),
        Middleware(
            _CrossSite,
            key,
            cookie_name=f"{cookie}-page",
            cookie_secure=secure,
            cookie_httponly=True,
        ),
        Middleware(SessionMiddleware, key, cookie, _COOKIE_SECONDS, https_only=secure),
    ]
    handlers = REFUSALS | dict.fromkeys([HTTPException, sqlite3.Error], _explain)
    return Starlette(routes=routes, middleware=middleware, exception_handlers=handlers)


async def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return reply({"error": error.detail}, error.status_code)
    message = f"The desk's accounts cannot be used: {cause(error)}. Tell the desk's owner."
    return reply({"error": message}, 503)
