"""ONNX models as a user might bring them, small enough to make on the spot."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

COLOURS = ["red", "green", "blue"]


def write_colour_model(file, head="classifier", order=(0, 1, 2)):
    """It scores each colour by the mean of one channel. Its manifest lies beside it."""
    nodes = [
        helper.make_node("GlobalAveragePool", ["picture"], ["pooled"]),
        helper.make_node("Flatten", ["pooled"], ["means"]),
        helper.make_node("MatMul", ["means", "weights"], ["scores"]),
    ]
    graph = helper.make_graph(
        nodes,
        "colours",
        [helper.make_tensor_value_info("picture", TensorProto.FLOAT, [1, 3, 32, 32])],
        [helper.make_tensor_value_info("scores", TensorProto.FLOAT, [1, 3])],
        [numpy_helper.from_array(2 * np.eye(3, dtype=np.float32)[list(order)], "weights")],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), file)
    classes = f"classes: {COLOURS}\n" if head == "classifier" else ""
    file.with_suffix(".yaml").write_text(f"head: {head}\n{classes}")
    return file
