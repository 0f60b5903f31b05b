"""Write a DeBERTa-v3 classifier as an int8 ONNX graph, straight from its safetensors weights.

The graph takes one unpadded pair a call. Its inputs are made by `runtime.py`.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from dac.models import int8
from dac.models.checkpoint import GRAPH, WEIGHTS, WORDS, Config

Array = NDArray[Any]
Layer = tuple[Array, Array]

_CONTRIB = "com.microsoft"
_PAGE = 65536  # ONNX Runtime maps external tensors from disk when they start on such a boundary.


def convert(safetensors: Path, config: Config, folder: Path) -> None:
    """Write the graph, its weights and the word table into `folder`."""
    with safe_open(safetensors, framework="numpy") as source, (folder / WEIGHTS).open("wb") as sink:
        # Outside the graph the table can be memory-mapped, and only the rows in use are ever read.
        words = source.get_tensor("deberta.embeddings.word_embeddings.weight")
        np.save(folder / WORDS, words.astype(np.float16))
        del words
        onnx.save(_Deberta(source, config, _Graph(sink)).model(), folder / GRAPH)


class _Graph:
    """Nodes and constants under construction. Large constants go straight to disk."""

    def __init__(self, sink: BinaryIO) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._sink = sink

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        output = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, array: Array) -> str:
        name = f"c{len(self.constants)}"
        if array.nbytes < _PAGE:
            tensor = numpy_helper.from_array(array, name)
        else:
            self._sink.write(bytes(-self._sink.tell() % _PAGE))
            tensor = TensorProto(
                name=name,
                dims=array.shape,
                data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
                data_location=TensorProto.EXTERNAL,
            )
            place = {"location": WEIGHTS, "offset": self._sink.tell(), "length": array.nbytes}
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
            self._sink.write(array.tobytes())
        self.constants.append(tensor)
        return name


def _ints(*values: int) -> Array:
    return np.array(values, np.int64)


class _Deberta:
    def __init__(self, source: Any, config: Config, graph: _Graph) -> None:
        self._source = source
        self._config = config
        self._graph = graph
        self._op = graph.op
        self._heads = config.num_attention_heads
        self._head_size = config.hidden_size // self._heads
        table = self._tensor("deberta.encoder.rel_embeddings.weight")
        gain, bias = self._layer("deberta.encoder.LayerNorm")
        spread = np.sqrt(table.var(-1, keepdims=True) + config.layer_norm_eps)
        self._positions = (table - table.mean(-1, keepdims=True)) / spread * gain + bias

    def model(self) -> onnx.ModelProto:
        x = self._norm("words", "deberta.embeddings.LayerNorm")
        depth = self._config.num_hidden_layers
        for n in range(depth):
            x = self._encoder(x, f"deberta.encoder.layer.{n}", last=n == depth - 1)
        x = self._op("Gemm", x, *self._layer("pooler.dense"), transB=1)
        x = self._op("Gelu", x, domain=_CONTRIB)
        logits = self._op("Gemm", x, *self._layer("classifier"), transB=1)

        declare = helper.make_tensor_value_info
        inputs = [
            declare("words", TensorProto.FLOAT, ["n", self._config.hidden_size]),
            declare("nearest", TensorProto.INT64, [1]),
            declare("farthest", TensorProto.INT64, [1]),
            declare("distances", TensorProto.INT32, [self._heads, "n", "n"]),
            declare("reversed", TensorProto.INT32, [self._heads, "n", "n"]),
        ]
        outputs = [declare(logits, TensorProto.FLOAT, [1, 3])]
        return helper.make_model(
            helper.make_graph(self._graph.nodes, "nli", inputs, outputs, self._graph.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
            ir_version=9,
        )

    def _encoder(self, x: str, name: str, *, last: bool) -> str:
        mixed = self._attention(x, f"{name}.attention.self")
        if last:  # The classifier reads the first token only.
            mixed, x = (self._op("Slice", t, _ints(0), _ints(1), _ints(0)) for t in (mixed, x))
        x = self._residual(x, mixed, f"{name}.attention.output")
        [wide] = self._linear(x, self._layer(f"{name}.intermediate.dense"))
        return self._residual(x, self._op("Gelu", wide, domain=_CONTRIB), f"{name}.output")

    def _attention(self, x: str, name: str) -> str:
        """Disentangled attention: content to content, content to position, position to content."""
        op = self._op
        query, key, value = (self._layer(f"{name}.{n}_proj") for n in ("query", "key", "value"))
        scale = np.float32(np.sqrt(3 * self._head_size))
        query = (query[0] / scale, query[1] / scale)
        q, k, v = map(self._by_head, self._linear(x, query, key, value))
        content = op("MatMul", q, op("Transpose", k, perm=[0, 2, 1]))
        to_position = op("GatherElements", self._by_distance(q, key), "distances", axis=2)
        from_position = op("GatherElements", self._by_distance(k, query), "reversed", axis=2)
        scores = op("Add", content, to_position)
        scores = op("Add", scores, op("Transpose", from_position, perm=[0, 2, 1]))
        mixed = op("MatMul", op("Softmax", scores, axis=-1), v)
        mixed = op("Transpose", mixed, perm=[1, 0, 2])
        return op("Reshape", mixed, _ints(-1, self._config.hidden_size))

    def _by_distance(self, x: str, layer: Layer) -> str:
        # The projected position table is the same for every input, so it is worked out here, once.
        table = self._positions @ layer[0].T + layer[1]
        table = table.reshape(-1, self._heads, self._head_size).transpose(1, 2, 0)
        return self._op("MatMul", x, self._op("Slice", table, "nearest", "farthest", _ints(2)))

    def _by_head(self, x: str) -> str:
        x = self._op("Reshape", x, _ints(-1, self._heads, self._head_size))
        return self._op("Transpose", x, perm=[1, 0, 2])

    def _residual(self, x: str, branch: str, name: str) -> str:
        [branch] = self._linear(branch, self._layer(f"{name}.dense"))
        return self._norm(self._op("Add", branch, x), f"{name}.LayerNorm")

    def _linear(self, x: str, *layers: Layer) -> list[str]:
        """Apply each layer to `x` in int8. See `int8.py` for why it is done this way."""
        op = self._op
        blocks = op("MatMul", op("Reshape", x, _ints(-1, int8.BLOCK)), int8.ROTATION)
        x = op("Reshape", blocks, _ints(-1, layers[0][0].shape[1]))
        highest, lowest = (op(kind, x, axes=[1]) for kind in ("ReduceMax", "ReduceMin"))
        peak = op("Max", highest, op("Neg", lowest), np.array(1e-9, np.float32))
        step = op("Div", peak, np.array(127, np.float32))
        one, zero = np.array(1, np.float32), np.array(128, np.uint8)
        codes = op("QuantizeLinear", op("Div", x, step), one, zero)
        outputs = []
        for weight, bias in layers:
            weights, scales = int8.quantise(weight)
            y = op("MatMulIntegerToFloat", codes, weights, one, scales, zero, domain=_CONTRIB)
            outputs.append(op("Add", op("Mul", y, step), bias))
        return outputs

    def _norm(self, x: str, name: str) -> str:
        epsilon = self._config.layer_norm_eps
        return self._op("LayerNormalization", x, *self._layer(name), epsilon=epsilon, axis=-1)

    def _layer(self, name: str) -> Layer:
        return self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def _tensor(self, name: str) -> Array:
        return np.asarray(self._source.get_tensor(name), np.float32)
