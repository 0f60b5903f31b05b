"""Which checkpoint is meant, and where its converted copy is kept."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from dac.cache import digest
from dac.evidence.library import stamp
from dac.models.checkpoint import CONFIG, SAFETENSORS
from dac.settings import Settings

GRAPH_VERSION = 2  # Raise it when conversion changes: models and scores are then made anew.


@dataclass(frozen=True)
class Preset:
    name: str
    revision: str
    megabytes: int
    manifest: str = "plain"  # With no heads, a model is judged by its own scores.


PRESETS = {
    "large": Preset(
        "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
        970,
        "large",
    ),
    "base": Preset(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        470,
    ),
}
# Each preset comes with it, and counts its 90 MB. Another checkpoint needs no second download.
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a"


@dataclass(frozen=True)
class Model:
    """Known without loading anything, so that a cached check needs no model."""

    name: str  # On the Hugging Face hub, or a folder.
    revision: str | None  # None for a folder.
    identity: str
    folder: Path
    kind: Literal["nli", "reranker"] = "nli"
    manifest: str = "plain"
    reranker: "Model | None" = None

    @property
    def ready(self) -> bool:
        return self.folder.is_dir() and (self.reranker is None or self.reranker.ready)


def models_folder(settings: Settings) -> Path:
    return settings.cache_dir / "models"


def choose(settings: Settings, name: str | None = None) -> Model:
    """`large`, `base`, a folder, or `owner/name` with an optional `@revision`."""
    name = name or settings.model
    preset = PRESETS.get(name) or next((p for p in PRESETS.values() if p.name == name), None)
    if preset:
        reranker = replace(_model(settings, *RERANKER, RERANKER[1]), kind="reranker")
        model = _model(settings, preset.name, preset.revision, preset.revision)
        return replace(model, manifest=preset.manifest, reranker=reranker)
    if not re.fullmatch(r"\w[\w.-]{0,95}/[^/\s]{1,200}", name) or Path(name).is_dir():
        local = Path(os.path.expanduser(name))  # noqa: PTH111 - Path's raises at an unknown user.
        version = digest([(stamp(local / file) or ())[1:3] for file in (CONFIG, SAFETENSORS)])
        return _model(settings, str(local.absolute()), None, version)
    name, _, revision = name.partition("@")
    return _model(settings, name, revision or "main", revision or "main")


def _model(settings: Settings, name: str, revision: str | None, version: str) -> Model:
    identity = digest(name, version, GRAPH_VERSION)[:12]
    return Model(
        name, revision, identity, models_folder(settings) / f"{Path(name).name}-{identity}"
    )
