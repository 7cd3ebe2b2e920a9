"""How well a trained detector's boxes survive int8, simulated in float32.

Each convolution takes 8-bit inputs with a range for each channel, and 8-bit weights with a scale for each filter. A
kernel pays nothing for the ranges, since they fold into the weights before those are rounded, as they are here.
"""

import argparse
import pickle
from pathlib import Path

import numpy as np
import onnx
import torch
from loss import anchors, decoded
from network import Convolution, Network
from pictures import Array, overlaps
from samples import Sampler, as_input
from torch import Tensor

SIZE = (256, 192)
CONFIDENCE = 0.5  # that of the head, in inference/manifest.cc


def quantise(layer: Convolution, calibration: Tensor) -> None:
    low, high = calibration.amin((0, 2, 3), keepdim=True).clamp(max=0), calibration.amax((0, 2, 3), keepdim=True)
    step = (high - low).clamp(min=1e-3) / 255
    zero = (-low / step).round()
    kernel = layer.kernel()
    folding = step.transpose(0, 1) if kernel.shape[1] == 1 else step
    scale = (kernel * folding).abs().amax((1, 2, 3), keepdim=True).clamp(min=1e-12) / 127
    layer.relative.copy_((kernel * folding / scale).round() * scale / folding / layer.scale)
    layer.register_forward_pre_hook(lambda _, given: (((given[0] / step).round() + zero).clamp(0, 255) - zero) * step)


def confident_boxes(rows: Tensor) -> Array:
    boxes, scores, kept = decoded(rows, anchors(*SIZE)).numpy(), rows[:, 4].sigmoid().numpy(), np.zeros((0, 4))
    for row in np.argsort(-scores)[: np.sum(scores >= CONFIDENCE)]:
        if overlaps(boxes[row], kept).max(initial=0) < 0.45:
            kept = np.vstack([kept, boxes[row]])
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the work folder of train.py")
    torch.set_grad_enabled(False)
    work = parser.parse_args().work
    sampler, random = Sampler(*pickle.loads((work / "pictures.pickle").read_bytes())), np.random.default_rng(0)
    inputs = torch.from_numpy(np.stack([as_input(sampler.draw(SIZE, random)) for _ in range(240)]))
    calibration, *batches = inputs.float().permute(0, 3, 1, 2).split(48)
    exact, rough = (Network(onnx.load(work / "model.onnx")) for _ in range(2))
    hooks = [
        layer.register_forward_pre_hook(lambda _, given, name=name: quantise(rough.convolutions[name], given[0]))
        for name, layer in exact.convolutions.items()
    ]
    exact(calibration)
    for hook in hooks:
        hook.remove()
    agreed = total = 0
    for batch in batches:
        for one, other in zip(map(confident_boxes, exact(batch)), map(confident_boxes, rough(batch)), strict=True):
            agreed += sum(overlaps(box, other).max(initial=0) > 0.5 for box in one)
            total += len(one) + len(other)
    print(f"int8 agrees with float32 at F1 {2 * agreed / total:.3f}, over {total // 2} boxes")


if __name__ == "__main__":
    main()
