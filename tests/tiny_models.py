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
    """It gives `outputs`, by name, for any picture. A `manifest` is written beside it."""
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
        [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, (1, *np.shape(rows)))
            for name, rows in outputs.items()
        ],
        [numpy_helper.from_array(np.array(values, np.float32), name) for name, values in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    helper.set_model_props(model, metadata)
    onnx.save(model, file)
    if manifest:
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


def write_vehicle_detector(file):
    """Finds the bright rectangles of `traffic.Road`, at any input size. Reddish ones are cars and bluish ones trucks.

    Every fourth pixel that lies well inside one proposes a box, which ends at the nearest dark pixel on each side.
    """
    longest, car, truck = 80, 2, 7  # in pixels; COCO's class numbers
    nodes = []

    def node(operator, *inputs, **attributes):
        nodes.append(helper.make_node(operator, inputs, [f"t{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def most(image, above=0, left=0, below=0, right=0):
        """The greatest value within so many pixels, for every fourth pixel."""
        window = [above + below + 1, left + right + 1]
        return node("MaxPool", image, kernel_shape=window, pads=[above, left, below, right], strides=[4, 4])

    def flag(greater, lesser):
        return node("Cast", node("Greater", greater, lesser), to=TensorProto.FLOAT)

    dark = flag("threshold", node("Conv", "picture", "brightness", pads=[1] * 4))
    # OpenVINO has no determinant, so ONNX Runtime runs this, in float32. In bf16, pixels could not be counted past 256.
    one = node("Det", node("Add", node("Mul", node("GlobalMaxPool", dark), "zero"), "one"))
    ones = node("Add", node("Mul", dark, "zero"), one)

    def edges(axis, before, after):
        rising, falling = node("CumSum", ones, axis), node("CumSum", ones, axis, reverse=1)
        length = most(node("Add", rising, node("Sub", falling, "one")))
        start = most(node("Mul", dark, rising), **{before: longest})
        return start, node("Sub", length, most(node("Mul", dark, falling), **{after: longest}))

    (left, right), (top, bottom) = edges("across", "left", "right"), edges("down", "above", "below")
    score = node("Mul", node("Sub", "one", most(dark, 2, 2, 2, 2)), "confidence")
    is_blue = flag(node("Conv", "picture", "blueness", strides=[4, 4]), "zero")
    label = node("Add", node("Mul", is_blue, "car to truck"), "car")
    columns = node("Reshape", node("Concat", left, top, right, bottom, score, label, axis=1), "shape")
    rows = node("Transpose", columns, perm=[0, 2, 1])

    numbers = {"zero": 0, "one": 1, "threshold": 0.58, "confidence": 0.9, "car": car, "car to truck": truck - car}
    constants = {name: np.float32(value) for name, value in numbers.items()} | {
        "brightness": np.full((1, 3, 3, 3), 1 / 27, np.float32),
        "blueness": np.float32([-1, 0, 1]).reshape(1, 3, 1, 1),
        "down": np.int64(2),
        "across": np.int64(3),
        "shape": np.int64([1, 6, -1]),
    }
    graph = helper.make_graph(
        nodes,
        "vehicles",
        [helper.make_tensor_value_info("picture", TensorProto.FLOAT, [1, 3, "height", "width"])],
        [helper.make_tensor_value_info(rows, TensorProto.FLOAT, None)],
        [numpy_helper.from_array(np.asarray(values), name) for name, values in constants.items()],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), file)
    file.with_suffix(".yaml").write_text("head: yolov10\ninput: {size: any}\n")
    return file
