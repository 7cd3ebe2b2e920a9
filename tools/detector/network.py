"""The detector's network: YOLOX-nano's ONNX graph, given a fourth input channel and our classes, and run by PyTorch."""

import copy
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from pictures import CLASSES, Array
from teachers import with_any_size
from torch import Tensor
from torch.nn import functional

COCO_ROWS = [0, 1, 3, 2, 7, 7, 5]  # that each class starts from: a van starts as a truck
STRIDES = (8, 16, 32)
BRANCH_HASTE = 4  # its weights start at random, so they learn faster than the rest
SPARE_CHANNELS = (7, 10)  # of the first layer: the loss hardly rises without them


def add_difference_branch(graph: onnx.GraphProto, weights: dict[str, Array]) -> None:
    """Carries the difference straight to strides 8 and 16. Given to the first layer alone, it is all but ignored."""
    stem, halving, mixing = [node for node in graph.node if node.op_type == "Conv"][:3]
    # One channel says how much a place differs, and the other that the background is unknown.
    for channel, gain, bias in zip(SPARE_CHANNELS, (1 / 32, -1 / 16), (-2.0, 3.0), strict=True):
        weights[stem.input[1]][channel] = 0
        weights[stem.input[1]][channel, 3, 2:4, 2:4] = gain / 4
        weights[stem.input[2]][channel] = bias
        weights[halving.input[1]][channel], weights[halving.input[2]][channel] = 1 / 9, 0
        weights[mixing.input[1]][:, channel] = 0
    random, nodes = np.random.default_rng(0), list(graph.node)
    makers = [node for node in nodes if node.op_type == "Mul"]

    def layer(source: str, kernel: Array, stride: int = 1) -> str:
        name = f"branch{len(weights)}"
        weights.update({f"{name}_kernel": kernel.astype(np.float32), f"{name}_bias": np.zeros(len(kernel), np.float32)})
        side = kernel.shape[2]
        shape: dict[str, Any] = {
            "strides": [stride] * 2,
            "pads": [side // 2] * 4,
            "group": len(kernel) if side > 1 else 1,
        }
        branch.append(helper.make_node("Conv", [source, f"{name}_kernel", f"{name}_bias"], [f"{name}_sum"], **shape))
        branch.append(helper.make_node("Sigmoid", [f"{name}_sum"], [f"{name}_gate"]))
        branch.append(helper.make_node("Mul", [f"{name}_sum", f"{name}_gate"], [name]))
        return name

    def separable(source: str, inputs: int, outputs: int, stride: int, emphasis: Array | float) -> str:
        spread = layer(source, 0.2 + random.normal(0, 0.2, (inputs, 1, 3, 3)), stride)
        return layer(spread, random.normal(0, inputs**-0.5, (outputs, inputs, 1, 1)) * emphasis)

    source, channels = mixing.input[0], 16
    emphasis: Array | float = np.where(np.isin(range(16), SPARE_CHANNELS), 1.5, 0.05)[:, None, None]
    # A stage of the backbone ends where the next one halves its size.
    stage_ends = [node.input[0] for node in nodes if node.op_type == "Conv" and integers(node, "strides", 1) == 2][3:5]
    for end, width in zip(stage_ends, (64, 128), strict=True):
        branch: list[onnx.NodeProto] = []
        source, channels, emphasis = separable(source, channels, width // 2, 2, emphasis), width // 2, 1.0
        added = separable(source, channels, width, 1, 0.15)
        maker = next(node for node in makers if node.output[0] == end)
        maker.output[0] = f"{end}_plain"
        at = nodes.index(maker) + 1
        nodes[at:at] = [*branch, helper.make_node("Add", [added, maker.output[0]], [end])]
    nodes = copy.deepcopy(nodes)
    del graph.node[:]
    graph.node.extend(nodes)


def adapted(yolox: Path) -> onnx.ModelProto:
    model = onnx.load(yolox)
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor).copy() for tensor in graph.initializer}
    first = next(index for index, node in enumerate(graph.node) if node.op_type == "Conv")
    stem = graph.node[first]
    # YOLOX deals pixels into four half-size pictures and convolves those 3x3, which is one 6x6 convolution.
    kernel = np.zeros((16, 4, 6, 6), np.float32)
    for part, (y, x) in enumerate([(0, 0), (1, 0), (0, 1), (1, 1)]):
        kernel[:, :3, y::2, x::2] = weights[stem.input[1]][:, 3 * part : 3 * part + 3]
    weights[stem.input[1]] = kernel
    stem.CopyFrom(helper.make_node("Conv", ["images", *stem.input[1:]], stem.output, strides=[2, 2], pads=[2] * 4))
    del graph.node[:first]
    graph.input[0].type.tensor_type.shape.dim[1].dim_value = 4
    for node in graph.node:
        if node.op_type == "Conv" and len(weights[node.input[1]]) == 80:
            weights.update({name: weights[name][COCO_ROWS] for name in node.input[1:]})
        if node.op_type == "Reshape":
            weights[node.input[1]] = np.array([1, 5 + len(CLASSES), -1])
    add_difference_branch(graph, weights)
    used = {name for node in graph.node for name in node.input}
    del graph.initializer[:]
    graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in weights.items() if name in used)
    return with_any_size(model, 5 + len(CLASSES))


