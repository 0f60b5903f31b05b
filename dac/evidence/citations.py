"""The files that one sentence cites: by path, by name or by key."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from dac.errors import DacError
from dac.evidence import bibliography, folders
from dac.evidence.pool import Pool
from dac.paths import composed
from dac.text.links import SOURCE_SUFFIXES
from dac.text.prose import Link

Names = dict[str, list[Path]]  # Files by their names, as `_plain` gives them.


def _plain(name: str) -> str:
    return composed(name.lower())


def _by_name(paths: Iterable[Path]) -> Names:
    names = defaultdict(list)
    for path in paths:
        names[_plain(path.name)].append(path)
    return dict(names)


class Citations:
    def __init__(self, pool: Pool, main: Path) -> None:
        self._pool = pool
        self._project = pool.project
        self._main = main
        self._linked = _by_name(pool.sources)
        self._keys: dict[str, list[Path]] = {}
        self._homes = [main.parent, *self._project.settings.evidence_folders]

    def add_bibliography(self, path: Path) -> None:
        self._homes.append(path.parent)
        for key, entry in bibliography.read(path).items():
            listed = (folders.join(path.parent, name) for name in entry.files)
            self._keys.setdefault(key, []).extend(listed)

    def is_citation(self, link: Link) -> bool:
        """A bare @name that no bibliography has is somebody's handle."""
        return link.kind != "author" or link.target.lower() in self._keys

    def names_file(self, key: str) -> bool:
        return bool(self._keys.get(key.lower()))

    def files(self, file: Path, link: Link) -> tuple[Path, ...]:
        """None, if the link is no citation. Raises if it is one, and leads nowhere."""
        if link.kind in ("web", "number", "reference") or not self.is_citation(link):
            return ()
        if link.kind in ("key", "author"):
            return self.by_key(link.target)
        return self._by_path(file, link)

    @cached_property
    def _at_home(self) -> Names:
        paths: list[Path] = []
        for home in dict.fromkeys(self._homes):
            with suppress(OSError):
                paths += sorted(home.iterdir())
        return _by_name(paths)

    @cached_property
    def _in_project(self) -> Names:
        return _by_name(folders.walk(self._project.root))

    def _confine(self, path: Path) -> Path:
        return path if path in self._pool.sources else self._project.confine(path)

    def _existing(self, paths: Iterable[Path]) -> Iterator[Path]:
        for path in paths:
            with suppress(DacError):  # If no other is found, the first place says what is wrong.
                if os.path.lexists(found := self._confine(path)):
                    yield found

    def _by_path(self, file: Path, link: Link) -> tuple[Path, ...]:
        target = link.target
        if link.kind == "wiki" and Path(target).suffix.lower() not in SOURCE_SUFFIXES:
            target += ".md"
        suffix = Path(target).suffix.lower()
        if suffix not in SOURCE_SUFFIXES:
            path = folders.join(file.parent, target)
            with suppress(DacError):
                if suffix and not folders.is_image(path) and os.path.lexists(self._confine(path)):
                    self._pool.unknown[path] = None
            return ()
        # Nothing tells where a name with spaces starts, so the longest that exists wins.
        words = target.split(" ")[-12:] if link.kind == "name" else [target]
        tails = [" ".join(words[n:]) for n in range(len(words))]
        names = [name for tail in tails for name in (tail, tail.lstrip("([\"“'‘<"))]
        for paths in (paths for name in names for paths in self._places(file, link, name)):
            if found := list(self._existing(paths)):
                return tuple(filter(self._is_source, found))
        if link.kind == "wiki" and suffix == ".md":
            return ()  # In a wiki, a link to a note that is yet to be written is no mistake.
        return (self._pool.existing(folders.join(file.parent, names[-1]), names[-1]),)

    def _is_source(self, path: Path) -> bool:
        return path in self._pool.sources or not (
            path in self._pool.own or folders.is_other_draft(path, self._project, path.parent)
        )

    def _places(self, file: Path, link: Link, name: str) -> Iterator[list[Path]]:
        yield [folders.join(file.parent, name)]
        if file.suffix.lower() == ".tex" or link.kind != "path" or name.startswith("/"):
            yield [folders.join(self._main.parent, name)]
            yield [folders.join(self._project.root, name.lstrip("/"))]
        if link.kind != "path":
            yield self._linked.get(_plain(name), [])
        if link.kind == "wiki":  # Obsidian finds a file by its name alone.
            yield self._in_project.get(_plain(name), [])

    def by_key(self, key: str) -> tuple[Path, ...]:
        listed = self._keys.get(key.lower(), [])
        # A library's paths are often those of another machine, with the files copied in by name.
        copied = [_plain(path.name) for path in listed]
        keyed = [_plain(key) + suffix for suffix in sorted(SOURCE_SUFFIXES)]
        guesses = (
            [path for name in names for path in place.get(name, [])]
            for names in (copied, keyed)
            for place in (self._linked, self._at_home)
        )
        refusal = ""
        for paths in (listed, *guesses):
            found: list[Path] = []
            for path in paths:
                try:
                    found += filter(os.path.isfile, [self._confine(path)])
                except DacError as error:
                    refusal = str(error)
            if found := [p for p in found if self._is_source(p) and not self._pool.is_own(p)]:
                return tuple(dict.fromkeys(found))
        remedy = f"Add a `file` field to its entry, or a source named {key}.pdf."
        if listed:
            remedy = f"Its entry names {listed[0].name}: copy that beside the bibliography."
        message = f"No file is at hand for the citation {key}. {refusal or remedy}"
        raise DacError(message, "no-file")
