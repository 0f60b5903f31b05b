"""Writing copies into a draft's evidence. No copy is ever lost."""

import hashlib
import os
import re
import secrets
from datetime import UTC, datetime
from pathlib import Path

from dac.drafts import addresses
from dac.errors import DacError, cause
from dac.evidence import copies
from dac.evidence.copies import Copy
from dac.fetch.pages import Document
from dac.project import Project


class Store:
    def __init__(self, draft: Path, project: Project) -> None:
        self._project = project
        self.home = project.confine(copies.folder(draft))
        self._copies = copies.read(self.home)

    def current(self, address: str) -> Path | None:
        copy = self._copies.get(addresses.key(address))
        path = self._project.confine(self.home / copy.file) if copy else None
        return path if path and path.is_file() else None

    def save(self, address: str, document: Document) -> Copy:
        """A new copy takes the old one's name, so that links and decisions still find it."""
        now, key = datetime.now(UTC).replace(microsecond=0), addresses.key(address)
        last = self._copies.get(key)
        name = _stem(key) + document.suffix
        old = [self.home / n for n in dict.fromkeys([last.file if last else name, name])]
        partial = self.home / f".{secrets.token_hex(8)}.tmp"
        try:
            record = self._project.confine(self.home / copies.RECORD)
            self.home.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(document.data)
            kept = [
                self._set_aside(p, last.time if last else now) for p in old if os.path.lexists(p)
            ]
            partial.replace(self.home / name)
            self._copies[key] = copy = Copy(
                address=address,
                final_address=document.address,
                time=now,
                sha256=hashlib.sha256(document.data).hexdigest(),
                file=name,
                replaced="".join(kept[:1]),
            )
            with record.open("ab") as file:
                file.write(copy.model_dump_json(exclude_defaults=True).encode() + b"\n")
        except OSError as error:
            message = f"It cannot be saved in {self.home}: {cause(error)}."
            raise DacError(message, "unwritable") from error
        finally:
            if os.path.lexists(partial):
                partial.unlink()
        return copy

    def _set_aside(self, path: Path, fetched: datetime) -> str:
        folder = self._project.confine(self.home / copies.EARLIER)
        folder.mkdir(exist_ok=True)
        stem = f"{path.stem}.{fetched.astimezone(UTC):%Y%m%dT%H%M%SZ}"
        while os.path.lexists(folder / (stem + path.suffix)):
            stem += "+"
        path.replace(folder / (stem + path.suffix))
        return f"{copies.EARLIER}/{stem}{path.suffix}"


def _stem(key: str) -> str:
    """Readable, safe on any system, and different for each address."""
    plain = "-".join(re.findall(r"[a-z0-9]+", re.sub(r"\.(?:pdf|html?)$", "", key.lower())))
    return f"{plain[:60].rstrip('-') or 'page'}-{hashlib.sha256(key.encode()).hexdigest()[:8]}"
