"""A small vocabulary for writing ONNX graphs by hand."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ctrlsimp_cli.runtime.weights import Array, weight_file

_OPSET = 20
_IR_VERSION = 9

Shape = Sequence[int | str]


class GraphBuilder:
    """Values are their names. Of `weights`, the graph holds only the shapes and file names."""

    def __init__(self, real: type, weights: Mapping[str, Array] | None = None) -> None:
        self.real = real  # the float type that the graph computes in
        self.weights = weights or {}
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []
        self._output_names: dict[str, str] = {}
        self._initializers: dict[str, TensorProto] = {}
        self._made: dict[object, str] = {}  # so that nothing is stored or computed twice

    def input(self, name: str, shape: Shape, dtype: type | None = None) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, self._type(dtype), shape))
        return name

    def output(self, name: str, value: str, shape: Shape, dtype: type | None = None) -> None:
        self._output_names[value] = name  # renamed at the end; an Identity node would copy it
        self._outputs.append(helper.make_tensor_value_info(name, self._type(dtype), shape))

    def constant(self, value: Any, dtype: type | None = None) -> str:
        array: Array = np.array(value, dtype or self.real)
        key = array.dtype, array.shape, array.tobytes()
        name = self._made.setdefault(key, f"c{len(self._initializers)}")
        self._initializers[name] = numpy_helper.from_array(array, name)
        return name

    def integers(self, *values: int) -> str:
        return self.constant(values, np.int64)

    def weight(self, name: str) -> str:
        array = self.weights[name]
        tensor = TensorProto(name=name, dims=array.shape, data_type=self._type(array.dtype.type))
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value=weight_file(name))
        self._initializers[name] = tensor
        return name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        key = kind, inputs, repr(attributes)
        if key not in self._made:
            self._made[key] = f"v{len(self._nodes)}"
            self._nodes.append(helper.make_node(kind, inputs, [self._made[key]], **attributes))
        return self._made[key]

    def split(self, value: str, parts: int) -> list[str]:
        """Equal parts of the last axis."""
        names = [f"v{len(self._nodes)}.{part}" for part in range(parts)]
        self._nodes.append(helper.make_node("Split", [value], names, axis=-1, num_outputs=parts))
        return names

    def top(self, value: str, count: int) -> list[str]:
        """The largest values along the last axis, in falling order, and their places."""
        names = [f"v{len(self._nodes)}.{part}" for part in ("values", "places")]
        self._nodes.append(helper.make_node("TopK", [value, self.integers(count)], names))
        return names

    def cast(self, value: str) -> str:
        return self.op("Cast", value, to=self._type(None))

    def serialize(self, name: str, **metadata: str) -> bytes:
        for node in self._nodes:
            for values in (node.input, node.output):
                values[:] = [self._output_names.get(value, value) for value in values]
        initializers = list(self._initializers.values())
        graph = helper.make_graph(self._nodes, name, self._inputs, self._outputs, initializers)
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        helper.set_model_props(model, metadata)
        return bytes(model.SerializeToString())

    def _type(self, dtype: type | None) -> int:
        return helper.np_dtype_to_tensor_dtype(np.dtype(dtype or self.real))
