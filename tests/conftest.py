import asyncio
import os
from contextlib import aclosing

import pytest
from hypothesis import settings as hypothesis

from dac.models.catalogue import models_folder
from dac.settings import load_settings
from dac.verify.checker import Checker
from dac.verify.plan import Request
from support import run, write
from support.scripted import ScriptedJudge

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.load_profile("seeded")

# The user's own converted models, so that the tests download at most once.
MODELS = models_folder(load_settings())
CACHE_HOME = str(MODELS.parent)


@pytest.fixture(autouse=True)
def cache_dir(tmp_path_factory, monkeypatch):
    """Each test has an empty cache, no model and none of the user's settings."""
    for name in list(os.environ):
        if name.startswith(("DAC_", "OPENAI_")) and name != "DAC_THREADS":
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("DAC_CACHE_DIR", str(folder))
    monkeypatch.setenv("DAC_CONFIG", str(folder / "config.toml"))
    monkeypatch.setenv("XDG_STATE_HOME", str(folder / "state"))
    return folder


@pytest.fixture(scope="session")
def models():
    result = run("models", "download", "large", env={"DAC_CACHE_DIR": CACHE_HOME})
    assert result.returncode == 0, result.stderr
    return MODELS


@pytest.fixture
def model(models, cache_dir):
    """Gives the test the real default model."""
    (cache_dir / "models").symlink_to(models)


@pytest.fixture
def read_in_process(monkeypatch):
    """Spares the second that the readers' own process takes to start."""

    async def call(_, function, *arguments):
        return function(*arguments)

    monkeypatch.setattr("dac.evidence.library.Library.run", call)


@pytest.fixture
def check(tmp_path):
    """Write the files, and check the first with the scripted judge or, if `real`, the model."""

    def check(files, real=False, **request):
        async def go():
            judge = None if real else ScriptedJudge()
            async with aclosing(Checker(load_settings(), judge=judge)) as checker:
                return await checker.check(Request(tmp_path / next(iter(files)), **request))

        write(tmp_path, files)
        return asyncio.run(go())

    return check
