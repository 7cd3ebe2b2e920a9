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


def write_fixed_detector(file, manifest, outputs, needs_onnx_runtime=False, **metadata):
    """It gives `outputs`, by name, for any picture."""
    nodes = [helper.make_node("ReduceMean", ["picture"], ["mean"], keepdims=0)]
    if needs_onnx_runtime:  # OpenVINO has no determinant
        nodes = [
            helper.make_node("Det", ["picture"], ["each"]),
            helper.make_node("ReduceMean", ["each"], ["some"], keepdims=0),
            helper.make_node("IsNaN", ["some"], ["flag"]),
            helper.make_node("Cast", ["flag"], ["mean"], to=TensorProto.FLOAT),
        ]
    nodes.append(helper.make_node("Mul", ["mean", "zero"], ["nothing"]))
    nodes += [helper.make_node("Add", ["nothing", f"{name} values"], [name]) for name in outputs]
    constants = {"zero": 0} | {f"{name} values": [rows] for name, rows in outputs.items()}
    graph = helper.make_graph(
        nodes,
        "fixed",
        [helper.make_tensor_value_info("picture", TensorProto.FLOAT, [1, 3, 64, 64])],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        [numpy_helper.from_array(np.array(values, np.float32), name) for name, values in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    helper.set_model_props(model, metadata)
    onnx.save(model, file)
    file.with_suffix(".yaml").write_text(manifest)
    return file


def write_lopsided_model(file, detector=False):
    """Names the main colour at once, and again after much work. Only three numbers pass its first cut.

    As a detector it sees one thing, always in the same place.
    """
    passing = np.zeros((64, 64, 3, 3), np.float32)
    passing[range(3), range(3), 1, 1] = 1
    weights = {
        "widen": np.eye(64, 3, dtype=np.float32)[:, :, None, None],
        "field": np.zeros((1, 64, 64, 64), np.float32),
        "passing": passing,
        "head": np.zeros((64, 40), np.float32) if detector else 2 * np.eye(64, 3, dtype=np.float32),
        "bias": np.repeat(np.float32([64, 64, 40, 40, 0.9]), 8) if detector else np.zeros(3, np.float32),
        "shape": np.int64([1, 5, 8] if detector else [1, 3]),
    }
    nodes = [
        helper.make_node("GlobalAveragePool", ["picture"], ["pooled"]),
        helper.make_node("Conv", ["pooled", "widen"], ["wide"]),
        helper.make_node("Add", ["wide", "field"], ["map0"]),
        *(helper.make_node("Conv", [f"map{n}", "passing"], [f"map{n + 1}"], pads=[1] * 4) for n in range(4)),
        helper.make_node("GlobalAveragePool", ["map4"], ["again"]),
        helper.make_node("Flatten", ["again"], ["means"]),
        helper.make_node("Gemm", ["means", "head", "bias"], ["scores"]),
        helper.make_node("Reshape", ["scores", "shape"], ["late"]),
        helper.make_node("Flatten", ["pooled"], ["early"]),
    ]
    outputs = ["late"] if detector else ["late", "early"]
    graph = helper.make_graph(
        nodes[:-1] if detector else nodes,
        "lopsided",
        [helper.make_tensor_value_info("picture", TensorProto.FLOAT, [1, 3, 128, 128])],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        [numpy_helper.from_array(values, name) for name, values in weights.items()],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), file)
    tasks = "".join(
        f"  {task}: {{classes: {COLOURS}, exits: {exits}}}\n"
        for task, exits in {"colour": "{late: 0.9}", "glance": "{early: 0.6}"}.items()
    )
    file.with_suffix(".yaml").write_text(
        "head: yolov8\nclasses: [thing]\n" if detector else f"head: tasks\ntasks:\n{tasks}"
    )
    return file
