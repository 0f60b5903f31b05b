"""Download a checkpoint and convert it, once. Runs in the worker process."""

import io
import logging
import shutil
import time
from contextlib import AbstractContextManager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from dac.errors import DacError, JudgeUnavailableError, cause
from dac.models.catalogue import Model
from dac.models.checkpoint import (
    CONFIG,
    SAFETENSORS,
    TOKENIZER,
    Config,
    NliConfig,
    RerankerConfig,
    read_config,
)
from dac.worker import announce

if TYPE_CHECKING:
    from dac.models.runtime import Nli, Reranker


def load(model: Model, threads: int = 0) -> "Nli | Reranker":
    """The converted model. A damaged copy is made again."""
    if loaded := _try(model, threads):
        return loaded
    install(model)
    return _tested(model, model.folder, threads)


def install(model: Model) -> None:
    """The model's folder appears whole or not at all, whoever else is at it and however it ends."""
    announce("Preparing the model")
    import_module("onnxruntime")  # If it cannot run here, that is better known before a download.
    if model.reranker:
        install(model.reranker)
    if _try(model):
        return
    partial = model.folder.with_name(f"{model.folder.name}.partial")
    try:
        model.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _locked(FileLock(f"{model.folder}.lock")):
            if _try(model):
                return
            shutil.rmtree(partial, ignore_errors=True)
            try:
                _convert(model, partial)
                shutil.rmtree(model.folder, ignore_errors=True)
                partial.rename(model.folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise JudgeUnavailableError(
            f"The model cannot be saved in {model.folder.parent} ({cause(error)}). "
            "Free some space, or set DAC_CACHE_DIR to another folder."
        ) from error


def _locked(lock: FileLock) -> AbstractContextManager[object]:
    with suppress(Timeout):
        return lock.acquire(blocking=False)
    announce("Waiting for another dac to prepare the model")
    return lock.acquire()


def _try(model: Model, threads: int = 0) -> "Nli | Reranker | None":
    try:
        return _tested(model, model.folder, threads) if model.folder.is_dir() else None
    except (MemoryError, ImportError):  # The model is not to blame.
        raise
    except Exception:  # ONNX Runtime's errors have no base class.
        return None


def _tested(model: Model, folder: Path, threads: int = 0) -> "Nli | Reranker":
    """Tried at every load, since damaged weights load well enough and then answer wrongly."""
    from dac.models.runtime import Nli, Reranker

    loaded = (Nli if model.kind == "nli" else Reranker)(folder, threads)
    if not loaded.works():
        raise JudgeUnavailableError(
            f"{model.name} gets a known pair wrong after conversion to int8 on this processor, "
            "so its verdicts cannot be trusted. Choose another model, or the chat judge."
        )
    return loaded


def _convert(model: Model, folder: Path) -> None:
    from dac.models.bert import Bert
    from dac.models.deberta import Deberta

    config_path = _fetch(model, CONFIG)
    kind: type[Config] = NliConfig if model.kind == "nli" else RerankerConfig
    config = read_config(kind, config_path, model.name)  # Before the large download.
    tokenizer, weights = _fetch(model, TOKENIZER), _fetch(model, SAFETENSORS)
    if model.revision is not None and not _is_whole(weights):
        weights = _download(model, SAFETENSORS, again=True)
    announce("Converting the model (once)")
    folder.mkdir()
    shutil.copyfile(config_path, folder / CONFIG)
    shutil.copyfile(tokenizer, folder / TOKENIZER)
    try:
        (Deberta if model.kind == "nli" else Bert).convert(weights, config, folder)
        _tested(model, folder)
    except (OSError, DacError):
        raise
    except Exception as error:  # Neither safetensors nor ONNX Runtime has a base class to catch.
        raise JudgeUnavailableError(
            f"{model.name} cannot be converted ({cause(error)}). "
            "Get a whole copy of its files, or choose another model."
        ) from error


def _is_whole(weights: Path) -> bool:
    from safetensors import SafetensorError, safe_open

    with suppress(SafetensorError), safe_open(weights, framework="numpy"):
        return True
    return False


def _fetch(model: Model, file: str) -> Path:
    if model.revision is not None:
        return _download(model, file)
    if not (path := Path(model.name, file)).is_file():
        raise JudgeUnavailableError(
            f"{path} does not exist. Set `model` to large, base, a name on the Hugging Face hub, "
            f"or a folder with {CONFIG}, {TOKENIZER} and {SAFETENSORS}."
        )
    return path


def _download(model: Model, file: str, again: bool = False) -> Path:
    import huggingface_hub as hub
    from huggingface_hub import errors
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
        kept = hub.try_to_load_from_cache(model.name, file, revision=model.revision)
        if isinstance(kept, str) and not again:
            return Path(kept)
        # Asked once first: with no network, the download would retry in silence for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(model.name, file, revision=model.revision))
        return Path(
            hub.hf_hub_download(
                model.name, file, revision=model.revision, force_download=again, tqdm_class=Progress
            )
        )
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
