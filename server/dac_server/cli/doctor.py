"""`dac doctor`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from dac.errors import DacError

if TYPE_CHECKING:
    from dac.settings import Settings


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor() -> None:
    """Say what is set up and what is wrong. Exits 2 if anything is."""
    import platform
    from importlib.metadata import version

    from dac.settings import load_settings

    typer.echo(f"dac-factcheck {version('dac-factcheck')} on Python {platform.python_version()}")
    sound = _tell("settings", _settings)
    if sound:
        settings = load_settings()
        sound &= _tell("project", _project)
        sound &= _tell("cache", lambda: _cache(settings))
        sound &= _tell("scans", _scans)
        sound &= _tell("judge", lambda: _judge(settings))
    raise typer.Exit(0 if sound else 2)


def _tell(name: str, probe: Callable[[], str]) -> bool:
    try:
        typer.echo(f"ok     {name:9}{probe()}")
    except DacError as error:
        typer.echo(f"error  {name:9}{error}")
        return False
    return True


def _settings() -> str:
    from dac.settings import load_settings, user_file

    load_settings()
    return f"{user_file()}{'' if user_file().exists() else ' (not there, so the defaults apply)'}"


def _project() -> str:
    from dac.project import find_project

    project = find_project(Path.cwd())
    return f"{project.root} ({'with' if project.configured else 'no'} dac.toml)"


def _cache(settings: "Settings") -> str:
    from dac.cache import Cache

    if not settings.cache:
        return "turned off"
    cache = Cache(settings.cache_dir)
    cache.set("doctor", True)
    cache.close()
    if cache.trouble:
        raise DacError(cache.trouble)
    return str(cache.folder)


def _scans() -> str:
    import sys

    from dac.evidence import ocr

    if ocr.is_installed():
        return "read by OCR"
    packages = " ".join(f'"{package}"' for package in ocr.packages())
    return f"not read. To add OCR, run: {sys.executable} -m pip install {packages}"


def _judge(settings: "Settings") -> str:
    """Put a claim with a known answer to the judge."""
    import asyncio
    import tempfile
    from contextlib import aclosing

    from dac.findings import Report, Verdict
    from dac.models.catalogue import choose
    from dac.verify.checker import Checker
    from dac.verify.plan import Request

    name = settings.openai_model if settings.judge == "openai" else choose(settings).name
    if settings.judge == "local" and not choose(settings).ready:
        if choose(settings).revision is None and not Path(choose(settings).name).is_dir():
            raise DacError(f"The model's folder {name} does not exist. Correct `model`.")
        return f"{name} will be fetched on first use, or by `dac models download`"

    async def check(folder: Path) -> Report:
        (folder / "draft.txt").write_text("The museum has been open since 1998.")
        (folder / "source.txt").write_text("The museum opened in 1998 and has never closed.")
        async with aclosing(Checker(settings.model_copy(update={"cache": False}))) as checker:
            return await checker.check(
                Request(folder / "draft.txt", evidence=[folder / "source.txt"])
            )

    with tempfile.TemporaryDirectory() as folder:
        report = asyncio.run(check(Path(folder)))
    if not report.complete:
        raise DacError(report.problems[0].message)
    if report.verdict is not Verdict.SUPPORTED:
        raise DacError(f"{name} calls a plainly supported claim {report.verdict}. Choose another.")
    return f"{name} gets a known claim right"
