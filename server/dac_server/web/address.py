"""The page's address, and how a tab that is open finds it again after a restart.

The token is new at each start. A tab holds a secret that it never sends, and works the token out
from that, so a program that takes over the port in the meantime learns nothing that it can use.
"""

import hmac
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs
from pydantic import BaseModel, Field

from dac.cache import digest
from dac.errors import DacError, cause
from dac.project import real

_PORTS = 4  # Several servers may have the same draft open.


class _Kept(BaseModel):
    secret: str = Field(default_factory=lambda: secrets.token_urlsafe(24))
    ports: list[int] = []


@dataclass(frozen=True)
class Address:
    port: int
    secret: str
    run: str = field(default_factory=lambda: secrets.token_hex(12))  # Anyone may know this.

    @property
    def token(self) -> str:
        return hmac.new(
            self.secret.encode(), f"{self.port} {self.run}".encode(), "sha256"
        ).hexdigest()[:32]


def listen(target: Path, port: int) -> tuple[socket.socket, Address]:
    """With no `port`, one that this draft or folder had before, or else any free one."""
    file = platformdirs.user_state_path("dac") / "pages" / digest(str(real(target)))[:32]
    kept = _Kept()
    with suppress(OSError, ValueError):  # Without the file, a tab only has to be opened anew.
        kept = _Kept.model_validate_json(file.read_bytes())
    listener = _bind([port] if port else [*kept.ports, 0])
    if (port := listener.getsockname()[1]) not in kept.ports:
        kept.ports = [*kept.ports, port][-_PORTS:]
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(0o600)
            file.write_text(kept.model_dump_json(), "utf-8")
    return listener, Address(port, kept.secret)


def _bind(ports: list[int]) -> socket.socket:
    for port in ports[:-1]:
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", port))
    try:
        return socket.create_server(("127.0.0.1", ports[-1]))
    except OSError as error:
        reason = cause(error).partition(" (")[0]
        message = f"Port {ports[-1]} cannot be used: {reason}. Choose another --port."
        raise DacError(message) from error