def integers(node: onnx.NodeProto, name: str, default: int) -> int:
    found = [helper.get_attribute_value(attribute) for attribute in node.attribute if attribute.name == name]
    return int(np.ravel(found)[0]) if found else default


class Convolution(torch.nn.Module):
    """Batch normalisation is folded into the weights, whose filters therefore differ widely in scale. Each is learnt
    relative to its own scale, so that one learning rate suits all."""

    def __init__(self, node: onnx.NodeProto, kernel: Array, bias: Array) -> None:
        super().__init__()
        scale = torch.tensor(kernel).square().mean((1, 2, 3), keepdim=True).sqrt().clamp(min=1e-4)
        scale *= BRANCH_HASTE if node.output[0].startswith("branch") else 1
        self.scale = torch.nn.Buffer(scale.expand(kernel.shape).clone())
        self.relative = torch.nn.Parameter(torch.tensor(kernel) / scale)
        self.bias = torch.nn.Parameter(torch.tensor(bias))
        self.geometry = (integers(node, "strides", 1), integers(node, "pads", 0), 1, integers(node, "group", 1))

    def kernel(self) -> Tensor:
        return self.relative * self.scale

    def forward(self, source: Tensor) -> Tensor:
        return functional.conv2d(source, self.kernel(), self.bias, *self.geometry)


class Network(torch.nn.Module):
    """Gives [pictures, anchors, 4 box numbers + objectness + classes], with scores as logits."""

    def __init__(self, model: onnx.ModelProto) -> None:
        super().__init__()
        self.model = model
        weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
        self.convolutions = torch.nn.ModuleDict(
            {
                node.output[0]: Convolution(node, *(weights[name] for name in node.input[1:]))
                for node in model.graph.node
                if node.op_type == "Conv"
            }
        )
        self.steps = [
            (node.op_type, list(node.input), node.output[0], integers(node, "pads", 0)) for node in model.graph.node
        ]

    def forward(self, pictures: Tensor) -> Tensor:
        return self.resume({"images": pictures})

    def resume(self, values: dict[str, Tensor]) -> Tensor:
        """From the step after the last of these values. They must be all that the later steps read."""
        last = max((index for index, step in enumerate(self.steps) if step[2] in values), default=-1)
        levels = []
        for kind, inputs, output, reach in self.steps[last + 1 :]:
            if kind == "Conv":
                values[output] = self.convolutions[output](values[inputs[0]])
            elif kind == "Sigmoid":  # half of a SiLU, or on a score
                values[output] = values[inputs[0]]
            elif kind == "Mul":
                values[output] = functional.silu(values[inputs[0]])
            elif kind == "Add":
                values[output] = values[inputs[0]] + values[inputs[1]]
            elif kind == "Concat" and inputs[0] in values:
                values[output] = torch.cat([values[name] for name in inputs], 1)
            elif kind == "MaxPool":
                values[output] = functional.max_pool2d(values[inputs[0]], 2 * reach + 1, 1, reach)
            elif kind == "Resize":
                values[output] = functional.interpolate(values[inputs[0]], scale_factor=2.0)
            elif kind == "Reshape":
                levels.append(values[inputs[0]].flatten(2))
        return torch.cat(levels, 2).transpose(1, 2)

    def exported(self) -> onnx.ModelProto:
        model = copy.deepcopy(self.model)
        tensors = {tensor.name: tensor for tensor in model.graph.initializer}
        for node in model.graph.node:
            if node.op_type == "Conv":
                layer = self.convolutions[node.output[0]]
                for name, value in zip(node.input[1:], (layer.kernel(), layer.bias), strict=True):
                    tensors[name].CopyFrom(numpy_helper.from_array(value.detach().numpy(), name))
        return model
