"""Signing in: by a personal link, or through a company's OpenID Connect provider."""

import logging
from dataclasses import dataclass, field
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth
from joserfc.errors import JoseError
from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from dac.errors import DacError, cause
from dac_server.desk.access import Access
from dac_server.web.replies import reply

log = logging.getLogger("dac")

_FAILURES = (AuthlibBaseError, JoseError, httpx2.HTTPError, ValueError, KeyError, RuntimeError)


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)


class _Link(BaseModel):
    token: str


class SignIn:
    def __init__(self, access: Access, url: str, provider: Provider | None) -> None:
        self._access, self._accounts = access, access.accounts
        self._callback = f"{url}/oidc/callback"
        self._company: Any = provider and OAuth().register(
            "company",
            client_id=provider.client_id,
            client_secret=provider.client_secret or None,
            server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={"scope": "openid email", "code_challenge_method": "S256"},
        )

    def routes(self) -> list[Route]:
        route = self._access.route
        return [
            route("/api/invitation", self._invitation, None, "sign-in"),
            route("/api/join", self._join, None, "sign-in"),
            route("/api/sign-out", self._sign_out, "reviewer", "change"),
            route("/oidc/start", self._start, None, "sign-in", method="GET"),
            route("/oidc/callback", self._finish, None, "sign-in", method="GET"),
        ]

    @property
    def by_company(self) -> bool:
        return bool(self._company)

    async def _invitation(self, request: Request) -> Response:
        """Looking spends nothing, so a chat program's preview leaves the link whole."""
        person = self._accounts.invited(_Link.model_validate_json(await request.body()).token)
        return reply({"name": person.name, "role": person.role})

    async def _join(self, request: Request) -> Response:
        token = _Link.model_validate_json(await request.body()).token
        person = self._accounts.invited(token)
        if self._company:  # The link then only says whose account it will be.
            request.session["invitation"] = token
            return reply({"next": "/oidc/start"})
        self._enter(request, self._accounts.sign_in(person))
        return reply({"next": "/"})

    async def _sign_out(self, request: Request) -> Response:
        self._accounts.sign_out(request.session.pop("token"))
        return reply({})

    async def _start(self, request: Request) -> Response:
        try:
            response: Response = await self._client().authorize_redirect(request, self._callback)
        except _FAILURES as error:
            return _refused(request, _failed(error))
        return response

    async def _finish(self, request: Request) -> Response:
        invitation = request.session.pop("invitation", "")
        try:
            claims = (await self._client().authorize_access_token(request))["userinfo"]
        except _FAILURES as error:
            return _refused(request, _failed(error))
        subject, email = claims["sub"], str(claims.get("email", ""))
        try:
            if invitation:
                person = self._accounts.invited(invitation)
            elif known := self._accounts.known_as(
                subject, email * (claims.get("email_verified") is True)
            ):
                person = known
            else:
                who = email[:200] or "Your account"
                raise DacError(f"{who} is not on this desk. Ask its owner for a personal link.")
            self._enter(request, self._accounts.sign_in(person, subject))
        except DacError as error:
            return _refused(request, str(error))
        return RedirectResponse("/", 303)

    def _client(self) -> Any:
        if not self._company:
            raise DacError("This desk has no company sign-in. Use your personal link.", "missing")
        return self._company

    def _enter(self, request: Request, token: str) -> None:
        self._accounts.sign_out(request.session.get("token", ""))
        request.session.clear()
        request.session["token"] = token


def _failed(error: Exception) -> str:
    log.warning("The company's sign-in failed: %r", cause(error))
    return "The company's sign-in did not succeed. Try again; the server's log has the cause."


def _refused(request: Request, message: str) -> Response:
    """The home page shows it. In the address, anyone could put words there."""
    request.session["notice"] = message
    return RedirectResponse("/", 303)
