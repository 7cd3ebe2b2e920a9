#!/usr/bin/env bash
# Trains a built-in predictor on the test data, and tests it on clips that it never saw.
#   tools/train_predictors.sh count|pose [OPTIONS FOR saccade train]
# It replaces src/saccade/counting/sampling/TASK_predictor.json unless an -o says otherwise; rebuild afterwards.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
data=${SACCADE_TEST_DATA:?set it as docs/development.md describes}/data
export SACCADE_MODELS=${SACCADE_MODELS:-$SACCADE_TEST_DATA/models}
task=${1:?name the task: count or pose}
shift

case $task in
  count)
    options=()
    learn=("$data"/traffic/{cctv_motorway_day,cctv_motorway_dusk_headlights,cctv_tunnel_mouth}.mp4
      "$data"/traffic/{city_dense_cars_motorbikes,intersection_turning,queue_pulling_away_handheld}.mp4)
    test=("$data"/traffic/{highway_curve_720p,motorway_two_way_trucks_720p}.mp4 "$data/people/pets09_s2l1.avi")
    ;;
  *)
    options=(--synthetic 12) # there are only 17 seconds of real people
    learn=("$data"/pose/{balance_arm_raise,squats}.mp4)
    test=("$data"/pose/{dumbbell_lateral_raise,jump_and_walker_two_people}.mp4)
    ;;
esac
options+=("$@")
[[ " $* " == *" -o "* ]] || options+=(-o "$root/src/saccade/counting/sampling/${task}_predictor.json")
for video in "${test[@]}"; do options+=(--hold-out "$video"); done
"$root/build/release/bin/saccade" train --task "$task" "${options[@]}" -- "${learn[@]}"
