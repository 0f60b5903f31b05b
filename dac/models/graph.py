"""Write an encoder as an int8 ONNX graph, straight from its safetensors weights.

This holds what the kinds of encoder share. A graph takes one unpadded pair a call.
"""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, BinaryIO, ClassVar

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from dac.models import int8
from dac.models.checkpoint import GRAPH, WEIGHTS, WORDS, Config

Array = NDArray[Any]
Layer = tuple[Array, Array]

CONTRIB = "com.microsoft"
_PAGE = 65536  # ONNX Runtime maps external tensors from disk when they start on such a boundary.
declare = helper.make_tensor_value_info


def ints(*values: int) -> Array:
    return np.array(values, np.int64)


class Encoder(ABC):
    prefix: ClassVar[str]

    def __init__(self, source: Any, config: Config, sink: BinaryIO) -> None:
        self.config = config
        self.heads = config.num_attention_heads
        self.head_size = config.hidden_size // self.heads
        self._source = source
        self._sink = sink
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    @classmethod
    def convert(cls, safetensors: Path, config: Config, folder: Path) -> None:
        """Write the graph, its weights and the word table into `folder`."""
        with safe_open(safetensors, "numpy") as source, (folder / WEIGHTS).open("wb") as sink:
            # Outside the graph the table can be memory-mapped, and only the rows in use are read.
            words = source.get_tensor(f"{cls.prefix}.embeddings.word_embeddings.weight")
            np.save(folder / WORDS, words.astype(np.float16))
            del words
            encoder = cls(source, config, sink)
            inputs, outputs = encoder.build()
            inputs.append(declare("words", TensorProto.FLOAT, ["n", config.hidden_size]))
            graph = helper.make_graph(encoder._nodes, "pair", inputs, outputs, encoder._constants)
            opsets = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
            onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), folder / GRAPH)

    @abstractmethod
    def build(self) -> tuple[list[onnx.ValueInfoProto], list[onnx.ValueInfoProto]]:
        """Add the nodes. Gives the inputs besides `words`, and the outputs, logits first."""

    @abstractmethod
    def attention_scores(self, x: str, name: str) -> tuple[str, str]:
        """The scores before softmax, and the values, by head."""

    def layers(self, x: str) -> list[str]:
        """The states before the first layer and after each. The last has the first token only."""
        states, depth = [self.norm(x, f"{self.prefix}.embeddings.LayerNorm")], self.config.depth
        for n in range(depth):
            name = f"{self.prefix}.encoder.layer.{n}"
            states.append(self._block(states[-1], name, last=n == depth - 1))
        return states

    def _block(self, x: str, name: str, *, last: bool) -> str:
        op = self.op
        scores, values = self.attention_scores(x, f"{name}.attention.self")
        mixed = op(
            "Transpose", op("MatMul", op("Softmax", scores, axis=-1), values), perm=[1, 0, 2]
        )
        mixed = op("Reshape", mixed, ints(-1, self.config.hidden_size))
        if last:  # The classifier reads the first token only.
            mixed, x = (op("Slice", t, ints(0), ints(1), ints(0)) for t in (mixed, x))
        x = self._residual(x, mixed, f"{name}.attention.output")
        [wide] = self.linear(x, self.layer(f"{name}.intermediate.dense"))
        return self._residual(x, op("Gelu", wide, domain=CONTRIB), f"{name}.output")

    def _residual(self, x: str, branch: str, name: str) -> str:
        [branch] = self.linear(branch, self.layer(f"{name}.dense"))
        return self.norm(self.op("Add", branch, x), f"{name}.LayerNorm")

    def by_head(self, x: str) -> str:
        x = self.op("Reshape", x, ints(-1, self.heads, self.head_size))
        return self.op("Transpose", x, perm=[1, 0, 2])

    def linear(self, x: str, *layers: Layer) -> list[str]:
        """Apply each layer to `x` in int8. See `int8.py` for why it is done this way."""
        op = self.op
        blocks = op("MatMul", op("Reshape", x, ints(-1, int8.BLOCK)), int8.ROTATION)
        x = op("Reshape", blocks, ints(-1, layers[0][0].shape[1]))
        highest, lowest = (op(kind, x, axes=[1]) for kind in ("ReduceMax", "ReduceMin"))
        peak = op("Max", highest, op("Neg", lowest), np.array(1e-9, np.float32))
        step = op("Div", peak, np.array(127, np.float32))
        one, zero = np.array(1, np.float32), np.array(128, np.uint8)
        codes = op("QuantizeLinear", op("Div", x, step), one, zero)
        outputs = []
        for weight, bias in layers:
            weights, scales = int8.quantise(weight)
            y = op("MatMulIntegerToFloat", codes, weights, one, scales, zero, domain=CONTRIB)
            outputs.append(op("Add", op("Mul", y, step), bias))
        return outputs

    def norm(self, x: str, name: str) -> str:
        epsilon = self.config.layer_norm_eps
        return self.op("LayerNormalization", x, *self.layer(name), epsilon=epsilon, axis=-1)

    def layer(self, name: str) -> Layer:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def tensor(self, name: str) -> Array:
        return np.asarray(self._source.get_tensor(name), np.float32)

    def op(self, kind: str, *inputs: str | Array, output: str = "", **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        output = output or f"t{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, array: Array) -> str:
        """Large constants go straight to disk."""
        name = f"c{len(self._constants)}"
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
        self._constants.append(tensor)
        return name
