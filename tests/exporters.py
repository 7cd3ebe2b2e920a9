"""Writes detectors with the real exporters into the current folder, and what their own libraries find in picture.png.

Run in an environment with tests/exporters.txt. The weights are random, since real ones cannot always be fetched; so
each model's scores are raised until a few boxes are confident.
"""

import json
import os
import shutil
import sys
from pathlib import Path

os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=".", HF_HUB_OFFLINE="1")

import numpy as np  # noqa: E402
import onnxruntime  # noqa: E402
import torch  # noqa: E402
from PIL import Image  # noqa: E402

SIDE = 192
NAMES = {0: "forklift", 1: "pallet jack", 2: "driver's mate"}
PICTURE = Image.open("picture.png").convert("RGB")
PIXELS = torch.tensor(np.asarray(PICTURE)).permute(2, 0, 1)[None] / 255


def enliven(model, last_layers, run):
    """Gives batch normalisation real statistics, and the best box a logit of 2, with most others far below."""
    for layer in model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1
            layer.train()
    seen = []
    with torch.no_grad():
        run()
        model.eval()
        hooks = [layer.register_forward_hook(lambda _, __, out: seen.append(out.flatten())) for layer in last_layers]
        for layer in last_layers:
            layer.bias.zero_()
        run()
        logits = torch.cat(seen).sort(descending=True).values
        gain = 4 / (logits[0] - logits[8])
        for layer, hook in zip(last_layers, hooks, strict=True):
            hook.remove()
            layer.weight *= gain
            layer.bias.fill_(2 - gain * logits[0])


def ultralytics(config, **options):
    from ultralytics import RTDETR, YOLO
    from ultralytics.nn.tasks import DetectionModel, RTDETRDetectionModel

    rt_detr = "rtdetr" in config
    kind = RTDETR if rt_detr else YOLO
    wrapper = kind(config)
    model = wrapper.model = (RTDETRDetectionModel if rt_detr else DetectionModel)(config, nc=3, verbose=False).eval()
    model.names, model.args, model.task = NAMES, {"imgsz": SIDE, "data": None}, "detect"
    head = model.model[-1]
    branches = getattr(head, "one2one_cv3", None) or getattr(head, "cv3", None)
    enliven(model, [head.dec_score_head[-1]] if rt_detr else [each[-1] for each in branches], lambda: model(PIXELS))
    shutil.move(wrapper.export(format="onnx", imgsz=SIDE, **options), "model.onnx")
    found = kind("model.onnx").predict(PICTURE, imgsz=SIDE, verbose=False)[0].boxes
    return found.xyxy[0], NAMES[int(found.cls[0])]


def outputs_of(**inputs):
    session = onnxruntime.InferenceSession("model.onnx")
    return [torch.tensor(each) for each in session.run(None, {name: one.numpy() for name, one in inputs.items()})]


class PostProcessed(torch.nn.Module):
    """The inputs and outputs that the makers' own scripts give RT-DETR and D-FINE. Those are in no package."""

    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, images, sizes):
        found = self.model(images)
        scores, ranks = found.logits.sigmoid().flatten(1).topk(30)
        centres, sides = found.pred_boxes.split(2, -1)
        boxes = torch.cat([centres - sides / 2, centres + sides / 2], -1) * sizes.tile(1, 2)[:, None]
        queries = ranks // len(NAMES)
        return ranks - queries * len(NAMES), boxes.gather(1, queries[..., None].tile(1, 1, 4)), scores


def transformers(family, post_processed=False):
    import transformers as library
    from transformers.models.rt_detr.modeling_rt_detr import RTDetrObjectDetectionOutput

    config = getattr(library, f"{family}Config")(
        id2label=NAMES, num_queries=30, decoder_layers=2, freeze_backbone_batch_norms=False
    )
    model = getattr(library, f"{family}ForObjectDetection")(config).eval()
    enliven(model, [model.model.decoder.class_embed[-1]], lambda: model(PIXELS))
    size, options = torch.tensor([[SIDE, SIDE]]), {"opset_version": 17, "dynamo": False}
    if post_processed:
        names = {"input_names": ["images", "orig_target_sizes"], "output_names": ["labels", "boxes", "scores"]}
        open_batch = dict.fromkeys(names["input_names"], {0: "N"})
        torch.onnx.export(
            PostProcessed(model).eval(), (PIXELS, size), "model.onnx", dynamic_axes=open_batch, **names, **options
        )
        labels, boxes, _ = outputs_of(images=PIXELS, orig_target_sizes=size)
        return boxes[0, 0], str(int(labels[0, 0]))
    model.register_forward_hook(lambda _, __, out: (out.logits, out.pred_boxes))
    torch.onnx.export(
        model, (PIXELS,), "model.onnx", input_names=["pixel_values"], output_names=["logits", "pred_boxes"], **options
    )
    config.save_pretrained(".")
    logits, boxes = outputs_of(pixel_values=PIXELS)
    outputs = RTDetrObjectDetectionOutput(logits=logits, pred_boxes=boxes)
    found = library.RTDetrImageProcessor().post_process_object_detection(outputs, target_sizes=size)[0]
    return found["boxes"][0], NAMES[int(found["labels"][0])]


def rf_detr():
    from rfdetr import RFDETRNano

    wrapper = RFDETRNano(pretrain_weights=None, num_classes=3, resolution=SIDE, device="cpu")
    wrapper.model.class_names = list(NAMES.values())
    model = wrapper.model.model.eval()
    normalised = (PIXELS - torch.tensor(wrapper.means)[:, None, None]) / torch.tensor(wrapper.stds)[:, None, None]
    with torch.no_grad():
        model.class_embed.weight[3:] = 0
    enliven(model, [model.class_embed], lambda: model(normalised))
    with torch.no_grad():
        model.class_embed.bias[3:] = -9
    shutil.move(wrapper.export(output_dir=".", verbose=False), "model.onnx")
    found = wrapper.predict(PICTURE, threshold=0.01)
    best = found.confidence.argmax()
    return found.xyxy[best], NAMES[int(found.class_id[best])]


EXPORTS = {
    "yolo11": lambda: ultralytics("yolo11n.yaml"),
    "yolo11-dynamic": lambda: ultralytics("yolo11n.yaml", dynamic=True),
    "yolo11-nms": lambda: ultralytics("yolo11n.yaml", nms=True),
    "yolo26-end-to-end": lambda: ultralytics("yolo26n.yaml", nms=False),
    "ultralytics-rt-detr": lambda: ultralytics("rtdetr-l.yaml"),
    "transformers-rt-detr": lambda: transformers("RTDetr"),
    "transformers-d-fine": lambda: transformers("DFine"),
    "post-processed-d-fine": lambda: transformers("DFine", post_processed=True),
    "rf-detr": rf_detr,
}

if __name__ == "__main__":
    torch.manual_seed(0)
    box, name = EXPORTS[sys.argv[1]]()
    Path("best.json").write_text(json.dumps({"box": [float(side) for side in box], "class": name}))
