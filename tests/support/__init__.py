"""Helpers that the tests share."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DAC = str(Path(sys.executable).with_name("dac"))
# The same command line, with the scripted judge in place of a model.
SCRIPTED_DAC = [sys.executable, str(Path(__file__).with_name("scripted.py"))]


def write(folder, files):
    """Make files from a dict of relative names to text or bytes, exactly as given."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def run(*arguments, cwd=None, scripted=False, env=None):
    return subprocess.run(
        [*(SCRIPTED_DAC if scripted else [DAC]), *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )


def require(program):
    """The path of a program. Where it is missing the test is skipped, but CI may not skip."""
    if path := shutil.which(program):
        return path
    if os.environ.get("CI") == "true":
        pytest.fail(f"{program} is not on PATH")
    pytest.skip(f"{program} is not on PATH")
