#!/usr/bin/env bash
# Trains the heads of the scene networks on the test data, and measures them on videos that they never saw.
# It replaces scene_heads.jsonl and scene_catalogue.yaml in src/saccade/inference; rebuild afterwards.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
data=${SACCADE_TEST_DATA:?set it as docs/development.md describes}/data
export SACCADE_MODELS=${SACCADE_MODELS:-$SACCADE_TEST_DATA/models}
models=$root/src/saccade/inference
out=$root/build/scene-networks

learn=("$data"/traffic/{cctv_motorway_day,cctv_motorway_dusk_headlights,cctv_tunnel_mouth}.mp4
  "$data"/traffic/{city_dense_cars_motorbikes,queue_pulling_away_handheld,street_parked_cars_window}.mp4
  "$data"/traffic/highway_curve_720p.mp4 "$data"/people/pets09_s2l1.avi "$data"/pose/{squats,balance_arm_raise}.mp4
  "$data"/shots/{tears_of_steel_battle.webm,sintel_trailer.mp4} "$data"/photos/*.JPEG)
options=()
for video in traffic/{motorway_two_way_trucks_720p,intersection_turning}.mp4 shots/bikes.mp4 \
  pose/{dumbbell_lateral_raise,jump_and_walker_two_people}.mp4 copies/chair-orig-22-sd-bar.mp4; do
  options+=(--hold-out "$data/$video")
done
"$root/build/release/bin/saccade" fleet train -o "$out" "${options[@]}" -- "${learn[@]}"

cp "$out/heads.jsonl" "$models/scene_heads.jsonl"
source=$(sed -n '/hub: timm\/resnet18/,/bytes:/p' "$models/catalogue.yaml")
{
  echo "# Written by tools/train_scene_networks.sh."
  for folder in "$out"/scene-*; do
    name=${folder##*/}
    printf -- '- name: %s\n  description: Answers three tasks on a fleet, with %s layers\n' "$name" "${name#*-}"
    printf '  licence: Apache-2.0\n  source:\n%s\n    export: scene\n' "$source"
    sed 's/^/  /' "$folder/model.yaml"
  done
} >"$models/scene_catalogue.yaml"
