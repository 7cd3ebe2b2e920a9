"""YOLOX's loss (Ge et al., 2021), for labels that are sets of classes and pictures with doubtful parts."""

import torch
from network import STRIDES
from pictures import CLASSES, Picture
from torch import Tensor
from torch.nn import functional

BOX_WEIGHT = 4


def anchors(width: int, height: int) -> Tensor:
    """The column, row and stride of each."""
    return torch.tensor([(x, y, s) for s in STRIDES for y in range(height // s) for x in range(width // s)]).float()


def decoded(outputs: Tensor, cells: Tensor) -> Tensor:
    centres, sides = (
        (outputs[..., :2] + cells[:, :2]) * cells[:, 2:],
        outputs[..., 2:4].clamp(max=6).exp() * cells[:, 2:],
    )
    return torch.cat([centres - sides / 2, centres + sides / 2], -1)


def overlap(a: Tensor, b: Tensor) -> Tensor:
    shared = (torch.minimum(a[..., 2:], b[..., 2:]) - torch.maximum(a[..., :2], b[..., :2])).clamp(min=0).prod(-1)
    return shared / ((a[..., 2:] - a[..., :2]).prod(-1) + (b[..., 2:] - b[..., :2]).prod(-1) - shared + 1e-6)


def holds(boxes: Tensor, points: Tensor, margin: Tensor | float) -> Tensor:
    """[boxes, points]"""
    return ((points > boxes[:, None, :2] - margin) & (points < boxes[:, None, 2:] + margin)).all(-1)


def assign(truth: Tensor, boxes: Tensor, objectness: Tensor, cells: Tensor) -> Tensor:
    """SimOTA: the object that each anchor is to find, or -1."""
    if len(truth) == 0:
        return torch.full((len(cells),), -1)
    points = (cells[:, :2] + 0.5) * cells[:, 2:]
    centres = (truth[:, :2] + truth[:, 2:]) / 2
    near = holds(torch.cat([centres, centres], 1), points, 1.5 * cells[:, 2:])
    fit = overlap(truth[:, None], boxes[None]) * near
    cost = -3 * (fit + 1e-8).log() - 0.5 * functional.logsigmoid(objectness) + 1e5 * ~near
    wanted = fit.topk(10, 1).values.sum(1).int().clamp(min=1)
    limit = cost.topk(10, 1, largest=False).values.gather(1, wanted[:, None].long() - 1)
    best = cost.masked_fill(cost > limit, torch.inf).min(0)
    return torch.where(best.values < 1e5, best.indices, -1)


def detection_loss(outputs: Tensor, samples: list[Picture], cells: Tensor) -> Tensor:
    """Of boxes, objectness and classes, each for one assigned anchor."""
    boxes, points = decoded(outputs, cells), (cells[:, :2] + 0.5) * cells[:, 2:]
    positive, judged, truths, labels = [], [], [], []
    with torch.no_grad():
        for index, sample in enumerate(samples):
            truth, doubtful = torch.from_numpy(sample.boxes).float(), torch.from_numpy(sample.doubtful).float()
            chosen = assign(truth, boxes[index], outputs[index, :, 4], cells)
            positive.append(chosen >= 0)
            # A second box on a known object is wrong even in a doubtful place.
            repeats = (overlap(truth[:, None], boxes[index][None]) > 0.3).any(0)
            may_fit = holds(doubtful, points, 4) & (overlap(doubtful[:, None], boxes[index][None]) > 0.06)
            judged.append((chosen >= 0) | repeats | ~may_fit.any(0))
            truths.append(truth[chosen[chosen >= 0]])
            labels.append(torch.from_numpy(sample.labels)[chosen[chosen >= 0]])
    found, counted = torch.stack(positive), torch.stack(judged)
    fit = overlap(boxes[found], torch.cat(truths))
    target = torch.zeros(found.shape).masked_scatter(found, fit.detach().sqrt())
    objectness = functional.binary_cross_entropy_with_logits(outputs[..., 4][counted], target[counted], reduction="sum")
    allowed = (torch.cat(labels)[:, None] >> torch.arange(len(CLASSES)) & 1).bool()
    logits = outputs[found][:, 5:]
    classes = functional.softplus(logits)[~allowed].sum()
    classes += functional.softplus(-logits.masked_fill(~allowed, -1e4).logsumexp(1)).sum()
    return torch.stack([BOX_WEIGHT * (1 - fit**2).sum(), objectness, classes]) / max(len(fit), 40)
