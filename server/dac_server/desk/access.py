"""Who may make a request, and how often. Every route of the desk is made here."""

from collections.abc import Awaitable, Callable
from typing import Literal

import limits
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from dac.errors import DacError
from dac_server.desk.accounts import Accounts, Person, Role

Handler = Callable[[Request], Awaitable[Response]]
Kind = Literal["read", "change", "upload", "sign-in"]

MOST_BYTES = 1_000_000  # In a request that is no upload.
# For each person, or each address that is not signed in. An open page asks ten times a second.
RATES: dict[Kind, limits.RateLimitItem] = {
    "read": limits.parse("3000/minute"),
    "change": limits.parse("600/minute"),
    "upload": limits.parse("300/hour"),
    "sign-in": limits.parse("120/minute"),  # A whole office may share one address.
}


class Access:
    def __init__(self, accounts: Accounts) -> None:
        self.accounts = accounts
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def route(
        self,
        path: str,
        handler: Handler,
        role: Role | None,
        kind: Kind = "read",
        *,
        of_draft: bool = False,
        method: str = "",
        most_bytes: int = MOST_BYTES,
    ) -> Route:
        """With no `role` it is open to all. One `of_draft` names that in its query."""

        def admit(request: Request) -> None:
            if role is None:
                return
            person = self.person(request)
            if not person.is_at_least(role):
                raise DacError(f"That is for the desk's {role}s. Ask one of them.", "forbidden")
            draft = request.query_params.get("draft", "")
            if of_draft and not self.accounts.may_see(person, draft):
                raise DacError("That draft is not among those given to you.", "forbidden")

        async def guarded(request: Request) -> Response:
            self._count(request, kind)
            admit(request)
            # A request may wait long for news, or take long to send, and its maker be removed.
            request.state.admit = lambda: admit(request)
            response = await handler(request)
            if kind == "read":
                admit(request)
            return response

        methods = [method or ("GET" if kind == "read" else "POST")]
        return Route(path, guarded, methods=methods, max_body_size=most_bytes)

    def visitor(self, request: Request) -> Person | None:
        return self.accounts.signed_in(request.session.get("token", ""))

    def person(self, request: Request) -> Person:
        if person := self.visitor(request):
            return person
        raise DacError("You are not signed in. Go to the desk's home page.", "stranger")

    def _count(self, request: Request, kind: Kind) -> None:
        person, address = self.visitor(request), request.client.host if request.client else ""
        if not self._limiter.hit(RATES[kind], kind, str(person.id) if person else address):
            message = f"Too many requests: the limit is {RATES[kind]}. Wait, and try again."
            raise DacError(message, "too-often")
