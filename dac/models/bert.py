"""The graph of a BERT cross-encoder, which gives one score for a pair."""

import numpy as np
from onnx import TensorProto, ValueInfoProto

from dac.models.graph import Encoder, declare


class Bert(Encoder):
    prefix = "bert"

    def build(self) -> tuple[list[ValueInfoProto], list[ValueInfoProto]]:
        op, x = self.op, "words"
        for name in ("position", "token_type"):
            x = op(
                "Add",
                x,
                op("Gather", self.tensor(f"bert.embeddings.{name}_embeddings.weight"), name),
            )
        x = op("Tanh", op("Gemm", self.layers(x)[-1], *self.layer("bert.pooler.dense"), transB=1))
        op("Gemm", x, *self.layer("classifier"), transB=1, output="logits")
        inputs = [declare(name, TensorProto.INT64, ["n"]) for name in ("position", "token_type")]
        return inputs, [declare("logits", TensorProto.FLOAT, [1, 1])]

    def attention_scores(self, x: str, name: str) -> tuple[str, str]:
        query, key, value = (self.layer(f"{name}.{n}") for n in ("query", "key", "value"))
        scale = np.float32(np.sqrt(self.head_size))
        query = (query[0] / scale, query[1] / scale)
        q, k, v = map(self.by_head, self.linear(x, query, key, value))
        return self.op("MatMul", q, self.op("Transpose", k, perm=[0, 2, 1])), v
