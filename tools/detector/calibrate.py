"""Notes in a trained detector the range of each channel that a 1x1 convolution reads, which lets it run in int8.

The ranges are ONNX's quantization annotations: a scale and a zero point for each channel. Other runtimes ignore them.
"""

import numpy as np
import onnx
import torch
from network import Network
from onnx import numpy_helper
from samples import Sampler, as_input
from torch import Tensor

SIZE = (256, 192)
BATCHES, BATCH = 24, 8
HEADROOM = 1.5  # for other footage, and against saturation of AVX2's 16-bit sums
EXACT_LAYERS = 17  # the first ones stay in 16 bits: they would give over half of the error, and save little
LEAST_RANGE = 0.5  # a channel that the samples hardly stir may yet be stirred


def ranges(network: Network, sampler: Sampler) -> dict[str, tuple[Tensor, Tensor]]:
    """By convolution. The top of a range is the second highest of the batches' largest values."""
    seen: dict[str, list[Tensor]] = {name: [] for name in network.convolutions}
    for name, layer in network.convolutions.items():
        layer.register_forward_pre_hook(
            lambda _, given, kept=seen[name]: kept.append(
                torch.stack(given[0].transpose(0, 1).flatten(1).aminmax(dim=1))
            )
        )
    random = np.random.default_rng(0)
    with torch.no_grad():
        for _ in range(BATCHES):
            inputs = np.stack([as_input(sampler.draw(SIZE, random)) for _ in range(BATCH)])
            network(torch.from_numpy(inputs).float().permute(0, 3, 1, 2))
    extremes = {name: torch.stack(batches) for name, batches in seen.items()}
    return {name: (both[:, 0].amin(0), both[:, 1].sort(0).values[-2]) for name, both in extremes.items()}


def calibrate(model: onnx.ModelProto, sampler: Sampler) -> None:
    network, graph = Network(model), model.graph
    found = ranges(network, sampler)
    sources = {
        node.input[0]: found[node.output[0]]
        for node in graph.node
        if node.op_type == "Conv" and network.convolutions[node.output[0]].kernel().shape[2] == 1
    }
    for source, (least, most) in list(sources.items())[EXACT_LAYERS:]:
        low = least.clamp(max=0).numpy()
        scale = HEADROOM * (most.clamp(min=LEAST_RANGE).numpy() - low) / 255
        annotation = graph.quantization_annotation.add(tensor_name=source)
        for key, values in (("SCALE_TENSOR", scale), ("ZERO_POINT_TENSOR", np.ceil(-low / scale).astype(np.uint8))):
            graph.initializer.append(numpy_helper.from_array(values, f"{source}/{key.lower()}"))
            annotation.quant_parameter_tensor_names.add(key=key, value=graph.initializer[-1].name)
