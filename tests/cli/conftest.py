import sys
from typing import NamedTuple

import pytest

from dac.verify import checker
from dac_server.cli import main
from support import write
from support.scripted import ScriptedJudge


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    """The scripted judge caches nothing, so this only spares reading the same source again."""
    return tmp_path_factory.mktemp("shared-cache")


@pytest.fixture
def dac(tmp_path, shared_cache, monkeypatch, capfd):
    """`dac check`, in this process for speed, with the scripted judge."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DAC_CACHE_DIR", str(shared_cache))
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    real = checker.make_judge
    monkeypatch.setattr(
        checker,
        "make_judge",
        lambda settings, *rest: (
            ScriptedJudge() if settings.judge == "local" else real(settings, *rest)
        ),
    )

    def dac(arguments, files=None):
        write(tmp_path, files or {})
        monkeypatch.setattr(sys, "argv", ["dac", "check", *arguments.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return Result(stop.value.code, *capfd.readouterr())

    return dac
