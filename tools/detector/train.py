"""Trains the built-in detector. Run it through tools/train_detector.sh. It resumes from what is in the work folder."""

import argparse
import copy
import math
import pickle
import time
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from calibrate import calibrate
from cutouts import Cutout, cut_out
from label import FROM_ABOVE, Labeller
from loss import anchors, detection_loss
from network import Network, adapted
from samples import Sampler, Source, as_input
from teachers import Detr, Yolox

BATCH = 16
SIZES = [(192, 192), (256, 160), (192, 160), (256, 224)]  # small crops see more cameras in the same time
LEARNING_RATE = 4e-3  # relative to each filter's scale
WARM_UP_STEPS = 150
CHECKPOINT_STEPS = 250


def prepare(labeller: Labeller, file: Path) -> Sampler:
    if not file.exists():
        sources: list[Source] = []
        cutouts: list[Cutout] = []
        for name, weight, pictures in labeller.sources():
            sources.append(Source(weight, pictures, name in FROM_ABOVE))
            cutouts += [cutout for picture in pictures for cutout in cut_out(picture, name in FROM_ABOVE)]
            boxes, backgrounds = sum(len(p.boxes) for p in pictures), sum(p.background is not None for p in pictures)
            print(f"{name}: {len(pictures)} pictures, {backgrounds} with a background, {boxes} boxes", flush=True)
        file.with_suffix(".part").write_bytes(pickle.dumps((sources, cutouts)))
        file.with_suffix(".part").replace(file)
    return Sampler(*pickle.loads(file.read_bytes()))


def train(options: argparse.Namespace, sampler: Sampler) -> None:
    network = Network(adapted(options.yolox))
    average = copy.deepcopy(network)
    optimiser = torch.optim.Adam(network.parameters(), betas=(0.9, 0.99), fused=True)
    checkpoint, done = options.work / "checkpoint.pt", 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip((network, average, optimiser), states, strict=True):
            part.load_state_dict(state)
    cells = {size: anchors(*size) for size in SIZES}
    losses, began = [], time.monotonic()
    for step in range(done + 1, options.steps + 1):
        random, size = np.random.default_rng(step), SIZES[step % len(SIZES)]
        samples = [sampler.draw(size, random) for _ in range(BATCH)]
        inputs = torch.from_numpy(np.stack([as_input(sample) for sample in samples])).float().permute(0, 3, 1, 2)
        # Level for the first half, so that a run can be made longer.
        decay = math.cos(math.pi / 2 * max(0, 2 * step / options.steps - 1)) ** 2
        optimiser.param_groups[0]["lr"] = options.rate * min(step / WARM_UP_STEPS, 1) * max(decay, 0.02)
        loss = detection_loss(network(inputs), samples, cells[size])
        optimiser.zero_grad()
        loss.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 10)
        optimiser.step()
        with torch.no_grad():
            torch._foreach_lerp_(list(average.parameters()), list(network.parameters()), max(10 / (step + 10), 0.003))
        losses.append(loss.detach().numpy())
        if step % options.every == 0 or step == options.steps:
            states = [part.state_dict() for part in (network, average, optimiser)]
            torch.save([step, *states], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            onnx.save(average.exported(), options.work / "model.onnx")
            print(
                f"step {step}: box, objectness, class {np.mean(losses, 0).round(3)}, {time.monotonic() - began:.0f} s",
                flush=True,
            )
            losses.clear()
    model = average.exported()
    calibrate(model, sampler)
    onnx.save(model, options.work / "model.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds stills/, tracks/ and the clips")
    parser.add_argument("--yolox", type=Path, required=True, help="YOLOX-nano, as ONNX")
    parser.add_argument("--detr", type=Path, required=True, help="DETR ResNet-50, as ONNX")
    parser.add_argument("--work", type=Path, required=True, help="for labels, the checkpoint and model.onnx")
    parser.add_argument("--steps", type=int, default=12000)
    parser.add_argument("--rate", type=float, default=LEARNING_RATE)
    parser.add_argument("--every", type=int, default=CHECKPOINT_STEPS, help="steps between checkpoints")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    labeller = Labeller(options.data, Detr(options.detr), Yolox(options.yolox), options.work / "found")
    train(options, prepare(labeller, options.work / "pictures.pickle"))


if __name__ == "__main__":
    main()
