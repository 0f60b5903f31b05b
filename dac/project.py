"""The project that a draft belongs to, and what its files may reach."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wcmatch import glob
from wcmatch._wcparse import PatternLimitException  # Documented, but not exported.

from dac.errors import DacError
from dac.settings import PROJECT_FILE, Rule, Settings, load_settings, read_project_file

GLOB = glob.GLOBSTAR | glob.BRACE


@dataclass(frozen=True)
class Project:
    root: Path
    settings: Settings
    rules: tuple[Rule, ...] = ()
    configured: bool = False

    def matches(self, path: Path, patterns: Sequence[str]) -> bool:
        """Whether a pattern names `path`, or a folder that holds it."""
        name = path.relative_to(self.root) if path.is_relative_to(self.root) else path
        tidy = [pattern.removeprefix("./").rstrip("/") for pattern in patterns]
        try:
            return any(glob.globmatch(name, [p, f"{p}/**"], flags=GLOB) for p in tidy)
        except PatternLimitException as error:
            message = "A pattern in the settings has too many {a,b} choices. Use * in their place."
            raise DacError(message, "bad-settings") from error

    def excludes(self, path: Path) -> bool:
        return bool(self.settings.exclude) and self.matches(path, self.settings.exclude)

    def confine(self, path: Path) -> Path:
        """The real path, if a file of the project may link to it."""
        found = real(path)
        for folder in (self.root, *map(real, self.settings.evidence_folders)):
            if found.is_relative_to(folder):
                if any(part.startswith(".") for part in found.relative_to(folder).parts):
                    message = f"{path.name} is hidden, or in a hidden folder. Link a visible copy."
                    raise DacError(message, "hidden-link")
                return found
        raise DacError(
            f"{path.name} lies outside the project ({self.root}). "
            "Copy it in, or add its folder to `evidence_folders` in your own settings.",
            "outside-project",
        )


def real(path: Path) -> Path:
    """Like `Path.resolve`, but a link that loops is left for the reader to report."""
    return Path(os.path.realpath(path))


def shown(path: Path) -> str:
    """A path as reports give it: from the working folder, with forward slashes."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # On another drive.
        return path.as_posix()


def find_project(
    folder: Path,
    flags: Settings | None = None,
    editor: Mapping[str, Any] | None = None,
    top: Path | None = None,
) -> Project:
    """The folder of the nearest dac.toml, else the repository, else `folder`. None above `top`."""
    folders = [f for f in (folder, *folder.parents) if top is None or f.is_relative_to(top)]
    for root in folders:
        path = root / PROJECT_FILE
        if path.is_file() and (top is None or real(path).is_relative_to(top)):
            file = read_project_file(path)
            return Project(root, load_settings(flags, editor, file), file.drafts, configured=True)
    root = next((f for f in folders if (f / ".git").exists()), folder)
    return Project(root, load_settings(flags, editor))
