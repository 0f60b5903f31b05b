"""The graph of a DeBERTa-v3 classifier. Its inputs are made by `runtime.py`."""

from functools import cached_property

import numpy as np
from onnx import TensorProto, ValueInfoProto

from dac.models.graph import CONTRIB, Array, Encoder, Layer, declare, ints


class Deberta(Encoder):
    prefix = "deberta"

    def build(self) -> tuple[list[ValueInfoProto], list[ValueInfoProto]]:
        op, width = self.op, self.config.hidden_size
        *earlier, last = self.layers("words")
        x = op("Gelu", op("Gemm", last, *self.layer("pooler.dense"), transB=1), domain=CONTRIB)
        op("Gemm", x, *self.layer("classifier"), transB=1, output="logits")
        op("Identity", last, output="summary")
        # Heads read the claim's tokens only, so the other states can be freed layer by layer.
        kept = (op("Unsqueeze", op("Gather", x, "claim"), ints(0)) for x in earlier)
        op("Concat", *kept, axis=0, output="states")
        inputs = [
            declare("claim", TensorProto.INT64, ["m"]),
            declare("nearest", TensorProto.INT64, [1]),
            declare("farthest", TensorProto.INT64, [1]),
            declare("distances", TensorProto.INT32, [self.heads, "n", "n"]),
            declare("reversed", TensorProto.INT32, [self.heads, "n", "n"]),
        ]
        return inputs, [
            declare("logits", TensorProto.FLOAT, [1, 3]),
            declare("summary", TensorProto.FLOAT, [1, width]),
            declare("states", TensorProto.FLOAT, [len(earlier), "m", width]),
        ]

    def attention_scores(self, x: str, name: str) -> tuple[str, str]:
        """Disentangled attention: content to content, content to position, position to content."""
        op = self.op
        query, key, value = (self.layer(f"{name}.{n}_proj") for n in ("query", "key", "value"))
        scale = np.float32(np.sqrt(3 * self.head_size))
        query = (query[0] / scale, query[1] / scale)
        q, k, v = map(self.by_head, self.linear(x, query, key, value))
        content = op("MatMul", q, op("Transpose", k, perm=[0, 2, 1]))
        to_position = op("GatherElements", self._by_distance(q, key), "distances", axis=2)
        from_position = op("GatherElements", self._by_distance(k, query), "reversed", axis=2)
        scores = op("Add", content, to_position)
        return op("Add", scores, op("Transpose", from_position, perm=[0, 2, 1])), v

    def _by_distance(self, x: str, layer: Layer) -> str:
        # The projected position table is the same for every input, so it is worked out here, once.
        table = self._positions @ layer[0].T + layer[1]
        table = table.reshape(-1, self.heads, self.head_size).transpose(1, 2, 0)
        return self.op("MatMul", x, self.op("Slice", table, "nearest", "farthest", ints(2)))

    @cached_property
    def _positions(self) -> Array:
        table = self.tensor("deberta.encoder.rel_embeddings.weight")
        gain, bias = self.layer("deberta.encoder.LayerNorm")
        spread = np.sqrt(table.var(-1, keepdims=True) + self.config.layer_norm_eps)
        return np.asarray((table - table.mean(-1, keepdims=True)) / spread * gain + bias)
