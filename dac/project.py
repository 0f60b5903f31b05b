"""The project that a draft belongs to, and what its files may reach."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wcmatch import glob
from wcmatch._wcparse import PatternLimitException  # Documented, but not exported.

from dac.errors import DacError
from dac.paths import composed, respelt
from dac.paths import real as real
from dac.settings import PROJECT_FILE, Rule, Settings, load_settings, read_project_file

GLOB = glob.GLOBSTAR | glob.BRACE


@dataclass(frozen=True)
class Project:
    root: Path
    settings: Settings
    rules: tuple[Rule, ...] = ()
    configured: bool = False

    @property
    def marked(self) -> bool:
        """Whether something says where it ends. If not, it is merely the draft's folder."""
        return self.configured or os.path.lexists(self.root / ".git")

    def matches(self, path: Path, patterns: Sequence[str]) -> bool:
        """Whether a pattern names `path`, or a folder that holds it."""
        name = composed(path.relative_to(self.root) if path.is_relative_to(self.root) else path)
        tidy = [composed(pattern).removeprefix("./").rstrip("/") for pattern in patterns]
        try:
            return any(glob.globmatch(name, [p, f"{p}/**"], flags=GLOB) for p in tidy)
        except PatternLimitException as error:
            message = "A pattern in the settings has too many {a,b} choices. Use * in their place."
            raise DacError(message, "bad-settings") from error

    def excludes(self, path: Path) -> bool:
        return bool(self.settings.exclude) and self.matches(path, self.settings.exclude)

    def confine(self, path: Path) -> Path:
        """The real path, if a file of the project may link to it. Ask before opening or listing."""
        folders = (self.root, *map(real, self.settings.evidence_folders))
        # Windows signs in to a network share just to say whether a file is there.
        remote = path.drive[1:2] not in ("", ":") and path.drive not in (f.drive for f in folders)
        found = path if remote else real(path)
        for folder in folders:
            if found.is_relative_to(folder):
                found = respelt(folder, found)
        for folder in folders:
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

    def lacks(self, path: Path) -> bool:
        """Whether it is not there. What lies outside is not looked for, so is never lacking."""
        try:
            return not os.path.lexists(self.confine(path))
        except DacError:
            return False


def named(path: Path, flags: Settings | None = None, top: Path | None = None) -> Path:
    """The real path of what the user named, unless a link in a project takes it out of that.

    A shell's `*.md` names whatever links a stranger has put there.
    """
    steps = path.absolute()
    for step in filter(os.path.islink, (*reversed(steps.parents), steps)):
        project = find_project(real(step.parent), flags, top=top)
        if os.path.isdir(step):  # noqa: PTH112
            # The user's own links, such as ~/Dropbox and a Mac's /tmp, are in no project.
            if not project.marked and not path.is_absolute():
                project = replace(project, root=real(Path()))
            if project.root == real(Path.home()) or (not project.marked and path.is_absolute()):
                continue
        try:
            project.confine(step)
        except DacError as error:
            message = (
                f"{step.name} is a link that leads out of its project, or to something hidden. "
                "If you mean what it leads to, name that."
            )
            raise DacError(message, error.code) from None
    return real(path)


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
        if path.is_symlink() and not real(path).is_relative_to(real(root)):
            if top:
                continue  # A visitor's editor could not put it right.
            message = f"{path} is a link that leads out of its folder. Put the file itself there."
            raise DacError(message, "bad-settings")
        if path.is_file():
            file = read_project_file(path)
            return Project(root, load_settings(flags, editor, file), file.drafts, configured=True)
    root = next((f for f in folders if (f / ".git").exists()), folder)
    return Project(root, load_settings(flags, editor))
