"""A fact-checker that works like a spell-checker. Only the names in `__all__` are public."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dac.api import Checker, check, check_async
    from dac.arithmetic.product import multiply
    from dac.errors import DacError
    from dac.findings import (
        Decision,
        Finding,
        Fix,
        Passage,
        Problem,
        Report,
        Skipped,
        Span,
        Unjudged,
        Verdict,
    )
    from dac.settings import Settings
    from dac.solver import Solver, Step, Task

__all__ = [
    "Checker",
    "DacError",
    "Decision",
    "Finding",
    "Fix",
    "Passage",
    "Problem",
    "Report",
    "Settings",
    "Skipped",
    "Solver",
    "Span",
    "Step",
    "Task",
    "Unjudged",
    "Verdict",
    "check",
    "check_async",
    "multiply",
]

# Both are read as their libraries are imported, so any switch after that comes too late.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

# Looked in one by one, lightest first, so that `import dac` and `dac --help` stay quick.
_HOMES = ("errors", "findings", "solver", "arithmetic.product", "settings", "api")


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"dac.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'dac' has no attribute {name!r}")
