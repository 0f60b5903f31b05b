"""Running the desk until it is told to stop."""

import asyncio
import os
import re
import socket
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from dac.errors import DacError, cause
from dac.review import default_reviewer
from dac.settings import load_settings
from dac_server.desk import database, uploads
from dac_server.desk.accounts import INVITATION_DAYS, Accounts, Person
from dac_server.desk.app import application
from dac_server.desk.board import Board
from dac_server.desk.people import link
from dac_server.desk.sign_in import Provider
from dac_server.session import watch
from dac_server.web.server import run

_THREADS = 64  # With Python's few, long drafts being read would leave none for a decision.

Tell = Callable[[str], None]


@dataclass(frozen=True)
class Options:
    host: str
    port: int
    url: str | None
    owner: str | None
    provider: Provider | None


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_private(url: str) -> bool:
    """Whether what is sent there is encrypted, or stays on this machine."""
    plain = re.match(r"http://\[?([\w.]+|::1)]?(?:[:/]|$)", url)
    return url.startswith("https://") or bool(plain and is_loopback(plain[1]))


def origin(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or parts.path.strip("/") or set("?#@* ") & set(url):
        raise DacError(f"--url takes an address with no path: https://desk.example.org, not {url}.")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def owner_link(folder: Path, name: str | None) -> str:
    """For an owner who is locked out. Whoever can write to the folder could do it anyway."""
    if not (folder / database.HOME / database.FILE).is_file():
        raise DacError(f"{folder} holds no desk yet. Run `dac serve` on it first.")
    with closing(database.connect(folder)) as opened:
        accounts = Accounts(opened)
        owners = [owner for owner in _owners(accounts) if name in (None, owner.name)]
        if not owners:
            raise DacError(f"The desk has no owner called {name}. Leave out --owner.")
        return _invitation(accounts, owners[0], accounts.setting("url"))


async def serve(folder: Path, options: Options, tell: Tell) -> None:
    settings, provider = load_settings(), options.provider
    with closing(database.connect(folder)) as opened, _lock(folder), _listen(options) as listener:
        os.chdir(folder)  # Pages and reports name files from the working folder.
        uploads.clear_staging(folder)
        sys.setswitchinterval(0.001)  # A thread that parses a draft must not hold up the others.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
        host = f"[{options.host}]" if ":" in options.host else options.host
        url = options.url or f"http://{host}:{listener.getsockname()[1]}"
        accounts = Accounts(opened, provider.issuer if provider else "")
        accounts.set("url", url)
        if not accounts.people():
            accounts.add(options.owner or default_reviewer(settings, folder) or "Owner", "owner")
        board = Board(folder, settings)
        await board.relist()
        tell(f"The desk is at {url}/")
        if not any(owner.joined for owner in _owners(accounts)):
            tell(_invitation(accounts, _owners(accounts)[0], url))
        app = application(board, accounts, url, provider)
        await run(app, listener, board, [watch(board.held), board.keep_up()], behind_proxy=True)


def _owners(accounts: Accounts) -> list[Person]:
    return [p for p in accounts.people() if p.role == "owner" and not p.revoked]


def _invitation(accounts: Accounts, owner: Person, url: str) -> str:
    return (
        f"This link signs in {owner.name}, the owner. It works once, for {INVITATION_DAYS} days:\n"
        + link(accounts, owner, url)
    )


def _lock(folder: Path) -> AbstractContextManager[object]:
    try:
        return FileLock(folder / database.HOME / "lock").acquire(blocking=False)
    except Timeout:
        raise DacError(f"Another `dac serve` has {folder} open. Stop that one first.") from None


def _listen(options: Options) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        return socket.create_server((options.host, options.port), family=family)
    except OSError as error:
        reason = cause(error).partition(" (")[0]
        raise DacError(
            f"{options.host}, port {options.port}, cannot be used: {reason}. "
            "Choose another --host or --port."
        ) from error
