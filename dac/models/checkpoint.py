"""What a checkpoint must look like, and the files of a converted one."""

from pathlib import Path
from typing import ClassVar, Literal, TypeVar

from pydantic import BaseModel, Field, PositiveInt, ValidationError, field_validator

from dac.errors import JudgeUnavailableError

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
SAFETENSORS = "model.safetensors"
GRAPH = "graph.onnx"
WEIGHTS = "weights.bin"
WORDS = "words.npy"

LABELS = ("entailment", "neutral", "contradiction")


class Config(BaseModel):
    """The parts of `config.json` that a graph reads, and those that it takes for granted."""

    kind: ClassVar[str]
    hidden_act: Literal["gelu"]
    hidden_size: PositiveInt
    num_attention_heads: PositiveInt
    depth: PositiveInt = Field(alias="num_hidden_layers")
    layer_norm_eps: float
    window: PositiveInt = Field(alias="max_position_embeddings")


class RerankerConfig(Config):
    kind = "a BERT cross-encoder"
    model_type: Literal["bert"]


class NliConfig(Config):
    kind = "a DeBERTa-v3 three-way NLI checkpoint"
    model_type: Literal["deberta-v2"]
    norm_rel_ebd: Literal["layer_norm"]
    position_biased_input: Literal[False]
    share_att_key: Literal[True]
    conv_kernel_size: Literal[0] = 0
    position_buckets: PositiveInt
    id2label: dict[int, str]

    @field_validator("id2label")
    @classmethod
    def _three_way(cls, labels: dict[int, str]) -> dict[int, str]:
        labels = {n: label.lower() for n, label in labels.items()}
        if sorted(labels.values()) != sorted(LABELS):
            raise ValueError(f"the labels must be {', '.join(LABELS)}")
        return labels


C = TypeVar("C", bound=Config)


def read_config(config: type[C], path: Path, name: str) -> C:
    try:
        return config.model_validate_json(path.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        raise JudgeUnavailableError(
            f"{name} is not {config.kind} "
            f"({'.'.join(map(str, first['loc'])) or CONFIG}: {first['msg']}). Choose another model."
        ) from error
