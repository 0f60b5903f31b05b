"""Settings, and the layers they come from."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
)

from dac.errors import DacError, cause

PROJECT_FILE = "dac.toml"

FailOn = Literal["contradicted", "doubtful", "unsupported", "never"]
Severity = Literal["error", "warning", "information", "hint", "off"]
_OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
_Patterns = Annotated[tuple[str, ...], _OneOrMany]


def _anchored(path: Path, info: ValidationInfo) -> Path:
    """A relative path counts from the file that names it, or else from the working folder."""
    if "\0" in str(path):
        raise ValueError("no path has a null character")
    try:
        return Path(info.context or "", path.expanduser()).absolute()
    except RuntimeError as error:
        raise ValueError(f"there is no home folder {path.parts[0]}") from error


_Folder = Annotated[Path, AfterValidator(_anchored)]


class _Strict(BaseModel):
    # The value that an error would repeat may be a key.
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class Severities(_Strict):
    contradicted: Severity = "error"
    doubtful: Severity = "warning"
    unsupported: Severity = "hint"


class _Shared(_Strict):
    """What a project or an editor may set too."""

    fail_on: FailOn = "contradicted"
    exclude: _Patterns = ()
    check_on: Literal["type", "save", "demand"] = "type"
    debounce: float = Field(0.5, ge=0, le=60)
    severity: Severities = Severities()
    columns: dict[str, str] = {}


class Settings(_Shared):
    """docs/settings.md explains each one. Those declared here are the user's alone."""

    judge: Literal["local", "openai"] = "local"
    model: str = Field("large", min_length=1)
    threads: int = Field(0, ge=0)
    idle_seconds: float = Field(300, gt=0)
    cache: bool = True
    cache_dir: _Folder = Field(default_factory=lambda: platformdirs.user_cache_path("dac"))
    evidence_folders: Annotated[tuple[_Folder, ...], _OneOrMany] = ()
    fetch_hosts: _Patterns = ()
    reviewer: str = ""
    second_opinion: bool = False
    openai_base_url: str | None = None
    openai_model: str | None = None
    openai_api_key: SecretStr | None = None
    concurrency: int = Field(8, ge=1)
    deadline: float = Field(120, gt=0)
    max_calls: int | None = Field(None, ge=0)


class Rule(_Strict):
    match: _Patterns
    evidence: _Patterns


class ProjectFile(_Shared):
    format: Literal[1] = 1
    drafts: tuple[Rule, ...] = ()


def user_file() -> Path:
    return Path(
        os.environ.get("DAC_CONFIG") or platformdirs.user_config_path("dac") / "config.toml"
    )


def read_project_file(path: Path) -> ProjectFile:
    values = _toml(path)
    if reserved := sorted(
        values.keys() & Settings.model_fields.keys() - _Shared.model_fields.keys()
    ):
        raise DacError(
            f"{path}: a project cannot set `{reserved[0]}`. "
            f"Move it to {user_file()}, or set DAC_{reserved[0].upper()}.",
            "bad-settings",
        )
    return _validate(ProjectFile, values, str(path))


def load_settings(
    flags: Settings | None = None,
    editor: Mapping[str, Any] | None = None,
    project: ProjectFile | None = None,
) -> Settings:
    """Flags, then the environment, the editor, the project's file and the user's own file."""
    allowed = {k: v for k, v in (editor or {}).items() if k in _Shared.model_fields}
    own = user_file()
    layers = [
        _validate(Settings, _toml(own), str(own), own.parent) if own.exists() else None,
        project,
        _validate(_Shared, allowed, "The editor's settings"),
        *_environment(),
        flags,
    ]
    values: dict[str, Any] = {}
    severity: dict[str, Any] = {}
    for layer in filter(None, layers):
        names = layer.model_fields_set & Settings.model_fields.keys()
        values |= {name: getattr(layer, name) for name in names}
        severity |= layer.severity.model_dump(exclude_unset=True)
    return Settings.model_validate(values | {"severity": severity})


def _environment() -> Iterator[Settings]:
    for name in Settings.model_fields:
        if text := os.environ.get(variable := f"DAC_{name.upper()}"):
            listed = name in ("exclude", "evidence_folders")
            # An empty entry would stand for the working folder.
            value = list(filter(None, text.split(os.pathsep))) if listed else text
            if name == "fetch_hosts":  # An IPv6 address has colons.
                value = text.replace(",", " ").split()
            yield _validate(Settings, {name: value}, variable)


def _toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        message = f"{path} cannot be read as TOML in UTF-8: {cause(error)}. Correct it and save it."
        raise DacError(message, "bad-settings") from error


_M = TypeVar("_M", bound=BaseModel)


def _validate(
    model: type[_M], values: Mapping[str, Any], origin: str, folder: Path | None = None
) -> _M:
    try:
        return model.model_validate(values, context=folder)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            fault = f"there is no setting `{name}`. Correct the name or remove it"
        else:
            fault = f"`{name}` is wrong. {first['msg']}"
        raise DacError(f"{origin}: {fault}.", "bad-settings") from error
