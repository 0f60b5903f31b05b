"""Where a passage opens: in the source itself if that is text, or else in a text view of it."""

import asyncio
import hashlib
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from lsprotocol.types import Location, Position, Range

from dac.errors import DacError
from dac.findings import Finding, Passage
from dac_server.lsp.positions import Text

if TYPE_CHECKING:
    from dac.evidence.library import Library
    from dac.evidence.source import Source

_TOP = Range(Position(0, 0), Position(0, 0))
_View = tuple[str, Text] | None


class Views:
    def __init__(self, write: bool) -> None:
        """A client that cannot open this machine's files has no use for views: `write` is off."""
        self._write = write
        self._folder: Path | None = None
        self._known: WeakKeyDictionary[Source, _View] = WeakKeyDictionary()

    def holds(self, path: Path) -> bool:
        return self._folder is not None and path.is_relative_to(self._folder)

    async def locate(
        self, finding: Finding, library: "Library", index: Callable[[str], Text]
    ) -> dict[Passage, Location]:
        locations = {}
        for passage in {p for part in (finding, *finding.parts) for p in part.passages}:
            try:
                view = await self._view(await library.source(passage.path), index)
            except (DacError, OSError):
                view = None
            if view and passage.span.of(view[1].string) == passage.quote:
                locations[passage] = Location(view[0], view[1].range(passage.span))
            else:
                locations[passage] = Location(passage.path.as_uri(), _TOP)
        return locations

    def close(self) -> None:
        if self._folder:
            for view in self._folder.glob("*/*"):
                view.chmod(0o600)  # Windows deletes no read-only file.
            shutil.rmtree(self._folder, ignore_errors=True)

    async def _view(self, source: "Source", index: Callable[[str], Text]) -> _View:
        if source not in self._known:
            text, verbatim = await asyncio.to_thread(_read, source, index)
            if verbatim:
                self._known[source] = source.path.as_uri(), text
            elif self._write:
                self._folder = self._folder or Path(tempfile.mkdtemp(prefix="dac-")).resolve()
                path = await asyncio.to_thread(_save, self._folder, source.path.name, text)
                self._known[source] = path.as_uri(), text
            else:
                self._known[source] = None
        return self._known[source]


def _read(source: "Source", index: Callable[[str], Text]) -> tuple[Text, bool]:
    """The source's text, and whether that is just what its file holds."""
    text = index(source.content.text)
    text.position(0)  # Builds the line index here, off the loop.
    saved = (text.string.encode(codec) for codec in ("utf-8", "utf-8-sig"))
    return text, any(hashlib.sha256(data).hexdigest() == source.sha256 for data in saved)


def _save(folder: Path, name: str, text: Text) -> Path:
    # A new folder each time, as an editor may have an earlier view open.
    path = Path(tempfile.mkdtemp(dir=folder), f"{name}.txt")
    path.write_bytes(text.string.encode())
    path.chmod(0o400)
    return path
