"""Getting one address, gently and within limits."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from importlib.metadata import version

import httpx2

from dac.errors import DacError, cause
from dac.fetch.guard import Guarded, Resolver, resolve
from dac.text.files import MB


@dataclass(frozen=True)
class Limits:
    size: int = 50 * MB  # Unpacked.
    seconds: float = 90  # For one address, with its redirects.
    redirects: int = 10
    pause: float = 1  # Seconds between two requests to one host.


@dataclass(frozen=True)
class Download:
    address: str  # After redirects.
    data: bytes
    media_type: str
    charset: str | None


_ACCEPT = "text/html, application/pdf, */*;q=0.5"
_SLOWER = {"arxiv.org": 3}  # Times the usual pause, as its terms of use ask.
_BY_HAND = "Save it from your browser into the evidence folder."
_REFUSALS = {
    401: ("paywall", f"It is behind a sign-in (HTTP 401). {_BY_HAND}"),
    402: ("paywall", f"It is behind a paywall (HTTP 402). {_BY_HAND}"),
    403: ("paywall", f"A paywall or a check for robots refused it (HTTP 403). {_BY_HAND}"),
    404: ("error-page", "The page does not exist (HTTP 404). Check the address."),
    410: ("error-page", "The page has been removed (HTTP 410). Cite another copy."),
}


class Client:
    """For one request at a time. It uses no proxy, which would hide the address from the guard."""

    def __init__(
        self, allowed: Sequence[str], limits: Limits, resolver: Resolver = resolve
    ) -> None:
        self._limits = limits
        self._http = httpx2.AsyncClient(
            transport=Guarded(allowed, resolver),
            headers={"User-Agent": f"dac-factcheck/{version('dac-factcheck')}", "Accept": _ACCEPT},
            timeout=httpx2.Timeout(None, connect=10),
            trust_env=False,  # Or it would send the passwords in .netrc.
        )
        self._due: dict[str, float] = {}
        self._busy: set[str] = set()

    async def get(self, address: str) -> Download:
        try:
            async with asyncio.timeout(self._limits.seconds):
                return await self._follow(self._http.build_request("GET", address))
        except TimeoutError as error:
            message = f"It did not arrive within {self._limits.seconds:g} seconds. Try again later."
            raise DacError(message, "timeout") from error
        except (httpx2.InvalidURL, ValueError) as error:
            raise DacError(f"The address is not valid: {cause(error)}.", "bad-address") from error
        except (httpx2.HTTPError, OSError) as error:
            raise DacError(f"The connection failed: {cause(error)}.", "connection") from error

    async def aclose(self) -> None:
        await self._http.aclose()

    async def _follow(self, request: httpx2.Request) -> Download:
        for _ in range(self._limits.redirects + 1):
            host = request.url.host
            if host in self._busy:
                raise _busy(host)
            await asyncio.sleep(self._due.get(host, 0) - time.monotonic())
            try:
                async with aclosing(await self._http.send(request, stream=True)) as response:
                    if response.next_request is None:
                        return await self._read(response)
                    request = response.next_request
            finally:
                self._due[host] = time.monotonic() + self._limits.pause * _SLOWER.get(host, 1)
        raise DacError(f"It redirects more than {self._limits.redirects} times.", "redirects")

    async def _read(self, response: httpx2.Response) -> Download:
        status = response.status_code
        if status == 429 or (status == 503 and "retry-after" in response.headers):
            self._busy.add(response.url.host)
            raise _busy(response.url.host)
        if status not in (200, 203):
            other = ("error-page", f"The server answered with an error (HTTP {status}).")
            code, message = _REFUSALS.get(status, other)
            raise DacError(message, code)
        self._refuse_past(int(response.headers.get("content-length", 0)))
        data = bytearray()
        async for chunk in response.aiter_bytes():
            data += chunk
            self._refuse_past(len(data))
        media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        return Download(str(response.url), bytes(data), media_type, response.charset_encoding)

    def _refuse_past(self, size: int) -> None:
        if size > self._limits.size:
            message = f"It is larger than the limit of {self._limits.size / MB:g} MB. {_BY_HAND}"
            raise DacError(message, "too-large")


def _busy(host: str) -> DacError:
    return DacError(f"{host} asks for fewer requests. Fetch again later.", "busy")
