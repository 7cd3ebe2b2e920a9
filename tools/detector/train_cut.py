"""Trains the built-in detector's early exit and narrow cut to imitate the detector, which stays as it is.

Run it through tools/train_detector.sh. It resumes from what is in the work folder.
"""

import argparse
import copy
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from cut_network import LARGEST_CODE, Decoder, cut_of, exported, make_encoder, make_exit
from label import Labeller
from network import Network
from pictures import Array
from samples import Sampler, as_input
from teachers import Nano, corners_of, open_session
from torch import Tensor, nn
from torch.nn import functional
from train import prepare

SIZE = (192, 160)
CROPS = 16000
SURE, DOUBTFUL = 0.4, 0.2  # a cell whose best box scores between these is neither object nor empty
OBJECT_WEIGHT = 3  # for the exit, to which a missed object is worse than wasted work
BIT_COST = 0.006  # of a bit in a cell, on the scale of the detection loss; higher sends less and detects worse
STEPS = {"exit": 5000, "maps": 3000, "detections": 4000}
CHECKPOINT_STEPS = 100


@dataclass
class Lessons:
    """What the detector made of some crops."""

    maps: Tensor  # at the cut
    rows: Tensor  # its output
    scores: Tensor  # for each cell, of the best box that covers it


def record_lessons(detector: onnx.ModelProto, sampler: Sampler) -> Lessons:
    model, cut = copy.deepcopy(detector), cut_of(detector)
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in cut)
    session, random = open_session(model.SerializeToString()), np.random.default_rng(0)
    lessons: list[list[Array]] = []
    for _ in range(CROPS):
        picture = as_input(sampler.draw(SIZE, random)).transpose(2, 0, 1)[None].astype(np.float32)
        (rows,), *maps = session.run(None, {"images": picture})
        scores, cells = np.zeros((1, SIZE[1] // 8, SIZE[0] // 8)), np.maximum(corners_of(rows, SIZE) / 8, 0)
        for index in np.argsort(rows[:, 4])[rows[:, 4].size - (rows[:, 4] > DOUBTFUL).sum() :]:
            left, top, right, bottom = (cells[index] + (0.25, 0.25, 0.75, 0.75)).astype(int)
            scores[0, top:bottom, left:right] = rows[index, 4]
        lessons.append([each.astype(np.float16) for each in (np.hstack(maps)[0], rows, scores)])
    return Lessons(*(torch.from_numpy(np.stack(each)) for each in zip(*lessons, strict=True)))


def rounded(code: Tensor) -> Tensor:
    """Gradients pass as if it were not."""
    code = code.clamp(-LARGEST_CODE, LARGEST_CODE)
    return code + (code.round() - code).detach()


def bits(code: Tensor) -> Tensor:
    """About those that each cell takes to send. Zeros cost next to nothing."""
    return 3 * torch.log2(1 + code.abs()).sum(1).mean()


def detection_loss(logits: Tensor, rows: Tensor) -> Tensor:
    """For each cell at the cut. Boxes and classes matter only where the detector sees an object."""
    scores = functional.binary_cross_entropy_with_logits(logits[..., 4:], rows[..., 4:], reduction="none")
    scores = scores - functional.binary_cross_entropy(rows[..., 4:], rows[..., 4:], reduction="none")
    boxes = (logits[..., :4] - rows[..., :4]).abs().sum(-1)
    return 20 * (3 * scores[..., 0] + rows[..., 4] * (0.5 * boxes + scores[..., 1:].sum(-1))).mean()


def fit(file: Path, module: nn.Module, rate: float, batch: int, losses_of: Callable[[Tensor], list[Tensor]]) -> None:
    steps, optimiser, done = STEPS[file.stem], torch.optim.AdamW(module.parameters(), betas=(0.9, 0.99), fused=True), 0
    if file.exists():
        done, weights, moments = torch.load(file)
        module.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    seen, began = [], time.monotonic()
    for step in range(done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = rate * min(step / 100, 1) * math.cos(math.pi / 2 * step / steps) ** 2
        losses = torch.stack(losses_of(torch.from_numpy(np.random.default_rng(step).integers(CROPS, size=batch))))
        optimiser.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(module.parameters(), 2)
        optimiser.step()
        seen.append(losses.detach().numpy())
        if step % CHECKPOINT_STEPS == 0:
            torch.save([step, module.state_dict(), optimiser.state_dict()], file.with_suffix(".part"))
            file.with_suffix(".part").replace(file)
            print(
                f"{file.stem}, step {step}: {np.mean(seen, 0).round(3)}, {time.monotonic() - began:.0f} s", flush=True
            )
            seen.clear()


def train(detector: onnx.ModelProto, lessons: Lessons, work: Path) -> None:
    torch.manual_seed(0)
    cut, network = cut_of(detector), Network(detector).requires_grad_(False)
    channels = list(cut.values())
    exit_, encoder, decoder = make_exit(sum(channels)), make_encoder(sum(channels)), Decoder(*channels)
    codec = nn.ModuleList([encoder, decoder])

    def maps_of(crops: Tensor) -> Tensor:
        return lessons.maps[crops].float().contiguous(memory_format=torch.channels_last)

    def exit_losses(crops: Tensor) -> list[Tensor]:
        scores = lessons.scores[crops].float()
        inside = (scores >= SURE).float()
        weights = OBJECT_WEIGHT * inside + (scores < DOUBTFUL)
        return [functional.binary_cross_entropy_with_logits(exit_(maps_of(crops)), inside, weights)]

    def map_losses(crops: Tensor) -> list[Tensor]:
        maps, near = maps_of(crops), functional.max_pool2d(lessons.scores[crops].float(), 3, 1, 1)
        code = encoder(maps)
        return [((decoder(rounded(code)) - maps).square() * (0.3 + 3 * near)).mean(), BIT_COST * bits(code)]

    def detection_losses(crops: Tensor) -> list[Tensor]:
        maps = maps_of(crops)
        code = encoder(maps)
        decoded = decoder(rounded(code))
        logits = network.resume(dict(zip(cut, decoded.split(channels, 1), strict=True)))
        detections = detection_loss(logits, lessons.rows[crops].float())
        return [detections, 0.1 * functional.mse_loss(decoded, maps), BIT_COST * bits(code)]

    for name, module, rate, batch, losses_of in (
        ("exit", exit_, 1e-2, 24, exit_losses),
        ("maps", codec, 1e-2, 12, map_losses),  # which is quicker than going through the detector, and starts that off
        ("detections", codec, 3e-3, 8, detection_losses),
    ):
        fit(work / f"{name}.pt", module, rate, batch, losses_of)
        onnx.save(exported(detector, *copy.deepcopy((exit_, encoder, decoder))), work / "cut.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds stills/, tracks/ and the clips")
    parser.add_argument("--detector", type=Path, required=True, help="the trained detector, as ONNX")
    parser.add_argument("--work", type=Path, required=True, help="for labels, checkpoints and cut.onnx")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    detector, file = onnx.load(options.detector), options.work / "lessons.pt"
    if not file.exists():
        # These labels only choose where to crop and what to paste in, so the detector's own are good enough.
        labeller = Labeller(options.data, Nano(options.detector), None, options.work / "found")
        lessons = record_lessons(detector, prepare(labeller, options.work / "pictures.pickle"))
        torch.save(vars(lessons), file.with_suffix(".part"))
        file.with_suffix(".part").replace(file)
    train(detector, Lessons(**torch.load(file, mmap=True)), options.work)


if __name__ == "__main__":
    main()
