import os
from contextlib import ExitStack
from subprocess import PIPE, Popen

import pytest

from support import ROOT, write
from support.hub import NAME, Hub, checkpoint


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    """Lets the processes that a test starts import `support`."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)


@pytest.fixture
def hub(tmp_path_factory, monkeypatch):
    """The only hub there is, with the tiny checkpoint as the chosen model."""
    for name in [name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_"))]:
        monkeypatch.delenv(name)
    with Hub() as hub:
        hub.home = tmp_path_factory.mktemp("hub")
        monkeypatch.setenv("HF_HOME", str(hub.home))
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("DAC_MODEL", NAME)
        yield hub


@pytest.fixture
def tiny(tmp_path_factory, monkeypatch):
    """The tiny checkpoint in a folder, as the chosen model."""
    folder = write(tmp_path_factory.mktemp("tiny"), checkpoint())
    monkeypatch.setenv("DAC_MODEL", str(folder))
    return folder


@pytest.fixture
def start():
    """Start a process that ends with the test, if not before."""
    with ExitStack() as stack:

        def start(*command, **options):
            pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "text": True}
            process = stack.enter_context(Popen([*map(str, command)], **pipes, **options))
            stack.callback(process.kill)
            return process

        yield start
