"""What is added to the trained detector at its cut: an early exit, and an encoder and decoder for what crosses."""

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

CODE_CHANNELS = 16
LARGEST_CODE = 15


def cut_of(model: onnx.ModelProto) -> dict[str, int]:
    """The maps at stride 8 that the deeper layers read, with their channels: the backbone's and the branch's."""
    channels = {tensor.name: tensor.dims[0] for tensor in model.graph.initializer if tensor.dims}
    halvings = [
        node
        for node in model.graph.node
        if any(attribute.name == "strides" and attribute.ints[0] == 2 for attribute in node.attribute)
    ]
    return {node.input[0]: channels[node.input[1]] for node in halvings[4:6]}


class Layer(nn.Module):
    """A 1x1 convolution or, without `outputs`, a depthwise 3x3 one. A last layer has no normalisation and no SiLU."""

    def __init__(self, inputs: int, outputs: int | None = None, last: bool = False) -> None:
        super().__init__()
        self.last = last
        self.convolution = (
            nn.Conv2d(inputs, outputs, 1) if outputs else nn.Conv2d(inputs, inputs, 3, padding=1, groups=inputs)
        )
        self.normalisation = nn.Identity() if last else nn.BatchNorm2d(outputs or inputs)

    def forward(self, source: Tensor) -> Tensor:
        result = self.normalisation(self.convolution(source))
        return result if self.last else nn.functional.silu(result)


class Residual(nn.Sequential):
    def __init__(self, channels: int) -> None:
        super().__init__(Layer(channels), Layer(channels, channels))

    def forward(self, source: Tensor) -> Tensor:
        return super().forward(source) + source


def make_exit(channels: int) -> nn.Sequential:
    """Gives the logit that each cell lies in an object's box."""
    return nn.Sequential(Layer(channels, 32), Residual(32), Layer(32), Layer(32, 16), Layer(16), Layer(16, 1, True))


def make_encoder(channels: int) -> nn.Sequential:
    return nn.Sequential(Layer(channels, 64), Layer(64), Layer(64, CODE_CHANNELS, True))


class Decoder(nn.Module):
    """As in the detector, the backbone's map is the sum of two layers."""

    def __init__(self, backbone: int, branch: int) -> None:
        super().__init__()
        self.trunk = nn.Sequential(Layer(CODE_CHANNELS, 64), *(Residual(64) for _ in range(4)))
        self.first, self.second, self.branch = Layer(64, backbone), Layer(64, backbone), Layer(64, branch)

    def forward(self, code: Tensor) -> Tensor:
        trunk = self.trunk(code)
        return torch.cat([self.first(trunk) + self.second(trunk), self.branch(trunk)], 1)


class Exporter:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []

    def node(self, kind: str, inputs: list[str], output: str = "", **attributes: int | list[int]) -> str:
        output = output or f"cut{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output]))
        self.nodes[-1].attribute.extend(helper.make_attribute(*item) for item in attributes.items())
        return output

    def add(self, module: nn.Module, source: str, output: str = "") -> str:
        if not isinstance(module, Layer):
            *others, last = module.children()
            value = source
            for other in others:
                value = self.add(other, value)
            if isinstance(module, Residual):
                return self.node("Add", [self.add(last, value), source], output)
            return self.add(last, value, output)
        layer = module.convolution
        if not module.last:
            layer = nn.utils.fuse_conv_bn_eval(layer.eval(), module.normalisation.eval())
        names = [f"cut{len(self.nodes)}_{part}" for part in ("kernel", "bias")]
        for name, value in zip(names, (layer.weight, layer.bias), strict=True):
            self.weights.append(numpy_helper.from_array(np.ascontiguousarray(value.detach().numpy()), name))
        shape = {"pads": [layer.padding[0]] * 4, "group": layer.groups}
        total = self.node("Conv", [source, *names], output if module.last else "", **shape)
        return total if module.last else self.node("Mul", [total, self.node("Sigmoid", [total])], output)


def exported(detector: onnx.ModelProto, exit_: nn.Module, encoder: nn.Module, decoder: Decoder) -> onnx.ModelProto:
    """Its inputs are the cut's maps, under the detector's names for them, and the rounded code."""
    cut, out = cut_of(detector), Exporter()
    joined = out.node("Concat", list(cut), axis=1)
    out.node("Sigmoid", [out.add(exit_, joined)], "exit")
    out.add(encoder, joined, "code")
    trunk = out.add(decoder.trunk, "rounded_code")
    decoded = {f"decoded_{name}": channels for name, channels in cut.items()}
    backbone, branch = decoded
    second = out.add(decoder.second, trunk)
    out.node("Add", [out.add(decoder.first, trunk), second], backbone)
    out.add(decoder.branch, trunk, branch)

    def declared(maps: dict[str, int]) -> list[onnx.ValueInfoProto]:
        return [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, channels, "rows", "columns"])
            for name, channels in maps.items()
        ]

    inputs, outputs = cut | {"rounded_code": CODE_CHANNELS}, {"exit": 1, "code": CODE_CHANNELS} | decoded
    graph = helper.make_graph(out.nodes, "saccade-nano-cut", declared(inputs), declared(outputs), out.weights)
    return helper.make_model(graph, opset_imports=detector.opset_import, ir_version=detector.ir_version)
