#!/usr/bin/env bash
# Trains the built-in detector, then its exit and its cut, in about two and a half hours on one core. Run it again to resume.
#   tools/train_detector.sh [OPTIONS FOR tools/detector/train.py]
# It replaces src/saccade/inference/saccade-nano.onnx and saccade-nano-cut.onnx; rebuild afterwards.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
data=${SACCADE_TEST_DATA:?set it as docs/development.md describes}/data
export SACCADE_MODELS=${SACCADE_MODELS:-$SACCADE_TEST_DATA/models}
work=${SACCADE_TRAINING:-$root/build/detector}
python=$work/env/bin/python

"$root/dev" build
[[ -x $python ]] || "$root/build/env/bin/python" -m venv "$work/env"
"$python" -m pip install --quiet -r "$root/tools/detector/requirements.txt"

path_of() {
  "$root/build/release/bin/saccade" models pull "$1" --json |
    "$python" -c 'import json, sys; print(json.load(sys.stdin)["models"][0]["path"])'
}
yolox=$(path_of yolox-nano)
detr=$(path_of detr-resnet-50)

# Otherwise the C library hands each step's memory back to the system, and has to fault it in again.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=4000000000
"$python" "$root/tools/detector/train.py" --data "$data" --yolox "$yolox" --detr "$detr" --work "$work" "$@"
"$python" "$root/tools/detector/train_cut.py" --data "$data" --detector "$work/model.onnx" --work "$work/cut"
cp "$work/model.onnx" "$root/src/saccade/inference/saccade-nano.onnx"
cp "$work/cut/cut.onnx" "$root/src/saccade/inference/saccade-nano-cut.onnx"
