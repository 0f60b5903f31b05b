"""An uploaded draft's folder, and the versions that are kept in it. All of this blocks.

A file is copied into `.versions` before anything replaces it, and replaced in one step, so a kill
at any moment loses nothing.
"""

import filecmp
import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from dac.errors import DacError
from dac.evidence.folders import evidence_folder, walk
from dac.review.records import now

VERSIONS = ".versions"
How = Literal["upload", "edit", "folder"]  # The last is a change made outside the desk.


class Version(BaseModel):
    format: Literal[1] = 1
    number: int
    draft: str
    how: How
    by: str = ""
    time: AwareDatetime


@dataclass(frozen=True)
class Versions:
    draft: Path

    @classmethod
    def of(cls, folder: Path) -> "Versions | None":
        """None unless the desk made this folder."""
        first = folder / VERSIONS / "1.json"
        if folder.is_symlink() or not first.is_file():
            return None
        return cls(folder / Path(_read(first).draft).name)

    @property
    def home(self) -> Path:
        return self.draft.parent

    def all(self) -> list[Version]:
        found = map(_read, (self.home / VERSIONS).glob("[0-9]*.json"))
        return sorted(found, key=lambda version: version.number)

    def folder(self, number: int) -> Path:
        return self.home / VERSIONS / str(number)

    def files(self, number: int) -> list[str]:
        """The draft as it then was, and the sources that the next version replaced."""
        top = self.folder(number)
        found = (path for path in top.rglob("[!.]*") if path.is_file() and not path.is_symlink())
        return sorted(path.relative_to(top).as_posix() for path in found)

    def record(self, how: How, by: str = "") -> None:
        """Keep the draft as it now is. Only an upload is a version even if it is the same."""
        last, own = max((version.number for version in self.all()), default=0), self.own()
        if how != "upload" and all(_same(self.home / n, self.folder(last) / n) for n in own):
            return
        for name in own:
            put(self.home / name, self.folder(last + 1) / name)
        version = Version(number=last + 1, draft=self.draft.name, how=how, by=by, time=now())
        scratch = self.home / VERSIONS / ".next"
        scratch.write_text(version.model_dump_json(indent=2) + "\n", "utf-8")
        _settle(scratch, scratch.with_name(f"{version.number}.json"))

    def replace(self, files: Mapping[Path, Path], by: str) -> None:
        """`files` gives the upload for each place in the folder."""
        self.record("folder")
        changed = {name: new for name, new in files.items() if not _same(new, self.home / name)}
        if not changed:
            raise DacError("Nothing differs from the present version. Is it the right file?")
        self.keep(changed)
        for name in sorted(changed, key=lambda name: self.home / name == self.draft):
            put(changed[name], self.home / name)
        self.record("upload", by)

    def keep(self, names: Iterable[Path]) -> None:
        """Copy files that are about to go, beside any others of their name."""
        top = self.folder(self.all()[-1].number)
        for name in (name for name in names if (self.home / name).is_file()):
            kept, count = top / name, 1
            while kept.exists() and not _same(self.home / name, kept):
                kept = top / name.with_stem(f"{name.stem} ({(count := count + 1)})")
            put(self.home / name, kept)

    def size(self) -> int:
        return sum(path.lstat().st_size for path in self.home.rglob("*"))

    def own(self) -> list[Path]:
        """The draft, with whatever a LaTeX draft may take in."""
        sources = evidence_folder(self.draft)
        every = walk(self.home) if self.draft.suffix.lower() == ".tex" else []
        parts = (p for p in every if p.suffix.lower() == ".tex" and not p.is_relative_to(sources))
        return [p.relative_to(self.home) for p in {self.draft, *parts} if p.is_file()]


def put(file: Path, place: Path) -> None:
    """Copy it there, whole or not at all."""
    place.parent.mkdir(parents=True, exist_ok=True)
    scratch = place.with_name(f".dac-{secrets.token_hex(6)}.tmp")
    try:
        shutil.copyfile(file, scratch)
        _settle(scratch, place)
    finally:
        scratch.unlink(missing_ok=True)


def _settle(scratch: Path, place: Path) -> None:
    with scratch.open("rb+") as written:
        os.fsync(written.fileno())
    scratch.replace(place)


def _same(one: Path, other: Path) -> bool:
    filecmp.clear_cache()  # It goes by size and time, which a quick edit may leave as they were.
    return other.is_file() and filecmp.cmp(one, other, shallow=False)


def _read(path: Path) -> Version:
    try:
        return Version.model_validate_json(path.read_bytes())
    except ValidationError as error:
        name = Path(*path.parts[-3:]).as_posix()
        message = f"{name} is damaged, or from a newer dac. Restore it, or upgrade."
        raise DacError(message) from error
