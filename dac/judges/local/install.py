"""Download a checkpoint and convert it, once. Runs in the worker process."""

import io
import logging
import shutil
import time
from pathlib import Path
from typing import Any

from filelock import FileLock

from dac.errors import DacError, JudgeUnavailableError, cause
from dac.judges.local.checkpoint import CONFIG, SAFETENSORS, TOKENIZER, read_config
from dac.judges.local.models import Model
from dac.worker import announce

_PREMISE = "The museum opened in 1998 and is closed on Mondays."
_KNOWN = ["The museum opened in 1998.", "", "The museum is open every day of the week."]


def install(model: Model) -> None:
    """The model's folder appears whole or not at all, whoever else is at it and however it ends."""
    partial = model.folder.with_name(f"{model.folder.name}.partial")
    try:
        model.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        announce("Preparing the model")
        with FileLock(f"{model.folder}.lock"):
            if model.ready:
                return
            shutil.rmtree(partial, ignore_errors=True)
            try:
                _convert(model, partial)
                partial.rename(model.folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise JudgeUnavailableError(
            f"The model cannot be saved in {model.folder.parent} ({cause(error)}). "
            "Free some space, or set DAC_CACHE_DIR to another folder."
        ) from error


def _convert(model: Model, folder: Path) -> None:
    from dac.judges.local.graph import convert
    from dac.judges.local.runtime import Nli

    config_path = _fetch(model, CONFIG)
    config = read_config(config_path, model.name)  # Before the large download.
    tokenizer, weights = _fetch(model, TOKENIZER), _fetch(model, SAFETENSORS)
    announce("Converting the model (once)")
    folder.mkdir()
    shutil.copyfile(config_path, folder / CONFIG)
    shutil.copyfile(tokenizer, folder / TOKENIZER)
    try:
        convert(weights, config, folder)
        nli = Nli(folder)
    except (OSError, DacError):
        raise
    except Exception as error:  # Neither safetensors nor ONNX Runtime has a base class to catch.
        raise JudgeUnavailableError(
            f"{weights} cannot be converted ({cause(error)}). Delete it and download it again."
        ) from error
    for label, claim in enumerate(_KNOWN):
        if claim and (nli.score(_PREMISE, claim) or [0, 0, 0])[label] < 0.5:
            raise JudgeUnavailableError(
                f"{model.name} gets a known pair wrong after conversion to int8 on this processor, "
                "so its verdicts cannot be trusted. Choose another model, or the chat judge."
            )


def _fetch(model: Model, file: str) -> Path:
    if model.revision is not None:
        return _download(model, file)
    if not (path := Path(model.name, file)).is_file():
        raise JudgeUnavailableError(
            f"{path} does not exist. Set `model` to large, base, a name on the Hugging Face hub, "
            f"or a folder with {CONFIG}, {TOKENIZER} and {SAFETENSORS}."
        )
    return path


def _download(model: Model, file: str) -> Path:
    from huggingface_hub import errors, hf_hub_download
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[type-arg]
        told = 0.0

        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            options.update(disable=False, file=io.StringIO())
            super().__init__(*arguments, **options)

        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self.total > 2e7 and time.monotonic() > self.told + 0.2:
                self.told = time.monotonic()
                announce(f"Downloading the model ({self.total / 1e6:.0f} MB)", self.n / self.total)

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    announce("Downloading the model")
    try:
        return Path(hf_hub_download(model.name, file, revision=model.revision, tqdm_class=Progress))
    except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError) as error:
        message = f"The Hugging Face hub has no model {model.name}. Correct the `model` setting."
        raise JudgeUnavailableError(message) from error
    except errors.RemoteEntryNotFoundError as error:
        message = f"{model.name} has no {file}, which dac needs. Choose another model."
        raise JudgeUnavailableError(message) from error
    except Exception as error:  # The HTTP client's errors and the hub's share no base class.
        raise JudgeUnavailableError(
            f"The model {model.name} could not be downloaded ({cause(error.__cause__ or error)}). "
            "Check the network and the free disk space, then run `dac models download`."
        ) from error
