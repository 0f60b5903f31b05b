"""The owner's requests: people, their links, and the desk's one setting."""

from typing import Literal

from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from dac.errors import DacError
from dac_server.desk.access import Access
from dac_server.desk.accounts import INVITATION_DAYS, Accounts, Person, Role
from dac_server.web.replies import reply


class _Newcomer(BaseModel):
    name: str
    role: Role
    email: str = Field("", max_length=320)


class _Change(BaseModel):
    id: int = Field(ge=0, lt=2**62)
    action: Literal["link", "withdraw", "revoke"] | Role


class _Settings(BaseModel):
    fetch: bool


def link(accounts: Accounts, person: Person, url: str) -> str:
    """The token follows a #, so it reaches no server's log."""
    return f"{url}/#join={accounts.invite(person)}"


class People:
    def __init__(self, access: Access, url: str) -> None:
        self._access, self._accounts, self._url = access, access.accounts, url

    def routes(self) -> list[Route]:
        route = self._access.route
        return [
            route("/api/people", self._list, "owner"),
            route("/api/invite", self._invite, "owner", "change"),
            route("/api/person", self._change, "owner", "change"),
            route("/api/settings", self._settings, "owner", "change"),
        ]

    async def _list(self, _: Request) -> Response:
        links = self._accounts.invitations()
        people = [p._asdict() | {"linkExpires": links.get(p.id)} for p in self._accounts.people()]
        return reply({"people": people})

    async def _invite(self, request: Request) -> Response:
        asked = _Newcomer.model_validate_json(await request.body())
        request.state.admit()
        return self._linked(self._accounts.add(asked.name, asked.role, asked.email))

    async def _change(self, request: Request) -> Response:
        asked = _Change.model_validate_json(await request.body())
        request.state.admit()
        person = self._accounts.person(asked.id)
        if asked.action == "link":
            return self._linked(person)
        if asked.action == "withdraw":
            self._accounts.withdraw(person)
        elif person.id == self._access.person(request).id:
            raise DacError("The desk needs an owner, so only another owner can do that to you.")
        elif asked.action == "revoke":
            self._accounts.revoke(person)
        else:
            self._accounts.set_role(person, asked.action)
        return reply({})

    async def _settings(self, request: Request) -> Response:
        asked = _Settings.model_validate_json(await request.body())
        request.state.admit()
        self._accounts.set("fetch", "on" * asked.fetch)
        return reply({})

    def _linked(self, person: Person) -> Response:
        address = link(self._accounts, person, self._url)
        return reply(
            {"id": person.id, "name": person.name, "link": address, "days": INVITATION_DAYS}
        )
