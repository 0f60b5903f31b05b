"""What the side-by-side benchmarks share."""

from contextlib import suppress
from pathlib import Path

import psutil

from dac.models.catalogue import models_folder
from dac.settings import load_settings


def memory(pid: int) -> float:
    """Megabytes resident in a process and its workers."""
    total = 0
    with suppress(psutil.Error):
        for process in psutil.Process(pid), *psutil.Process(pid).children(recursive=True):
            total += process.memory_info().rss
    return total / 1e6


def cold(cache: Path) -> dict[str, str]:
    """The environment for an empty cache, with the models that are installed already."""
    cache.mkdir()
    (cache / "models").symlink_to(models_folder(load_settings()))
    return {"DAC_CACHE_DIR": str(cache), "PYTHONPATH": ""}
