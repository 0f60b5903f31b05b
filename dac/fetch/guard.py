"""A draft is not trusted, so its addresses must not reach the user's machine or network."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx2

from dac.errors import DacError

Resolver = Callable[[str, int], Awaitable[Sequence[tuple[str, int]]]]

_NAT64 = ip_network("64:ff9b::/96")
# Public by their numbers, but they lead to a cloud machine's own services.
_INTERNAL = (ip_network("168.63.129.16/32"), ip_network("192.0.0.0/24"))


async def resolve(host: str, port: int) -> list[tuple[str, int]]:
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return [(str(place[0]), int(place[1])) for *_, place in found]


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        carried = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        if inner := carried or address.ipv4_mapped or address.sixtofour:
            return is_public(inner)
        if address.is_site_local or address.teredo:
            return False
    special = address.is_multicast or address.is_reserved
    return address.is_global and not special and not any(address in net for net in _INTERNAL)


def is_allowed(host: str, address: str, allowed: Sequence[str]) -> bool:
    """`allowed` has the private hosts and networks that the user's own settings name."""
    number = ip_address(address)
    for entry in allowed:
        with suppress(ValueError):
            if number in ip_network(entry.strip(), strict=False):
                return True
        if entry.strip().lower().rstrip(".") == host.lower().rstrip("."):
            return True
    return is_public(number)


class Guarded(httpx2.AsyncBaseTransport):
    """Connects to the very address that it checked, so a second look-up cannot give another.

    Every request passes through here, each redirect included.
    """

    def __init__(self, allowed: Sequence[str], resolver: Resolver) -> None:
        self._allowed = allowed
        self._resolver = resolver
        # A kept connection would be reused for another name at the same address, unverified.
        self._inner = httpx2.AsyncHTTPTransport(limits=httpx2.Limits(max_keepalive_connections=0))

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        url, host = request.url, request.url.raw_host.decode("ascii")
        if url.scheme not in ("http", "https") or not host:
            raise DacError("It leads to something that is not a web address.", "bad-address")
        try:
            found = await self._resolver(host, url.port or (443 if url.scheme == "https" else 80))
        except (OSError, ValueError) as error:
            message = f"The host {host} was not found. Check the address and the connection."
            raise DacError(message, "no-host") from error
        places = [place for place in found if is_allowed(host, place[0], self._allowed)]
        if not places:
            raise DacError(
                f"{host} is a private address. To fetch from it, add it to `fetch_hosts` in your "
                "own settings.",
                "private-address",
            )
        for place in places[:-1]:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return await self._send(request, host, *place)
        return await self._send(request, host, *places[-1])

    async def aclose(self) -> None:
        await self._inner.aclose()

    async def _send(
        self, request: httpx2.Request, host: str, address: str, port: int
    ) -> httpx2.Response:
        pinned = httpx2.Request(
            request.method,
            request.url.copy_with(host=address, port=port),
            headers=request.headers,
            extensions={**request.extensions, "sni_hostname": host},
        )
        return await self._inner.handle_async_request(pinned)
