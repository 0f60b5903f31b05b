"""Who is reviewing. The name is self-declared: nothing verifies it."""

import getpass
import subprocess
from contextlib import suppress
from pathlib import Path

from dac.settings import Settings


def default_reviewer(settings: Settings, folder: Path) -> str:
    """The `reviewer` setting, else git's user.name in `folder`, else the login, else nothing."""
    if settings.reviewer.strip():
        return settings.reviewer.strip()
    with suppress(OSError, subprocess.SubprocessError):
        command = ["git", "-C", str(folder), "config", "--get", "user.name"]
        git = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=10)
        if name := git.stdout.decode(errors="replace").strip():
            return name
    with suppress(OSError, KeyError, ImportError):
        return getpass.getuser()
    return ""
