"""Ways for a process to fail. A worker can import them, given the `importable` fixture."""

import os
import signal
import threading
from pathlib import Path

from dac.errors import DacError
from dac.worker import announce


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def hang():
    announce(str(os.getpid()))
    threading.Event().wait()


def refuse():
    raise DacError("Do something else.", "refused")


def chatter(value):
    print("stray output", flush=True)
    announce("Working", 0.5)
    return value


def read_when_told(pipe):
    announce("Waiting")
    return Path(pipe).read_text()


def fill_disk(room=0):
    """From now on, this process and its children cannot write past `room` bytes in any file."""
    import resource  # Windows lacks it.

    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))


def extract_or_die(data, path):
    from dac.evidence.library import _extract

    return die() if b"poison" in data else _extract(data, path)


def score_or_die(model, threads, premise, claim):
    from dac.models.worker_scorer import _score

    return die() if "poison" in claim else _score(model, threads, premise, claim)


def install_and_die(model):
    """Killed with the converted weights half written."""
    from dac.models import graph, install

    graph.Encoder._residual = die
    install.install(model)
